import { formatTime } from '../../ui/formatting';
import { useFormat } from '../../ui/useFormat';
import type { Day } from './days';

/** Writes a day in the user's language, by a pattern of date-fns. */
export function useDayText(): (day: Day, pattern: string) => string {
  const { language } = useFormat();
  return (day, pattern) => formatTime(Date.parse(`${day}T12:00Z`), 'UTC', language, pattern);
}
