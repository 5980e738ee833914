import { sum } from '@contract/sum';
import { mean } from '../../scoring/arithmetic';

/** The usual rule against overfitting. */
const READINGS_PER_PREDICTOR = 10;
/** A predictor with less of its variance left than this repeats those already taken. */
const NEGLIGIBLE = 1e-9;

/**
 * What is left of each value after a least-squares fit to the first `normal` of them. Predictors
 * are taken best first, as many as those readings can support.
 */
export function residualsOf(values: number[], predictors: number[][], normal: number): number[] {
  const dot = (a: number[], b: number[]): number =>
    sum(a.slice(0, normal).map((value, index) => value * (b[index] ?? 0)));
  const centred = (column: number[]): number[] => {
    const level = mean(column.slice(0, normal));
    return column.map((value) => value - level);
  };
  const without = (column: number[], part: number[]): number[] => {
    const slope = dot(column, part) / dot(part, part);
    return column.map((value, index) => value - slope * (part[index] ?? 0));
  };

  let residuals = centred(values);
  let offered = predictors.map((column) => ({
    column: centred(column),
    least: NEGLIGIBLE * dot(column, column),
  }));
  for (let left = Math.max(1, Math.floor(normal / READINGS_PER_PREDICTOR)); left > 0; left--) {
    offered = offered.filter(({ column, least }) => dot(column, column) > least);
    const gains = offered.map(({ column }) => dot(residuals, column) ** 2 / dot(column, column));
    const best = offered[gains.indexOf(Math.max(...gains))]?.column;
    if (!best) break;
    residuals = without(residuals, best);
    offered = offered.map(({ column, least }) => ({ column: without(column, best), least }));
  }
  return residuals;
}
