import { expect, test } from 'vitest';
import { draggedRange, timeAxis } from './timeAxis';

const start = Date.UTC(2024, 5, 17, 16);
const axis = timeAxis({ start, end: start + 7_200_000 }, 'Asia/Shanghai');

test('times are drawn at the wall clock of the zone', () => {
  expect(axis.toX(start + 250)).toBe('2024-06-18T00:00:00.250');
});

test.each([
  ['2024-06-18', 0],
  ['2024-06-18 01', 3_600_000],
  ['2024-06-18 00:01:02.3456', 62_345],
])('a drag from %s reads back', (x, offset) => {
  const dragged = draggedRange(axis, { 'xaxis.range[0]': x, 'xaxis.range[1]': '2024-06-18 02:00' });
  expect(dragged).toEqual({ start: start + offset, end: start + 7_200_000 });
});

test('a resize is not a drag', () => {
  expect(draggedRange(axis, { autosize: true })).toBeNull();
});
