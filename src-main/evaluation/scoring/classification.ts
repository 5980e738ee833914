import { Failure } from '@contract/failure';
import type { IndicatorScores, ScoreMode } from '@contract/evaluation/scores';
import { sum } from '@contract/sum';
import { ratio, rounded, withF1, type F1Scores } from './arithmetic';
import {
  checkSameLength,
  decode,
  readClassIndex,
  readList,
  readMembers,
  readNumber,
} from './reading';

type Pair<Label> = readonly [truth: Label, predicted: Label | null];

/** The classes are those that occur on either side, as in scikit-learn. Null is no answer. */
export function scoreLabels<Label extends string | number>(
  pairs: readonly Pair<Label>[],
  mode: ScoreMode,
): IndicatorScores {
  const byTruth = Map.groupBy(pairs, ([truth]) => truth);
  const byPrediction = Map.groupBy(pairs, ([, predicted]) => predicted);
  const classes = [...new Set(pairs.flat())]
    .filter((label) => label !== null)
    .sort((a, b) => (a < b ? -1 : 1))
    .map((label) => {
      const cases = byTruth.get(label) ?? [];
      const hits = cases.filter(([, predicted]) => predicted === label).length;
      const precision = ratio(hits, byPrediction.get(label)?.length ?? 0);
      return { hits, support: cases.length, ...withF1(precision, ratio(hits, cases.length)) };
    });

  function average(weightOf: (one: { support: number }) => number): F1Scores {
    const of = (field: keyof F1Scores): number =>
      sum(classes.map((one) => one[field] * weightOf(one))) / sum(classes.map(weightOf));
    return { precision: of('precision'), recall: of('recall'), f1_score: of('f1_score') };
  }

  const accuracy = sum(classes.map(({ hits }) => hits)) / pairs.length;
  const finish = mode === 'reference' ? rounded : (scores: F1Scores): F1Scores => scores;
  return {
    f1_micro: finish(withF1(accuracy, accuracy)),
    f1_macro: finish(average(() => 1)),
    f1_weighted: finish(average(({ support }) => support)),
  };
}

const firstLargest = (scores: number[]): number =>
  scores.indexOf(scores.reduce((max, score) => Math.max(max, score)));

function readClasses(value: unknown): { pairs: Pair<number>[]; columns: number } {
  const result = readMembers(value, '{"y_true": [0, 2, …], "probabilities": [[0.7, 0.3, …], …]}');
  const truth = readList(result.y_true, 'y_true', readClassIndex);
  const cases = readList(result.probabilities, 'probabilities', (scores, path) =>
    readList(scores, path, readNumber),
  );
  checkSameLength(['probabilities', cases], ['y_true', truth]);
  const [first = []] = cases;
  cases.forEach((scores, index) =>
    checkSameLength([`probabilities[${index}]`, scores], ['probabilities[0]', first]),
  );
  if (first.length === 0) throw new Failure('result-empty');
  const pairs = truth.map((label, index) => [label, firstLargest(cases[index] ?? [])] as const);
  return { pairs, columns: first.length };
}

/** Scores a result in the platform's form, by the labels that it carries. */
export const scoreClassificationResult = (value: unknown, mode: ScoreMode): IndicatorScores =>
  scoreLabels(readClasses(value).pairs, mode);

/** The true classes that have no column. They are scored, as a model may not know every class. */
export function classesWithoutColumn(result: unknown): number[] {
  const { pairs, columns } = readClasses(decode(result));
  return [...new Set(pairs.map(([truth]) => truth))].filter((truth) => truth >= columns);
}
