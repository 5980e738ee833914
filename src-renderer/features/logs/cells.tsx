import { Icon } from '@blueprintjs/core';
import type { LogLevel, LogRow } from '@contract/logs';
import { targetKey, type NoteTarget } from '@contract/notes';
import { Fragment, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount } from '../../ui/formatting';
import { useNotes } from '../notes';
import { fromFirstMatch } from './messageText';

/** About what fits before a match in three wrapped lines. */
const WRAPPED_LEAD = 120;

export const LEVEL_COLORS: Record<LogLevel, string> = {
  fatal: '#b45bb0',
  error: '#d55e00',
  warning: '#e69f00',
  info: '#4c86c6',
  debug: '#8fbfdc',
  trace: '#009988',
  none: '#8f99a8',
};

export function Level({ level }: { level: LogLevel }): JSX.Element {
  const { t } = useTranslation('logs');
  return (
    <span className="log-level">
      <span className="swatch" style={{ background: LEVEL_COLORS[level] }} />
      {t(`levels.${level}`)}
    </span>
  );
}

export function MarkedText({ text, marks }: Pick<LogRow, 'text' | 'marks'>): JSX.Element {
  return (
    <>
      {marks.map(([start, end], index) => (
        <Fragment key={start}>
          {text.slice(marks[index - 1]?.[1] ?? 0, start)}
          <mark>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(marks.at(-1)?.[1] ?? 0)}
    </>
  );
}

export const noteTarget = ({ id, time, pod, text }: LogRow): NoteTarget => ({
  kind: 'log',
  logId: id ?? '',
  time,
  pod,
  excerpt: text,
});

function BookmarkMark({ row }: { row: LogRow }): ReactNode {
  const { t } = useTranslation('logs');
  const key = targetKey(noteTarget(row));
  const note = useNotes().find(({ target }) => targetKey(target) === key);
  return (
    note && (
      <span role="img" aria-label={t('bookmarked')} title={note.text} className="log-bookmark">
        <Icon icon="bookmark" size={12} />
      </span>
    )
  );
}

/** A message in a list. Its notices come first, since the end of a long one is out of sight. */
export function Message({ row, lead = WRAPPED_LEAD }: { row: LogRow; lead?: number }): JSX.Element {
  const { t } = useTranslation('logs');
  return (
    <>
      <BookmarkMark row={row} />
      {row.clippedFrom !== null && (
        <span className="log-clipped">
          {t('clipped', { length: formatCount(row.clippedFrom) })}
        </span>
      )}
      <MarkedText {...fromFirstMatch(row, lead)} />
    </>
  );
}
