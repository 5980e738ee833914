import { describe, expect, test } from 'vitest';
import { blindCases, judgeRun } from '.';
import { numberFaults } from './cases';
import { bootstrap, wilson } from './intervals';
import { scoreRanks } from './rootCause';
import { anomaly, CLASSES, DATA_SET, fault, marks, row, T0, tops } from './testing/results';

const judge = (type, result, more) => judgeRun({ ...DATA_SET, type, result, blind: true, ...more });
const ranks = ({ cases }) => cases.map(({ rank }) => rank);
const first = ({ accuracy_at_k }) => accuracy_at_k['accuracy@1'];

describe('cases.json', () => {
  test('holds times alone, in time order', () => {
    expect(blindCases(DATA_SET.faults.toReversed())).toEqual([
      { case: 'case-1', timestamp: T0 + 60, duration: 60 },
      { case: 'case-2', timestamp: T0 + 240, duration: 60 },
      { case: 'case-3', timestamp: T0 + 420, duration: 60 },
    ]);
  });

  test('numbers simultaneous faults neither by name nor by their order', () => {
    const faults = [...'abcdef'].map((service) => fault(1, service, 'cpu'));
    const order = (given) =>
      judge('rca', [], { faults: given }).cases.map((one) => one.fault.service);
    expect(order(faults)).toEqual(order(faults.toReversed()));
    expect(order(faults)).not.toEqual([...'abcdef']);
  });
});

describe('root cause with labels', () => {
  const judgeRows = (rows) => judge('rca', JSON.stringify(rows), { blind: false });

  test('a dropped case is a miss, and an invented or repeated label is ignored', () => {
    const judgement = judgeRows([
      row('cart', 'cart'),
      row('ghost', 'ghost'),
      row('cart mail', 'mail'),
      row('mail', 'mail'),
    ]);
    expect(judgement).toMatchObject({ level: 'service', selfReported: false, blind: false });
    expect(ranks(judgement)).toEqual([1, 2, null]);
    expect(judgement.ignoredRows).toEqual([
      { row: 2, label: 'ghost', reason: 'unknown' },
      { row: 4, label: 'mail', reason: 'repeated' },
    ]);
    expect(first(judgement.scores.textbook)).toBeCloseTo(100 / 3);
    expect(first(judgement.scores.reference)).toBe(75);
  });

  test('at pod level each pod of a fault is a case, but intervals count faults', () => {
    const judgement = judgeRows([row('cart-0 cart-1', 'cart-1'), row('cart-0', 'cart-0')]);
    expect(judgement.level).toBe('pod');
    expect(ranks(judgement)).toEqual([1, 2, null, null, null]);
    expect(first(judgement.intervals)[1]).toBeCloseTo(100 * wilson(0.2, 3)[1]);
  });

  test("rows that mirror the ground truth's, one for each pod, answer their own fault", () => {
    const rows = [...Array(3).fill(row('cart', 'cart')), row('mail', 'mail'), row('x', 'cart')];
    expect(ranks(judgeRows(rows))).toEqual([1, 1, null]);
    expect(ranks(judgeRows(rows.toSpliced(3, 1)))).toEqual([1, null, null]);
    expect(ranks(judgeRows(rows.slice(2)))).toEqual([1, 1, null]);
  });

  test("simultaneous faults take their rows in the ground truth's order", () => {
    const both = [fault(1, 'cart', 'cpu', [0, 1]), fault(1, 'cart', 'loss', [2])];
    for (const faults of [both, both.toReversed()]) {
      const rows = faults.flatMap(({ type, pods }) => pods.map(() => row(type, 'cart')));
      const { cases } = judge('rca', rows, { blind: false, faults });
      expect(cases.map(({ answer }) => answer[0])).toEqual(cases.map((one) => one.fault.type));
    }
  });

  test('a fault that the package was not told of takes no row', () => {
    const faults = [{ ...fault(0, 'cart', 'http-abort'), withheld: true }, ...DATA_SET.faults];
    const rows = [...Array(3).fill(row('cart', 'cart')), row('x cart', 'cart')];
    expect(ranks(judge('rca', rows, { blind: false, faults }))).toEqual([null, 1, null, 2]);
  });

  test('no rows are all misses, where AIOpsArena fails', () => {
    const { scores } = judgeRows([]);
    expect(scores.textbook.mean_average_rank.mar).toBe(6);
    expect(scores.reference.mean_average_rank.mar).toBeNull();
  });
});

describe('blind root cause', () => {
  const answer = (id, names) => ({ case: `case-${id}`, ...tops(names) });

  test('rows go by case, and a second try does not count', () => {
    const rows = [answer(2, 'cart mail'), answer(1, 'cart'), answer(2, 'mail'), answer(9, 'cart')];
    const judgement = judge('rca', rows);
    expect(ranks(judgement)).toEqual([1, 2, null]);
    expect(judgement.ignoredRows.map(({ reason }) => reason)).toEqual(['repeated', 'unknown']);
    expect(judgement.cases[1]).toMatchObject({ fault: { type: 'loss' }, truth: ['mail'] });
    expect(JSON.parse(JSON.stringify(judgement))).toEqual(judgement);
  });

  test('any pod of the fault is right, and a service is then wrong', () => {
    const judgement = judge('rca', [answer(1, 'cart-2'), answer(2, 'mail'), answer(3, 'cart-1')]);
    expect(judgement.level).toBe('pod');
    expect(ranks(judgement)).toEqual([1, null, null]);
  });
});

