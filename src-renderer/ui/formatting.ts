import type { Language } from '@contract/language';
import { millis, type Millis } from '@contract/time';
import { TZDate } from '@date-fns/tz';
import { format } from 'date-fns';
import { enUS, zhCN } from 'date-fns/locale';

export * from '@contract/numbers';
export * from '@contract/shares';
export * from '@contract/timeText';

export const DATE_LOCALES = { en: enUS, zh: zhCN };

export const DATE_TIME = 'yyyy-MM-dd HH:mm:ss';
export const DATE_TIME_MILLIS = 'yyyy-MM-dd HH:mm:ss.SSS';

/** `pattern` is one of date-fns. */
export function formatTime(
  time: number,
  zone: string,
  language: Language,
  pattern: string,
): string {
  return format(new TZDate(Math.floor(time), zone), pattern, { locale: DATE_LOCALES[language] });
}

const WALL_TIME = /^(\d{4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,3}))?)?)?$/;

/** Reads `2024-06-17 19:10:00` in a zone. Null if malformed, or skipped by a clock change. */
export function parseWallTime(text: string, zone: string): Millis | null {
  const match = WALL_TIME.exec(text.trim());
  if (!match) return null;
  const field = (index: number): number => Number(match[index] ?? 0);
  const fraction = Number((match[7] ?? '').padEnd(3, '0'));
  const date = new TZDate(field(1), field(2) - 1, field(3), field(4), field(5), field(6), zone);
  const readBack = [date.getMonth() + 1, date.getDate(), date.getHours(), date.getMinutes()];
  if (readBack.some((value, index) => value !== field(index + 2)) || date.getTime() < 0)
    return null;
  return millis(date.getTime() + fraction);
}

/** The zones to choose from. `current` may be an alias that the system does not list. */
export const zoneNames = (current: string): string[] => [
  ...new Set(['UTC', ...Intl.supportedValuesOf('timeZone'), current]),
];
