import { Icon } from '@blueprintjs/core';
import type { LogLevel, LogRow } from '@contract/telemetry/logs';
import { NO_TIME, targetKey, type Note, type NoteTarget } from '@contract/evidence/notes';
import { Fragment, useMemo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount } from '../../ui/formatting';
import { useSource } from '../../ui/source';
import { useNotes } from '../notes';
import { fromFirstMatch, listedText } from './messageText';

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
  return <NamedLevel level={level} name={t(`levels.${level}`)} />;
}

export function NamedLevel({ level, name }: { level: LogLevel; name: string }): JSX.Element {
  return (
    <span className="log-level">
      <span className="swatch" style={{ background: LEVEL_COLORS[level] }} />
      {name}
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

const noteTarget = ({ id, time, pod, text }: LogRow, position?: number): NoteTarget => ({
  kind: 'log',
  logId: id ?? '',
  time: time ?? NO_TIME,
  pod,
  excerpt: text,
  ...(!id && position !== undefined && { position }),
});

/** On a live source, a row's position changes with the range. */
export function useNoteTarget(): (row: LogRow) => NoteTarget {
  const { archive } = useSource();
  return (row) => noteTarget(row, archive ? row.position : undefined);
}

/** Finds a row's note. One call serves a whole list. */
export function useNoteOf(): (row: LogRow) => Note | undefined {
  const notes = useNotes();
  return useMemo(() => {
    if (notes.length === 0) return () => undefined;
    const byKey = new Map(notes.map((note) => [targetKey(note.target), note]));
    return (row: LogRow) =>
      byKey.get(targetKey(noteTarget(row, row.position))) ?? byKey.get(targetKey(noteTarget(row)));
  }, [notes]);
}

function Bookmark({ note }: { note: Note }): JSX.Element {
  const { t } = useTranslation('logs');
  return (
    <span role="img" aria-label={t('bookmarked')} title={note.text} className="log-bookmark">
      <Icon icon="bookmark" size={12} />
    </span>
  );
}

function Clipped({ length }: { length: number }): JSX.Element {
  const { t } = useTranslation('logs');
  return <span className="log-clipped">{t('clipped', { length: formatCount(length) })}</span>;
}

function MoreLines({ count }: { count: number }): JSX.Element {
  const { t } = useTranslation('logs');
  return <span className="log-more-lines">{t('moreLines', { count })}</span>;
}

interface MessageProps {
  row: LogRow;
  note: Note | undefined;
  lead?: number;
}

/** A message in a list. Its notices come first, since the end of a long one is out of sight. */
export function Message({ row, note, lead = WRAPPED_LEAD }: MessageProps): JSX.Element {
  const shown = listedText(row);
  return (
    <>
      {note && <Bookmark note={note} />}
      {shown.clippedFrom !== null && <Clipped length={shown.clippedFrom} />}
      {row.moreLines > 0 && <MoreLines count={row.moreLines} />}
      <MarkedText {...fromFirstMatch(shown, lead)} />
    </>
  );
}
