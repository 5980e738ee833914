import { AnchorButton, Button, Icon } from '@blueprintjs/core';
import { faultEnd } from '@contract/faults';
import { MINUTE, SECOND, timeRange, type Millis } from '@contract/time';
import { use, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { around, links } from '../../ui/links';
import { faultColor } from '../../ui/palette';
import { lengthOf } from '../../ui/range';
import { useFormat } from '../../ui/useFormat';
import { useRange } from '../../ui/useRange';
import { NoteButton } from '../notes';
import type { Mark } from './figure';
import { CursorContext } from './timeline';

const FAULT_MARGIN = 5 * MINUTE;

/** What can be done with the pinned moment. */
export function MomentBar({ pods }: { pods: string[] }): JSX.Element {
  const { t } = useTranslation('metrics');
  const format = useFormat();
  const { range, setRange } = useRange();
  const { pinned, pin } = use(CursorContext);
  if (pinned === null) return <span className="muted clip grow">{t('cursor.hint')}</span>;
  return (
    <div className="row grow" role="group" aria-label={t('cursor.pinned')}>
      <Icon icon="pin" size={14} />
      <strong>{format.time(pinned)}</strong>
      <NoteButton target={{ kind: 'moment', time: pinned }} />
      <Button
        size="small"
        icon="zoom-in"
        text={t('cursor.zoom')}
        onClick={() => setRange(around(pinned, Math.ceil(lengthOf(range) / 4 / SECOND) * SECOND))}
      />
      <AnchorButton
        size="small"
        icon="align-left"
        text={t('cursor.logs')}
        href={`#${links.logs(around(pinned), { pod: pods })}`}
      />
      <Button
        size="small"
        variant="minimal"
        icon="cross"
        aria-label={t('cursor.clear')}
        title={t('cursor.clear')}
        onClick={() => pin(null)}
      />
    </div>
  );
}

/** Names every band and bookmark, also those whose label found no room on a chart. */
export function MarkList({ marks }: { marks: Mark[] }): JSX.Element {
  const { t } = useTranslation('metrics');
  const format = useFormat();
  const { range, setRange } = useRange();
  const { pin } = use(CursorContext);
  const oneDay = format.time(range.start, 'yyyyMMdd') === format.time(range.end, 'yyyyMMdd');
  const clock = (time: Millis): string => format.time(time, oneDay ? 'HH:mm:ss' : 'MM-dd HH:mm');
  return (
    <div className="metric-marks" role="group" aria-label={t('marks')}>
      {marks.map(({ time, label, fault }, index) => (
        <Button
          key={index}
          size="small"
          variant="outlined"
          ellipsizeText
          icon={
            fault ? (
              <span className="swatch" style={{ background: faultColor(fault.type) }} />
            ) : (
              'bookmark'
            )
          }
          text={`${clock(time)} ${label}`}
          title={fault ? `${format.length(fault.duration)} · ${fault.pods.join(', ')}` : label}
          onClick={() => {
            pin(time);
            if (!fault) return;
            setRange(timeRange(Math.max(0, time - FAULT_MARGIN), faultEnd(fault) + FAULT_MARGIN));
          }}
        />
      ))}
    </div>
  );
}
