import { DAY, HOUR, MINUTE, SECOND, type TimeRange } from '@contract/time';
import { scaleLinear, scaleUtc } from 'd3-scale';
import { wallClockShift } from './timeAxis';

const TIME_TICKS = 7;
/** By the least time between ticks. Digits only: they read the same in both languages. */
const TICK_PATTERNS: [number, string][] = [
  [300 * DAY, 'yyyy'],
  [DAY, 'MM-dd'],
  [2 * HOUR, 'MM-dd HH:mm'],
  [MINUTE, 'HH:mm'],
  [SECOND, 'HH:mm:ss'],
];

/** Times that are round on the zone's clock, and a pattern that tells them apart. */
export function timeTicks(range: TimeRange, zone: string): { times: number[]; pattern: string } {
  const shift = wallClockShift(range, zone);
  const times = scaleUtc()
    .domain([range.start + shift, range.end + shift])
    .ticks(TIME_TICKS)
    .map((tick) => tick.getTime() - shift);
  const [first = 0, second = first] = times;
  const [, pattern = 'HH:mm:ss.SSS'] = TICK_PATTERNS.find(([gap]) => second - first >= gap) ?? [];
  return { times, pattern };
}

/** About `count` round whole numbers from 0 up to `top`. */
export const countTicks = (top: number, count: number): number[] =>
  scaleLinear().domain([0, top]).ticks(count).filter(Number.isInteger);
