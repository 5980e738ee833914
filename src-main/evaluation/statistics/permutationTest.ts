import { sum } from '@contract/sum';

/** Differences are counted in whole steps, and these many bound the work of one test. */
const MAX_STEPS = 20_000;

/** The largest number of which both are multiples, but for errors up to `tolerance`. */
function commonDivisor(a: number, b: number, tolerance: number): number {
  return b <= tolerance ? a : commonDivisor(b, Math.abs(a - b * Math.round(a / b)), tolerance);
}

/**
 * The two-sided p-value of the paired permutation test of a sum: the chance of a sum this far from
 * zero, if each difference were as likely to have the other sign. All 2^n choices of signs are
 * counted, so nothing is random. On hits and misses it is McNemar's exact test. Differences without
 * a common step are first rounded to one, and the test is then exact for the rounded ones.
 */
export function permutationTest(differences: readonly number[]): number {
  const sizes = differences.map(Math.abs);
  const finest = sum(sizes) / MAX_STEPS;
  if (finest === 0) return 1;
  const divisor = sizes.reduce((found, size) => commonDivisor(found, size, finest * 1e-4));
  const step = Math.max(divisor, finest);
  const steps = sizes.map((size) => Math.round(size / step));
  const gains = sum(steps.filter((_, index) => (differences[index] ?? 0) > 0));
  const smallerSide = Math.min(gains, sum(steps) - gains);

  // The chance of each total, up to the one seen, among the differences that fall on one side.
  const chances = new Float64Array(smallerSide + 1);
  chances[0] = 1;
  for (const size of steps.filter(Boolean)) {
    for (let total = smallerSide; total >= 0; total--) {
      const added = total < size ? 0 : (chances[total - size] ?? 0);
      chances[total] = ((chances[total] ?? 0) + added) / 2;
    }
  }
  return Math.min(1, 2 * chances.reduce((total, chance) => total + chance));
}

/** Holm's adjusted p-values, in the order given. They hold however the tests depend on each other. */
export function holm(values: readonly number[]): number[] {
  const adjusted = [...values];
  let floor = 0;
  const ascending = [...values.entries()].sort(([, a], [, b]) => a - b);
  for (const [rank, [index, p]] of ascending.entries()) {
    floor = Math.max(floor, Math.min(1, p * (values.length - rank)));
    adjusted[index] = floor;
  }
  return adjusted;
}
