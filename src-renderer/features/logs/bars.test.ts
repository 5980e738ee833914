import { expect, test } from 'vitest';
import { barRange, countsRange, sumByTime } from './bars';

test('stacked counts add up to bars in time order', () => {
  const counts = [
    { time: 20, count: 1 },
    { time: 10, count: 2 },
    { time: 20, count: 4 },
  ];
  expect(sumByTime(counts)).toEqual([
    { time: 10, count: 2 },
    { time: 20, count: 5 },
  ]);
});

test('a bar opens its own time, within the range that was counted', () => {
  const bounds = { start: 1500, end: 3200 };
  expect([1000, 2000, 3000].map((time) => barRange(time, 1000, bounds))).toEqual([
    { start: 1500, end: 1999 },
    { start: 2000, end: 2999 },
    { start: 3000, end: 3200 },
  ]);
});

test('a period shows its empty bars too, and every bar that the server sent', () => {
  const window = { step: 10, buckets: 7 };
  expect(countsRange([{ time: 80 }], window, 105)).toEqual({ start: 40, end: 110 });
  expect(countsRange([{ time: 30 }, { time: 110 }], window, 105)).toEqual({ start: 30, end: 120 });
});
