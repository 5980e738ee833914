import { indicatorsOf } from '@contract/evaluation/scores';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scoreResult } from '.';
import { anomaly, CLASSES, RANKINGS, row, tops } from './testing/results';

const values = (scores, indicator) => Object.values(scores[indicator]);
const close = (numbers) => numbers.map((number) => expect.closeTo(number, 12));
const all = (value) => [value, value, value];

describe('anomaly detection', () => {
  test.each([
    ['0111000110001000', '0011100000110011', [0.44, 0.33, 0.38], [0.33, 0.5, 0.4], all(0.67)],
    ['0000000001', '0000000000', [0.9, 0, 0], all(0), all(0)],
    ['0000', '0000', [1, 0, 0], all(0), all(0)],
    ['011000', '000110', [0.33, 0, 0], all(0), all(1)],
    ['0110110', '0111110', [0.86, 1, 0.92], all(1), [2, 1, 1.33]],
    ['0111110', '0110110', [0.86, 0.8, 0.83], all(1), [0.5, 1, 0.67]],
    ['0100', '0100', all(1), all(0), all(1)],
    ['0110', '01', all(0.5), all(0), all(1)],
    ['11111111', '10000000', all(0.12), all(0), all(1)],
    ['11111111', '11111000', [0.62, 0.62, 0.62], all(1), all(1)],
    ['11111111', '11100000', [0.38, 0.38, 0.38], all(1), all(1)],
    ['', '', all(null), all(0), all(0)],
  ])('AIOpsArena scores %s against %s', (truth, predicted, ...expected) => {
    const scores = scoreResult('anomaly', anomaly(truth, predicted), 'reference');
    expect(Object.values(scores).map(Object.values)).toEqual(expected);
  });

  test.each([
    ['0111000110001000', '0011100000110011', [2 / 7, 1 / 3, 4 / 13], [1 / 3, 0.5, 0.4], all(1 / 3)],
    ['0000000001', '0000000000', all(0), all(0), all(0)],
    ['011000', '000110', all(0), all(0), all(0)],
    ['0110110', '0111110', [0.8, 1, 8 / 9], all(1), all(1)],
    ['0111110', '0110110', [1, 0.8, 8 / 9], all(1), all(1)],
  ])('the textbook scores %s against %s', (truth, predicted, ...expected) => {
    const scores = scoreResult('anomaly', anomaly(truth, predicted));
    const found = indicatorsOf('anomaly').map(({ name }) => values(scores, name));
    expect(found).toEqual(expected.map(close));
  });

  test('one hit in a long anomaly is perfect only when point-adjusted', () => {
    const scores = scoreResult('anomaly', anomaly('1'.repeat(100), '1'.padEnd(100, '0')));
    expect(scores.point_based_f1.f1_score).toBeCloseTo(0.02, 2);
    expect(scores.point_adjusted_f1.f1_score).toBe(1);
  });

  test('point adjustment keeps false alarms and missed anomalies', () => {
    const scores = scoreResult('anomaly', anomaly('11100110', '01010000'));
    expect(values(scores, 'point_adjusted_f1')).toEqual(close([3 / 4, 3 / 5, 2 / 3]));
  });

  test('textbook scores stay between 0 and 1', () => {
    const bit = fc.constantFrom(0, 1);
    fc.assert(
      fc.property(fc.array(fc.tuple(bit, bit), { minLength: 1 }), (pairs) => {
        const result = { y_true: pairs.map(([one]) => one), y_pred: pairs.map(([, one]) => one) };
        const scores = Object.values(scoreResult('anomaly', result)).flatMap(Object.values);
        expect(scores.filter((score) => !(score >= 0 && score <= 1))).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});

describe('root cause', () => {
  const accuracies = (rows, mode) => values(scoreResult('rca', rows, mode), 'accuracy_at_k');
  const columns = Object.fromEntries(
    Object.keys(RANKINGS[0]).map((key) => [key.toUpperCase(), RANKINGS.map((one) => one[key])]),
  );

  test.each([
    ['rows', RANKINGS],
    ['doubly encoded rows', JSON.stringify(JSON.stringify(RANKINGS))],
    ['columns with keys in upper case', JSON.stringify(columns)],
  ])('scores %s alike in both modes', (_form, result) => {
    for (const mode of ['textbook', 'reference']) {
      expect(Object.values(scoreResult('rca', result, mode)).map(Object.values)).toEqual([
        [25, 50, 75, 75, 75],
        [25, 37.5, 50, 56.25, 60],
        [3],
      ]);
    }
  });

  test('a service does not match its pod, and one ranking fits one of three pods first', () => {
    expect(accuracies([row('cart', 'cart-0')])).toEqual([0, 0, 0, 0, 0]);
    const rows = ['cart-0', 'cart-1', 'cart-2'].map((pod) => row('cart-0 cart-1 cart-2', pod));
    expect(accuracies(rows)).toEqual(close([100 / 3, 200 / 3, 100, 100, 100]));
  });

  test('repeated candidates count once and use up places', () => {
    const rows = [row('cart cart cart', 'cart'), row('cart cart cart mail', 'mail')];
    expect(accuracies(rows)).toEqual([50, 50, 50, 100, 100]);
    expect(scoreResult('rca', rows).mean_average_rank.mar).toBe(2.5);
  });

  test('only AIOpsArena counts a label that lies between the top columns as a hit', () => {
    const rows = [{ top1: 'A', groundtruth: 'F', ...tops('A B C D E') }];
    expect(accuracies(rows, 'reference')).toEqual([0, 100, 100, 100, 100]);
    expect(scoreResult('rca', rows, 'reference').mean_average_rank.mar).toBe(6);
    expect(accuracies(rows)).toEqual([0, 0, 0, 0, 0]);
  });

  test('only AIOpsArena turns columns of digits into numbers', () => {
    const padded = [row('01', '1')];
    expect([accuracies(padded, 'reference')[0], accuracies(padded)[0]]).toEqual([100, 0]);
    const mixed = [row('1', '1'), row('A', '2')];
    expect([accuracies(mixed, 'reference')[0], accuracies(mixed)[0]]).toEqual([0, 50]);
  });
});

describe('classification', () => {
  test('averages over classes, taking the first of tied scores', () => {
    expect(Object.values(scoreResult('classification', CLASSES)).map(Object.values)).toEqual([
      close(all(2 / 3)),
      close([4 / 9, 5 / 9, 22 / 45]),
      close([5 / 9, 2 / 3, 0.6]),
    ]);
  });

  test('AIOpsArena rounds to two decimals', () => {
    const scores = scoreResult('classification', CLASSES, 'reference');
    expect(Object.values(scores).map(Object.values)).toEqual([
      all(0.67),
      [0.44, 0.56, 0.49],
      [0.56, 0.67, 0.6],
    ]);
  });

  test('a class that is only predicted counts, and one that never occurs does not', () => {
    const probabilities = [
      [9, 1, 1],
      [-3, -2, -1],
    ];
    const scores = scoreResult('classification', { y_true: [0, 0], probabilities });
    expect(values(scores, 'f1_macro')).toEqual(close([0.5, 0.25, 1 / 3]));
  });
});

test.each([
  ['anomaly', null, 'The result is empty'],
  ['anomaly', '"null"', 'The result is empty'],
  ['anomaly', anomaly('', ''), 'The result is empty'],
  ['anomaly', '{"y_true": [', 'not JSON'],
  ['anomaly', [0, 1], 'must have the form {"y_true"'],
  ['anomaly', { y_true: [0] }, 'lacks y_pred'],
  ['anomaly', { y_true: '01', y_pred: [] }, 'y_true must be a list, but is "01"'],
  ['anomaly', { y_true: [0, 1], y_pred: [0, 0.7] }, 'y_pred[1] must be 0 or 1, but is 0.7'],
  ['anomaly', anomaly('0110', '01'), 'y_pred has length 2, but y_true has length 4'],
  ['rca', [], 'The result is empty'],
  ['rca', ['cart'], 'must have the form [{"top1"'],
  ['rca', [{ top1: 'A', groundtruth: 'A' }], 'lacks top2'],
  ['rca', [tops('A')], 'lacks groundtruth'],
  ['rca', [row('A', null)], '[0].groundtruth must be one name, but is null'],
  ['rca', [row('A', ['A', 'B'])], '[0].groundtruth must be one name'],
  ['rca', { top1: ['A'], groundtruth: [] }, 'groundtruth has length 0, but top1 has length 1'],
  ['classification', { y_true: [], probabilities: [] }, 'The result is empty'],
  ['classification', { y_true: ['0'], probabilities: [[1]] }, 'y_true[0] must be a class index'],
  ['classification', { y_true: [0, 1], probabilities: [[1]] }, 'probabilities has length 1'],
  ['classification', { y_true: [0, 1], probabilities: [[1], [0, 1]] }, '[1] has length 2'],
  ['classification', '{"y_true": [0], "probabilities": [[1, NaN]]}', '[0][1] must be a finite'],
])('a malformed %s result, %j, is refused', (type, result, message) => {
  expect(() => scoreResult(type, result)).toThrow(message);
});
