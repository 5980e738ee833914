export const largest = (values: readonly number[]): number =>
  values.reduce((max, value) => Math.max(max, value), -Infinity);

export const smallest = (values: readonly number[]): number =>
  values.reduce((min, value) => Math.min(min, value), Infinity);

export const clamp = (value: number): number => Math.min(1, Math.max(0, value));

/** The nearest of the values themselves; 0 when there are none. */
export function quantile(values: readonly number[], share: number): number {
  return new Float64Array(values).sort()[Math.round(share * (values.length - 1))] ?? 0;
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);

/** The usual time between readings. */
export const stepOf = (times: number[]): number =>
  median(times.slice(1).map((time, index) => time - (times[index] ?? time)));

/** Above this, a magnitude bends away from 1. */
const KNEE = 0.8;

/**
 * From 0 for no rise to nearly 1 for a rise of `full` times, on a logarithmic scale. It never stops
 * growing, so a cause does not tie with victims that suffer less.
 */
export function magnitude(ratio: number, full: number): number {
  const size = ratio > 1 ? Math.log(ratio) / Math.log(full) : 0;
  return size <= KNEE ? size : KNEE + (1 - KNEE) * Math.tanh((size - KNEE) / (1 - KNEE));
}

export function bestBy<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let best: { item: T; value: number } | undefined;
  for (const item of items) {
    const value = score(item);
    if (!best || value > best.value) best = { item, value };
  }
  return best?.item;
}

export function tally<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export const commonest = <T>(items: Iterable<T>): T | undefined =>
  bestBy(tally(items), ([, count]) => count)?.[0];