describe('blind classification', () => {
  test('a dropped case and an invented type are misses', () => {
    const { scores, cases } = judge('classification', [
      { case: 'case-1', failure_type: 'cpu' },
      { case: 'case-2', failure_type: 'gremlins' },
    ]);
    expect(cases.map(({ answer, hit }) => [answer, hit])).toEqual([
      [['cpu'], true],
      [['gremlins'], false],
      [[], false],
    ]);
    expect(scores.textbook.f1_micro.precision).toBeCloseTo(1 / 3);
    expect(scores.reference.f1_macro).toEqual({ precision: 0.33, recall: 0.17, f1_score: 0.22 });
  });

  test('no answer is not a class', () => {
    const { scores } = judge('classification', [
      { case: 'case-1', failure_type: 'cpu' },
      { case: 'case-2', failure_type: 'loss' },
    ]);
    // The F1 of cpu is 2/3, and that of loss is 1.
    expect(scores.textbook.f1_macro.f1_score).toBeCloseTo(5 / 6);
    expect(scores.textbook.f1_micro.f1_score).toBeCloseTo(2 / 3);
  });
});

describe('blind anomaly detection', () => {
  const detect = (digits, step = 60, start = T0) =>
    judge('anomaly', { start, step, y_pred: marks(digits) });

  test("the lab's faults are the truth, whatever the step", () => {
    const { scores, cases, intervals } = detect('0110100000');
    expect(scores.textbook.point_based_f1.precision).toBeCloseTo(2 / 3);
    expect(cases.map(({ hit }) => hit)).toEqual([true, true, false]);
    expect(intervals.event_based_f1.recall).toEqual(wilson(2 / 3, 3));
    expect(detect('00111100110000000000', 30).scores).toEqual(scores);
  });

  test('neither one long step nor a short stretch gives a perfect score', () => {
    expect(detect('1', 600).scores.textbook.point_based_f1.precision).toBeCloseTo(0.3);
    expect(detect('1', 60, T0 + 60).scores.textbook.point_based_f1.recall).toBeCloseTo(1 / 3);
  });
});

test.each([
  ['anomaly', anomaly('01', '01')],
  ['classification', CLASSES],
])('%s with labels of its own is self-reported', (type, result) => {
  const judgement = judge(type, result, { blind: false });
  expect(judgement).toMatchObject({ selfReported: true, cases: [], intervals: {} });
});

test.each([
  ['anomaly', { start: T0 * 1000, step: 15, y_pred: [1] }, 'lie outside the data set'],
  ['anomaly', { start: T0, step: 0, y_pred: [1] }, 'step must be above 0'],
  ['anomaly', { start: T0, step: 15, y_pred: [] }, 'The result is empty'],
  ['anomaly', anomaly('01', '01'), 'lacks start'],
  ['rca', [row('cart', 'cart')], 'lacks [0].case'],
  ['rca', [{ case: 'case-1', top1: ['cart'] }], '[0].top1 must be one name'],
  ['classification', [{ case: 'case-1', type: 'cpu' }], 'lacks failure_type'],
  ['classification', undefined, 'The result is empty'],
])('a malformed blind %s result, %j, is refused', (type, result, message) => {
  expect(() => judge(type, result)).toThrow(message);
});

test('a data set without faults has no cases to score', () => {
  expect(() => judge('rca', [], { faults: [] })).toThrow('has no faults');
});

describe('intervals', () => {
  test('a perfect score on three faults is no certainty', () => {
    const result = numberFaults(DATA_SET.faults).map((one) => ({
      case: one.case,
      ...tops(one.fault.service),
    }));
    const { intervals } = judge('rca', result);
    const [low] = wilson(1, 3);
    expect(intervals.average_accuracy_at_k['avg@1']).toEqual([expect.closeTo(100 * low), 100]);
    expect(intervals.mean_average_rank.mar).toEqual([1, expect.closeTo(6 - 5 * low)]);
  });

  test('equal scores get equal intervals, and a worse rank never a better bound', () => {
    const faults = Array.from({ length: 7 }, (_, minute) => fault(minute, 'cart', 'cpu'));
    const withSecondPlaces = (count) => {
      const result = blindCases(faults).map((one, index) => ({
        case: one.case,
        ...(index < count ? tops('mail', 'cart') : tops('cart')),
      }));
      return judge('rca', result, { faults }).intervals;
    };
    const [perfect, worse] = [0, 1].map(withSecondPlaces);
    expect(first(worse)).toEqual([expect.closeTo(48.69), expect.closeTo(97.43)]);
    expect(worse.average_accuracy_at_k['avg@1']).toEqual(first(worse));
    expect(worse.mean_average_rank.mar[1]).toBeGreaterThan(perfect.mean_average_rank.mar[1]);
  });

  test("Wilson's match the published values", () => {
    // Newcombe (1998), Statistics in Medicine 17, table II.
    const rounded = (hits, trials) => wilson(hits / trials, trials).map((end) => end.toFixed(4));
    expect(rounded(81, 263)).toEqual(['0.2553', '0.3662']);
    expect(rounded(0, 20)).toEqual(['0.0000', '0.1611']);
  });

  test('resampled ones follow the seed and agree with the standard error', () => {
    const units = Array.from({ length: 100 }, (_, index) => (index % 2 ? 1 : null));
    const intervals = (seed) => bootstrap(units, scoreRanks, seed);
    // Ranks of 1 and 6 have a mean of 3.5 and a standard error of 0.25.
    const [low, high] = intervals(1).mean_average_rank.mar;
    expect([low, high]).toEqual([expect.closeTo(3.01, 0.8), expect.closeTo(3.99, 0.8)]);
    expect(intervals(1)).toEqual(intervals(1));
    expect([2, 3, 4].map(intervals)).not.toEqual([1, 1, 1].map(intervals));
  });
});
