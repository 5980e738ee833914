import { expect, test } from 'vitest';
import { scaleOf } from './scale';

const phases = (a, b, c, d) => ({
  before: { start: a, end: b },
  during: { start: b, end: c },
  after: { start: c, end: d },
});

test('the axis is even, and stops at its ends', () => {
  const scale = scaleOf(phases(0, 300, 700, 1000));
  expect([-5, 0, 150, 700, 1000, 2000].map(scale.place)).toEqual([0, 0, 0.15, 0.7, 1, 1]);
});

test('a thin phase is widened, and a place still leads back to its time', () => {
  const scale = scaleOf(phases(0, 300, 86_700, 87_000));
  expect(scale.place(300)).toBeGreaterThan(0.1);
  for (const time of [10, 5000, 86_900]) expect(scale.time(scale.place(time))).toBeCloseTo(time);
});

test('an empty phase takes no room', () => {
  const scale = scaleOf(phases(100, 100, 200, 200));
  expect([100, 150, 200].map(scale.place)).toEqual([0, 0.5, 1]);
  expect(scaleOf(phases(7, 7, 7, 7)).time(0.5)).toBe(7);
});
