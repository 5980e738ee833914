import { sum } from '@contract/sum';

export type F1Scores = Record<'precision' | 'recall' | 'f1_score', number>;

/** Every indicator takes a zero denominator to give 0. */
export const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export const mean = (values: readonly number[]): number => ratio(sum(values), values.length);

export const withF1 = (precision: number, recall: number): F1Scores => ({
  precision,
  recall,
  f1_score: ratio(2 * precision * recall, precision + recall),
});

/** Two decimals as Python gives them. Only odd eighths are exact halves, which go to even. */
function roundLikePython(value: number): number {
  const isExactHalf = (value * 8) % 2 === 1;
  return isExactHalf ? (2 * Math.round(value * 50)) / 100 : Number(value.toFixed(2));
}

export const rounded = ({ precision, recall, f1_score }: F1Scores): F1Scores => ({
  precision: roundLikePython(precision),
  recall: roundLikePython(recall),
  f1_score: roundLikePython(f1_score),
});
