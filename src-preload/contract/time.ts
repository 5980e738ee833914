import { z } from 'zod';

/** The protocol uses three units. Each is its own type, so that they cannot be mixed up. */
export type Seconds = number & { readonly unit: 's' };
export type Millis = number & { readonly unit: 'ms' };
export type Micros = number & { readonly unit: 'µs' };

export const seconds = (value: number): Seconds => value as Seconds;
export const millis = (value: number): Millis => value as Millis;
export const micros = (value: number): Micros => value as Micros;

export const secondsToMillis = (value: Seconds): Millis => millis(Math.round(value * 1000));
export const millisToMicros = (value: Millis): Micros => micros(Math.round(value * 1000));
export const microsToMillis = (value: Micros): Millis => millis(value / 1000);
export const floorSeconds = (value: Millis): Seconds => seconds(Math.floor(value / 1000));
export const ceilSeconds = (value: Millis): Seconds => seconds(Math.ceil(value / 1000));

export const SECOND = millis(1000);
export const MINUTE = millis(60 * SECOND);
export const HOUR = millis(60 * MINUTE);
export const DAY = millis(24 * HOUR);

/** Both ends are included. */
export interface TimeRange {
  start: Millis;
  end: Millis;
}

export type Clock = () => Millis;
export const systemClock: Clock = () => millis(Date.now());

export const timeRange = (start: number, end: number): TimeRange => ({
  start: millis(start),
  end: millis(end),
});

export const toIso = (time: Millis): string => new Date(time).toISOString();

const END_OF_YEAR_9999 = 253_402_300_799_999;
export const millisSchema = z.number().min(0).max(END_OF_YEAR_9999).transform(millis);
export const timeRangeSchema = z
  .object({ start: millisSchema, end: millisSchema })
  .refine(({ start, end }) => start <= end, 'The range ends before it starts');

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

export const systemTimeZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;
