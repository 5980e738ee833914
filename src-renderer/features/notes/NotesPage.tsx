import { AnchorButton, Button, HTMLTable, Icon } from '@blueprintjs/core';
import { isPinned, timeOfTarget, type Note, type NoteTarget } from '@contract/evidence/notes';
import { faultWindow } from '@contract/faults/faults';
import { coversArchive, isUntimed } from '@contract/telemetry/archive';
import { timeRange, type TimeRange } from '@contract/time';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router-dom';
import { useCall } from '../../ui/bridge';
import { IconButton } from '../../ui/IconButton';
import { around, links, PATHS } from '../../ui/links';
import { rangeToParams } from '../../ui/range';
import { useSource } from '../../ui/source';
import { Empty, QueryView } from '../../ui/states';
import { useFormat } from '../../ui/useFormat';
import { useRange } from '../../ui/useRange';
import { NoteDialog } from './NoteDialog';
import { WriteUps } from './WriteUps';

/** At the chart's own time, though it may have been pinned under a relative range. */
function chartLink({ search, time, end }: NoteTarget & { kind: 'chart' }): string {
  const params = new URLSearchParams(search);
  for (const [name, value] of Object.entries(rangeToParams(timeRange(time, end)))) {
    params.set(name, `${value}`);
  }
  return `${PATHS.metrics}?${params.toString()}`;
}

function linkTo(target: NoteTarget, whole: TimeRange): string {
  const time = timeOfTarget(target);
  const range = time === null ? whole : around(time);
  if (target.kind === 'span')
    return links.traces(range, { trace: target.traceId, span: target.spanId, of: target.service });
  if (target.kind === 'trace') return links.traces(range, { trace: target.traceId });
  if (target.kind === 'chart') return chartLink(target);
  if (target.kind === 'moment') return links.logs(range);
  const { logId, pod, excerpt, position } = target;
  const row = logId && time !== null ? { log: logId } : { like: { time, pod, excerpt, position } };
  return links.logs(range, { pod: [pod], ...row });
}

export function NotesPage(): JSX.Element {
  const { t } = useTranslation('notes');
  const format = useFormat();
  const { range } = useRange();
  const { ref: source, archive } = useSource();
  const notes = useCall('notes.list', { source });
  const [fault, other] = archive?.summary.faults ?? [];
  const isOnlyFault = archive && fault && !other && coversArchive(range, archive.summary);
  // A copy, since a post-mortem must not move with a relative range.
  const reported = isOnlyFault ? faultWindow(fault) : { ...range };
  const [editing, setEditing] = useState<{ target: NoteTarget; existing?: Note } | null>(null);

  return (
    <div className="page">
      <div className="toolbar">
        <Button
          icon="bookmark"
          text={t('addMoment')}
          disabled={isUntimed(archive)}
          onClick={() => setEditing({ target: { kind: 'moment', time: range.end } })}
        />
        {!isUntimed(archive) && (
          <AnchorButton
            icon="document"
            text={t('postMortem')}
            href={`#${links.postMortem(reported)}`}
          />
        )}
      </div>
      <WriteUps />
      <div className="panel stack grow scroll">
        <QueryView query={notes}>
          {(list) =>
            list.length === 0 ? (
              <Empty icon="bookmark" title={t('empty')} hint={t('emptyHint')} />
            ) : (
              <HTMLTable compact striped aria-label={t('title')}>
                <thead>
                  <tr>
                    <th style={{ width: 170 }}>{t('time')}</th>
                    <th style={{ width: '38%' }}>{t('target')}</th>
                    <th>{t('note')}</th>
                    <th style={{ width: 40 }}>
                      <span className="visually-hidden">{t('editNote')}</span>
                    </th>
                  </tr>
                </thead>
                <tbody style={{ overflowWrap: 'anywhere' }}>
                  {list.map((note) => (
                    <tr key={note.id}>
                      <td>
                        <Link to={linkTo(note.target, archive?.summary.range ?? range)}>
                          {timeOfTarget(note.target) === null
                            ? t('noTime')
                            : format.time(note.target.time)}
                        </Link>
                      </td>
                      <td>
                        {isPinned(note.target) && (
                          <>
                            <Icon icon="pin" size={12} title={t('pin.pinned')} />{' '}
                          </>
                        )}
                        {t(`kinds.${note.target.kind}`)}{' '}
                        {'excerpt' in note.target && (
                          <span className="mono muted">{note.target.excerpt}</span>
                        )}
                      </td>
                      <td style={{ whiteSpace: 'pre-wrap' }}>{note.text}</td>
                      <td>
                        <IconButton
                          icon="edit"
                          label={t('editNote')}
                          onClick={() => setEditing({ target: note.target, existing: note })}
                        />
                      </td>
                    </tr>
                  ))}
                </tbody>
              </HTMLTable>
            )
          }
        </QueryView>
      </div>
      {editing && <NoteDialog {...editing} onClose={() => setEditing(null)} />}
    </div>
  );
}
