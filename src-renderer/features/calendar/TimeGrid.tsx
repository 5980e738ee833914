import { DAY, HOUR, type TimeRange } from '@contract/time';
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  type CSSProperties,
  type JSX,
} from 'react';
import { useTranslation } from 'react-i18next';
import { lengthOf } from '../../ui/range';
import { useFormat } from '../../ui/useFormat';
import { DayColumn, HourLabels } from './DayColumn';
import { dayOf, spanOfDays } from './days';
import type { CardActions } from './FaultCard';
import type { Firing } from './firings';
import { TypeLabel } from './labels';
import { heightOf, HOUR_HEIGHT, placeCards, type Card } from './placeCards';
import type { Calendar } from './useCalendar';
import { useDayText } from './useDayText';

interface TimeGridProps extends CardActions {
  calendar: Calendar;
  firings: Firing[];
  isLoading: boolean;
  onCreate?: (range: TimeRange) => void;
}

const countedByType = (cards: Card<Firing>[]): Map<string, Card<Firing>[]> =>
  Map.groupBy(
    cards.filter(({ fault }) => !fault.isBackground),
    ({ fault }) => fault.type,
  );

export function TimeGrid({ calendar, firings, isLoading, ...actions }: TimeGridProps): JSX.Element {
  const { t } = useTranslation('calendar');
  const { zone, faultType } = useFormat();
  const dayText = useDayText();
  const { days, range, today, now, origin, target } = calendar;
  const columns = days.map((day) => {
    const span = spanOfDays(day, day, zone);
    return { day, span, cards: placeCards(firings, span) };
  });
  const usualDay = columns.find(({ span }) => lengthOf(span) === DAY)?.span ?? range;

  const scroller = useRef<HTMLDivElement>(null);
  const scrollToInterest = useEffectEvent(() => {
    const time = [target?.time, origin, ...firings.map(({ start }) => start)].find(
      (candidate) => candidate !== undefined && candidate >= range.start && candidate < range.end,
    );
    const column = columns.find(({ day }) => time !== undefined && day === dayOf(time, zone));
    if (time === undefined || !column || !scroller.current) return;
    scroller.current.scrollTop = heightOf(time - column.span.start - 2 * HOUR);
  });
  useLayoutEffect(() => scrollToInterest(), [range.start, range.end, target, isLoading]);

  // The card may come only with the next answer of the server.
  const focused = useRef<Calendar['target']>(null);
  useEffect(() => {
    if (target?.name === undefined || focused.current === target) return;
    const card = scroller.current?.querySelector<HTMLElement>(
      `[data-start='${target.time}'][data-name='${CSS.escape(target.name)}']`,
    );
    if (card) focused.current = target;
    card?.focus({ preventScroll: true });
  }, [target, firings]);

  /** Each click on a count moves on to the day's next fault of that type. */
  const lastFound = useRef<HTMLElement>(undefined);
  const findNext = (column: number, type: string): void => {
    const cards = scroller.current?.querySelectorAll('.day-column')[column];
    const found = [...(cards?.querySelectorAll<HTMLElement>('.fault-card') ?? [])].filter(
      (card) => card.dataset.type === type,
    );
    const next = found[(found.findIndex((card) => card === lastFound.current) + 1) % found.length];
    lastFound.current = next;
    next?.scrollIntoView({ block: 'center' });
    next?.focus({ focusVisible: true });
  };

  const style = { '--days': days.length, '--hour': `${HOUR_HEIGHT}px` } as CSSProperties;
  return (
    <div className="time-grid grow" style={style} aria-busy={isLoading}>
      <div className="day-heads">
        <span />
        {columns.map(({ day, span, cards }, index) => (
          <div key={day} className="day-head">
            <button
              type="button"
              className="plain-button day-name"
              aria-current={day === today ? 'date' : undefined}
              title={t('showDay')}
              onClick={() => calendar.show({ day, view: 'day' })}
            >
              {dayText(day, 'EEE MM-dd')}
              {lengthOf(span) !== DAY && (
                <span className="day-length">{t('hours', { hours: lengthOf(span) / HOUR })}</span>
              )}
            </button>
            <div className="day-counts">
              {[...countedByType(cards)].map(([type, { length }]) => (
                <button
                  key={type}
                  type="button"
                  className="plain-button"
                  aria-label={t('dayCount', { day, type: faultType(type), total: length })}
                  title={t('findNext')}
                  onClick={() => findNext(index, type)}
                >
                  <TypeLabel type={type} /> <strong>{length}</strong>
                </button>
              ))}
            </div>
          </div>
        ))}
      </div>
      <div
        ref={scroller}
        className="day-columns grow"
        role="region"
        aria-label={t('hoursOfDay')}
        tabIndex={0}
      >
        <div className="hour-gutter">
          <HourLabels span={usualDay} />
        </div>
        {columns.map(({ day, span, cards }) => (
          <DayColumn
            key={day}
            label={day}
            span={span}
            cards={cards}
            now={day === today ? now : null}
            inWeek={days.length > 1}
            {...actions}
          />
        ))}
      </div>
    </div>
  );
}
