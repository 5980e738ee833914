import { useEffect, useRef, useState, type JSX, type KeyboardEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { useTimeZone } from '../../ui/appState';
import { IconButton } from '../../ui/IconButton';
import { useFaults } from '../../ui/useFaults';
import { addDays, dayOf, monthStart, spanOfDays, weeksFrom } from './days';
import type { Calendar } from './useCalendar';
import { useDayText } from './useDayText';

const WEEKS = 6;
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

interface MonthCalendarProps {
  calendar: Calendar;
  /** Called once the main calendar has been moved to a day. */
  onPick?: () => void;
}

export function MonthCalendar({ calendar, onPick }: MonthCalendarProps): JSX.Element {
  const { t } = useTranslation('calendar');
  const zone = useTimeZone();
  const dayText = useDayText();
  // Paging through months leaves the main calendar alone, until that moves to another day.
  const [browsed, setBrowsed] = useState({ from: calendar.day, cursor: calendar.day });
  if (browsed.from !== calendar.day) setBrowsed({ from: calendar.day, cursor: calendar.day });
  const { cursor } = browsed;
  const moveTo = (day: string): void => setBrowsed({ ...browsed, cursor: day });

  const month = monthStart(cursor);
  const days = weeksFrom(month, WEEKS);
  const first = days[0] ?? month;
  const faults = useFaults(spanOfDays(first, addDays(first, days.length - 1), zone));
  const counts = Map.groupBy(faults, ({ start }) => dayOf(start, zone));

  const grid = useRef<HTMLDivElement>(null);
  const followsKeys = useRef(false);
  useEffect(() => {
    if (followsKeys.current) grid.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
    followsKeys.current = false;
  }, [cursor]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    followsKeys.current = true;
    moveTo(addDays(cursor, step));
  };

  const pager = (
    count: number,
    icon: 'chevron-left' | 'chevron-right',
    label: string,
  ): JSX.Element => (
    <IconButton icon={icon} label={label} onClick={() => moveTo(monthStart(month, count))} />
  );
  return (
    <section className="month-calendar panel" aria-label={t('month.label')}>
      <div className="row">
        <h2 className="title grow">{dayText(month, t('month.pattern'))}</h2>
        {pager(-1, 'chevron-left', t('ui:picker.previousMonth'))}
        {pager(1, 'chevron-right', t('ui:picker.nextMonth'))}
      </div>
      <div ref={grid} className="month-days" onKeyDown={onKeyDown}>
        {days.slice(0, 7).map((day) => (
          <span key={day} className="muted" aria-hidden>
            {dayText(day, 'EEEEEE')}
          </span>
        ))}
        {days.map((day) => {
          const count = counts.get(day)?.length ?? 0;
          return (
            <button
              key={day}
              type="button"
              className="plain-button"
              tabIndex={day === cursor ? 0 : -1}
              aria-current={day === calendar.today ? 'date' : undefined}
              aria-pressed={day === calendar.day}
              data-adjacent={monthStart(day) !== month || undefined}
              data-shown={calendar.days.includes(day) || undefined}
              data-faults={count > 0 || undefined}
              onClick={() => {
                calendar.show({ day });
                onPick?.();
              }}
            >
              <span aria-hidden>{Number(day.slice(-2))}</span>
              <span className="visually-hidden">
                {count > 0 ? t('month.dayWithFaults', { day, count }) : day}
              </span>
            </button>
          );
        })}
      </div>
    </section>
  );
}
