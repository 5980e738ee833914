import { Icon, Tooltip } from '@blueprintjs/core';
import type { CSSProperties, JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { faultColor } from '../../ui/palette';
import { useFormat } from '../../ui/useFormat';
import { FiringFacts } from './FiringFacts';
import type { Firing } from './firings';
import { STATE_LOOKS } from './labels';
import type { Card } from './placeCards';

/** From this height a card has room for a second line. */
const TWO_LINES = 38;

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
  const style = {
    top,
    height,
    left: `${(100 * lane) / lanes}%`,
    width: `${100 / lanes}%`,
    '--fault': faultColor(fault.type),
  } as CSSProperties;
  return (
    <div className="fault-slot" style={style}>
      <Tooltip
        compact
        fill
        placement="right"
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
          className={`fault-card ${fault.state}`}
          data-type={fault.type}
          aria-label={[type, fault.service, format.time(fault.start), state, fault.name]
            .filter(Boolean)
            .join(', ')}
          aria-keyshortcuts={fault.saved && 'Delete'}
          onClick={() => onOpen(fault)}
          onContextMenu={(event) => {
            event.preventDefault();
            onDelete(fault);
          }}
          onKeyDown={({ key }) => (key === 'Delete' || key === 'Backspace') && onDelete(fault)}
        >
          <span className="clip">
            {fault.state !== 'ended' && <Icon icon={STATE_LOOKS[fault.state].icon} size={11} />}
            <strong>{type}</strong> {fault.service}
          </span>
          {height >= TWO_LINES && (
            <span className="clip">
              {format.time(fault.start, 'HH:mm')} · {format.length(fault.duration)}
            </span>
          )}
        </button>
      </Tooltip>
    </div>
  );
}
