import { expect, test } from 'vitest';
import { timeAxis } from '../../ui/chart/timeAxis';
import { metricFigure, styleLines } from './figure';

const range = { start: 0, end: 100_000 };
const line = (pod, values = [1]) => ({
  pod,
  detail: '',
  points: values.map((value, index) => ({ time: 1000 * index, value })),
});
const draw = (lines, marks = []) =>
  metricFigure(styleLines(lines, []), '', { marks, range, axis: timeAxis(range, 'UTC') });

test('a pod keeps its colour on a chart that lacks another pod', () => {
  const [, beside] = styleLines([line('b'), line('a')], ['a', 'b']);
  expect(styleLines([line('b')], ['a', 'b'])).toEqual([beside]);
});

test('a lone sample in a long line gets a dot', () => {
  const [{ marker }] = draw([line('a', [...Array(50).fill(1), null, 7, null])]).data;
  expect(marker.size.flatMap((size, index) => (size > 0 ? index : []))).toEqual([51]);
});

test('labels stay text, never overlap and stay inside the chart', () => {
  const { data, layout } = draw(
    [line('<b>a')],
    [
      { time: 10_000, label: '<a href=x>' },
      { time: 12_000, label: 'too near' },
      { time: 99_000, label: 'at the end' },
    ],
  );
  expect(data[0].name).toBe('&lt;b&gt;a');
  expect(layout.shapes).toHaveLength(3);
  expect(layout.annotations).toMatchObject([
    { text: '&lt;a href=x&gt;', xanchor: 'left' },
    { text: 'at the end', xanchor: 'right' },
  ]);
});
