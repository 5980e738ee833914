import { expect, test } from 'vitest';
import { byPlace, columnGroups, inOrderOf, medalRows, trustOf } from './tables';

test('the board goes by total, then better medals, then fewer strawberries', () => {
  const row = (algorithmName, gold, silver, copper, strawberry) => ({
    algorithmName,
    byIndicator: { mar: { gold, silver, copper, strawberry, total: gold + silver + copper } },
  });
  const medals = [
    row('a', 0, 0, 0, 1),
    row('b', 0, 0, 0, 0),
    row('c', 0, 1, 0, 0),
    row('d', 1, 0, 0, 0),
    row('e', 0, 0, 2, 0),
  ];
  expect(medalRows(medals, 'mar').map(({ name }) => name)).toEqual(['e', 'd', 'c', 'b', 'a']);
});

test('rows go by the first shown indicator, and unscored ones last', () => {
  const row = (name, a, b) => ({ name, placings: a ? { a: { place: a }, b: { place: b } } : {} });
  const rows = [row('none'), row('x', 1, 3), row('y', 1, 2), row('z', 3, 1)];
  const order = (...shown) =>
    byPlace(
      rows,
      shown.map((indicator) => ({ indicator })),
    ).map(({ name }) => name);
  expect(order('a', 'b')).toEqual(['y', 'x', 'z', 'none']);
  expect(order('b')).toEqual(['z', 'y', 'x', 'none']);
});

test('the columns of a comparison follow the rows, and each cell its column', () => {
  const comparison = {
    algorithms: ['x', 'y', 'z'],
    matrix: [{ case: '1', cells: [['of x'], [], ['of z', 'also of z']] }],
    faultTypes: [{ type: 'cpu', cells: [{ hits: 0 }, null, { hits: 2 }] }],
  };
  const rows = ['z', 'x', 'without cases', 'y', null].map((name) => ({ name }));
  expect(inOrderOf(comparison, rows)).toEqual({
    algorithms: ['z', 'x', 'y'],
    matrix: [{ case: '1', cells: [['of z', 'also of z'], ['of x'], []] }],
    faultTypes: [{ type: 'cpu', cells: [{ hits: 2 }, { hits: 0 }, null] }],
  });
});

test("a server's own indicators get columns, but no places", () => {
  const standings = [{ scores: { mape: { mean: 1 } } }, { scores: { mape: { worst: 2 } } }];
  expect(columnGroups({ type: null, standings }, 'reference')).toEqual([
    { indicator: 'mape', fields: ['mean', 'worst'], decidedBy: null },
  ]);
});

test.each([
  [{ blind: true }, 'reference', 'blind'],
  [{ selfReported: false }, 'textbook', 'sighted'],
  [{ selfReported: false }, 'reference', 'selfReported'],
  [{ selfReported: true }, 'textbook', 'selfReported'],
  [undefined, 'reference', 'selfReported'],
])('%j in %s mode is marked %s', (judgement, mode, mark) => {
  expect(trustOf({ scores: { mar: {} }, details: judgement && { judgement } }, mode)).toBe(mark);
});
