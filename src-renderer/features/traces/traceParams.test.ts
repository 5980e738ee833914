import { expect, test } from 'vitest';
import { parseLatency, readPlace } from './traceParams';

test.each([
  ['250', 250_000],
  [' 1.5 S ', 1_500_000],
  ['80us', 80],
  ['80 µs', 80],
  ['.5ms', 500],
  ['0', 0],
  ...['', '-5', '1e3', '1,5', '5 min', '1s2', 'ms', '9'.repeat(400)].map((text) => [text, null]),
])('the duration %j is %j microseconds', (text, expected) => {
  expect(parseLatency(text)).toBe(expected);
});

test('a place holds only in the range where it was chosen', () => {
  const place = (search) => readPlace(new URLSearchParams(search), { start: 1, end: 2 });
  expect(place('page=3&trace=t&span=s&in=1-2')).toEqual({ page: 3, trace: 't', span: 's' });
  expect(place('page=3&trace=t&span=s&in=1-9')).toEqual({ page: 1, trace: null, span: null });
  expect(place('page=1.5&trace=t')).toEqual({ page: 1, trace: 't', span: null });
});
