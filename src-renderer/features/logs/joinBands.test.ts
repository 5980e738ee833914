import { expect, test } from 'vitest';
import { joinBands } from './joinBands';

const band = (fillcolor, from, to) => ({
  type: 'rect',
  yref: 'paper',
  fillcolor,
  x0: `2024-06-17T${from}`,
  x1: `2024-06-17T${to}`,
  y0: 0,
  y1: 1,
});

test('the bands of one colour become one path with the same look', () => {
  const look = { type: 'path', yref: 'paper', fillrule: 'nonzero' };
  expect(
    joinBands([
      band('red', '01:00', '02:00'),
      band('blue', '03:00', '04:00'),
      band('red', '05:00', '06:00'),
    ]),
  ).toMatchObject([
    {
      ...look,
      fillcolor: 'red',
      path:
        'M2024-06-17_01:00,0H2024-06-17_02:00V1H2024-06-17_01:00Z' +
        'M2024-06-17_05:00,0H2024-06-17_06:00V1H2024-06-17_05:00Z',
    },
    {
      ...look,
      fillcolor: 'blue',
      path: 'M2024-06-17_03:00,0H2024-06-17_04:00V1H2024-06-17_03:00Z',
    },
  ]);
});
