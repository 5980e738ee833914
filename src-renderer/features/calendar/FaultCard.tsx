import { Icon, Tooltip } from '@blueprintjs/core';
import type { CSSProperties, JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { faultColor } from '../../ui/palette';
import { useFormat } from '../../ui/useFormat';
import { FiringFacts } from './FiringFacts';
import type { Firing } from './firings';
import { STATE_LOOKS } from './labels';
import type { Card } from './placeCards';

/** As in calendar.css. */
const LINE_HEIGHT = 15;
const CARD_FRAME = 9;

export interface CardActions {
  onOpen: (firing: Firing) => void;
  onDelete: (firing: Firing) => void;
}

export function FaultCard({
  card,
  onOpen,
  onDelete,
}: CardActions & { card: Card<Firing> }): JSX.Element {
  const { t } = useTranslation('calendar');
  const format = useFormat();
  const { fault, top, height, lane, lanes } = card;
  const type = format.faultType(fault.type);
  const state = t(`states.${fault.state}`);
  const lines = Math.floor((height - CARD_FRAME) / LINE_HEIGHT);
  const style = {
    top,
    height,
    left: `${(100 * lane) / lanes}%`,
    width: `${100 / lanes}%`,
    '--fault': fault.isBackground ? 'var(--muted)' : faultColor(fault.type),
  } as CSSProperties;
  return (
    <div className="fault-slot" style={style}>
      <Tooltip
        compact
        fill
        placement="auto"
        popoverClassName="fault-tip"
        content={
          <>
            <strong>{state}</strong>
            <FiringFacts firing={fault} />
          </>
        }
      >
        <button
          type="button"
          className={`plain-button fault-card ${fault.state}`}
          data-type={fault.type}
          data-name={fault.name}
          data-start={fault.start}
          data-background={fault.isBackground}
          aria-keyshortcuts={fault.saved && 'Delete'}
          onClick={() => onOpen(fault)}
          onContextMenu={(event) => {
            event.preventDefault();
            onDelete(fault);
          }}
          onKeyDown={({ key }) => (key === 'Delete' || key === 'Backspace') && onDelete(fault)}
        >
          <span className="clip" aria-hidden>
            {fault.state !== 'ended' && <Icon icon={STATE_LOOKS[fault.state].icon} size={11} />}
            <strong>{type}</strong> {lines === 1 && fault.service}
          </span>
          {[
            fault.service,
            `${format.time(fault.start, 'HH:mm')} · ${format.length(fault.duration)}`,
            fault.name,
          ]
            .slice(0, lines - 1)
            .map((line, index) => (
              <span key={index} className="clip" aria-hidden>
                {line}
              </span>
            ))}
          <span className="visually-hidden">
            {[type, fault.service, format.time(fault.start), state, fault.name]
              .filter(Boolean)
              .join(', ')}
          </span>
        </button>
      </Tooltip>
    </div>
  );
}
