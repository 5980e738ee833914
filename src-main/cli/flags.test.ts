import { expect, test } from 'vitest';
import { timeFlag } from './flags';

test.each([
  ['1718651400', 1718651400000],
  ['1718651400.25', 1718651400250],
  ['2024-06-17T19:10:00Z', 1718651400000],
  ['2024-06-17 19:10', 1718651400000],
  ['2024-06-18T03:10:00+08:00', 1718651400000],
  ['2024-06-17', 1718582400000],
])('reads the time %s', (text, time) => {
  expect(timeFlag(text)).toBe(time);
});

test.each(['', 'yesterday', '01/02/2024', '2024-02-30', '1718651400000'])('refuses %j', (text) => {
  expect(() => timeFlag(text)).toThrow('ISO 8601');
});
