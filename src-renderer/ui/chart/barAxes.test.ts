import { DAY, HOUR, timeRange } from '@contract/time';
import { expect, test } from 'vitest';
import { countTicks, timeTicks } from './barAxes';

const START = Date.UTC(2024, 5, 17);

test("time ticks are round on the zone's clock", () => {
  const { times, pattern } = timeTicks(timeRange(START, START + 6 * HOUR), 'Asia/Kolkata');
  expect(times.map((time) => (time - START) / HOUR)).toEqual([0.5, 1.5, 2.5, 3.5, 4.5, 5.5]);
  expect(pattern).toBe('HH:mm');
});

test.each([
  [0, 'HH:mm:ss.SSS'],
  [700, 'HH:mm:ss.SSS'],
  [99_000, 'HH:mm:ss'],
  [DAY, 'MM-dd HH:mm'],
  [14 * DAY, 'MM-dd'],
  [3000 * DAY, 'yyyy'],
])('the ticks of %d ms read as %s', (length, pattern) => {
  expect(timeTicks(timeRange(START, START + length), 'UTC').pattern).toBe(pattern);
});

test('no tick stands for half a row', () => {
  expect(countTicks(1.05, 3)).toEqual([0, 1]);
  expect(countTicks(52_000, 3)).toEqual([0, 20_000, 40_000]);
});
