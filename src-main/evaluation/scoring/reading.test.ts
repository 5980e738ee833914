import { toResult } from '@contract/failure';
import { ALGORITHM_TYPE_KEYS } from '@contract/evaluation/scores';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classesWithoutColumn, refuseBlindResult, scoreResult } from '.';

const KEYS = [
  'y_true',
  'y_pred',
  'probabilities',
  'top1',
  'top2',
  'top3',
  'top4',
  'top5',
  'groundtruth',
];

const cell = fc.oneof(
  fc.constantFrom(0, 1, 0, 1, 0.5, 'cart', 'ad'),
  fc.jsonValue({ maxDepth: 1 }),
);
const list = (item) => fc.array(item, { maxLength: 3 });
const membersOf = (value) => fc.record(Object.fromEntries(KEYS.map((key) => [key, value])));
const bits = fc.array(fc.constantFrom(0, 1), { minLength: 2, maxLength: 2 });

const anyResult = fc.oneof(
  fc.string(),
  fc.json(),
  membersOf(bits),
  fc.record({ y_true: bits, probabilities: fc.tuple(bits, bits) }),
  membersOf(fc.oneof(list(cell), list(list(cell)))),
  list(membersOf(cell)),
);

test.each(ALGORITHM_TYPE_KEYS)(
  'any %s result gives scores in range, or its cause',
  async (type) => {
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(anyResult, async (result) => {
        const { ok, value, failure } = await toResult(() => scoreResult(type, result, 'textbook'));
        outcomes.add(ok);
        if (!ok) return void expect(failure.code, JSON.stringify(failure)).toMatch(/^result-/);
        const scores = Object.values(value).flatMap((fields) => Object.values(fields));
        // Root cause scores are percentages.
        const most = type === 'rca' ? 100 : 1;
        const wrong = scores.filter(
          (score) => !(Number.isFinite(score) && score >= 0 && score <= most),
        );
        expect(wrong).toEqual([]);
      }),
      { seed: 1, numRuns: 500 },
    );
    expect(outcomes).toEqual(new Set([true, false]));
  },
);

test('a true class without a column is scored as on AIOpsArena, and can be named', () => {
  const result = { y_true: [1, 2, 2], probabilities: Array(3).fill([0, 1]) };
  expect(scoreResult('classification', result).f1_micro.f1_score).toBeCloseTo(1 / 3);
  expect(classesWithoutColumn(JSON.stringify(result))).toEqual([2]);
  expect(classesWithoutColumn({ ...result, y_true: [0, 1, 1] })).toEqual([]);
});

test.each([
  ['rca', { case: 'case-1', top1: 'cart' }, 'groundtruth'],
  ['classification', { case: 'case-1', failure_type: 'cpu' }, 'y_true'],
  ['anomaly', { start: 1, step: 15, y_pred: [1] }, 'y_true'],
])("a blind %s run's answers are sent to the study", (type, answer, labels) => {
  const check = (value) => () => refuseBlindResult(type, type === 'anomaly' ? value : [value]);
  expect(check(answer)).toThrow(new RegExp(`lacks ${labels}.*arena study`));
  expect(check({ ...answer, [labels]: 0 })).not.toThrow();
});
