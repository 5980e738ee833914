import { expect, test } from 'vitest';
import { linearTicks, logTicks } from './ticks';

test('ticks fall on round times', () => {
  expect(linearTicks(80_233)).toEqual([0, 20_000, 40_000, 60_000, 80_000]);
  expect(linearTicks(1)).toEqual([0, 1]);
  expect(logTicks([700, 25_000])).toEqual([1000, 10_000]);
  expect(logTicks([900, 1200, 1000])).toEqual([900, 1200]);
});
