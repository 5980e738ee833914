import { DAY, HOUR, MINUTE, timeRange, type Millis, type TimeRange } from '@contract/time';
import { useState, type JSX, type PointerEvent } from 'react';
import { lengthOf } from '../../ui/range';
import { useFormat } from '../../ui/useFormat';
import { FaultCard, type CardActions } from './FaultCard';
import { firingKey, type Firing } from './firings';
import { heightOf, type Card } from './placeCards';

const DRAG_STEP = 5 * MINUTE;

/** What the clocks read at each hour after the day began. */
export function HourLabels({ span }: { span: TimeRange }): JSX.Element {
  const format = useFormat();
  return (
    <div className="hour-labels" aria-hidden>
      {Array.from({ length: Math.ceil(lengthOf(span) / HOUR) }, (_, hour) => (
        <span key={hour} style={{ top: heightOf(hour * HOUR) }}>
          {format.time(span.start + hour * HOUR, 'HH:mm')}
        </span>
      ))}
    </div>
  );
}

interface DayColumnProps extends CardActions {
  label: string;
  span: TimeRange;
  cards: Card<Firing>[];
  /** Null on any day but today. */
  now: Millis | null;
  /** Whether other days share the hour labels at the left. */
  inWeek: boolean;
  onCreate?: (range: TimeRange) => void;
}

export function DayColumn(props: DayColumnProps): JSX.Element {
  const { label, span, cards, now, inWeek, onCreate, ...actions } = props;
  const format = useFormat();
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const dragged =
    drag && drag.from !== drag.to
      ? timeRange(Math.min(drag.from, drag.to), Math.max(drag.from, drag.to))
      : null;

  const timeAt = ({ currentTarget, clientY }: PointerEvent): number => {
    const steps = (clientY - currentTarget.getBoundingClientRect().top) / heightOf(DRAG_STEP);
    return Math.min(span.end, span.start + Math.max(0, Math.round(steps)) * DRAG_STEP);
  };
  const startDrag = (event: PointerEvent): void => {
    if (!onCreate || event.button !== 0 || event.target !== event.currentTarget) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ from: timeAt(event), to: timeAt(event) });
  };
  return (
    <div
      role="group"
      aria-label={label}
      className={onCreate ? 'day-column creates' : 'day-column'}
      style={{ height: heightOf(lengthOf(span)) }}
      onPointerDown={startDrag}
      onPointerMove={(event) => drag && setDrag({ ...drag, to: timeAt(event) })}
      onPointerUp={() => dragged && onCreate?.(dragged)}
      onLostPointerCapture={() => setDrag(null)}
    >
      {inWeek && lengthOf(span) !== DAY && <HourLabels span={span} />}
      {now !== null && <div className="now-line" style={{ top: heightOf(now - span.start) }} />}
      <div className="day-cards">
        {cards.map((card) => (
          <FaultCard key={firingKey(card.fault)} card={card} {...actions} />
        ))}
      </div>
      {dragged && (
        <div
          className="dragged-span"
          style={{ top: heightOf(dragged.start - span.start), height: heightOf(lengthOf(dragged)) }}
        >
          {format.time(dragged.start, 'HH:mm')} – {format.time(dragged.end, 'HH:mm')}
        </div>
      )}
    </div>
  );
}
