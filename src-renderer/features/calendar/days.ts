import { DAY, timeRange, type TimeRange } from '@contract/time';
import { momentOrLater, wallText } from '@contract/wallClock';

/** A date on the calendar, such as `2024-06-17`. It belongs to no zone. */
export type Day = string;

const dayAt = (utc: number): Day => new Date(utc).toISOString().slice(0, 10);

export const dayOf = (time: number, zone: string): Day => wallText(time, zone).slice(0, 10);

export const isDay = (text: string): boolean =>
  /^(?:19[7-9]|2\d\d)\d-\d\d-\d\d$/.test(text) && dayAt(Date.parse(text) || 0) === text;

export const addDays = (day: Day, count: number): Day => dayAt(Date.parse(day) + count * DAY);

/** The first day of the month that lies `count` months from the day's own. */
export function monthStart(day: Day, count = 0): Day {
  const date = new Date(day);
  return dayAt(date.setUTCMonth(date.getUTCMonth() + count, 1));
}

/** Whole weeks, from the Sunday on or before the day. */
export function weeksFrom(day: Day, weeks: number): Day[] {
  const weekday = new Date(day).getUTCDay();
  return Array.from({ length: 7 * weeks }, (_, index) => addDays(day, index - weekday));
}

/** From the first moment of one day to the first moment after another, in a zone. */
export function spanOfDays(first: Day, last: Day, zone: string): TimeRange {
  return timeRange(
    momentOrLater(Date.parse(first), zone),
    momentOrLater(Date.parse(last) + DAY, zone),
  );
}
