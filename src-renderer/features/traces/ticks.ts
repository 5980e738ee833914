const ROUND_STEPS = [1, 2, 5];

/** Round offsets from 0 up to `length`, at most six of them. */
export function linearTicks(length: number): number[] {
  const least = Math.max(1, length / 5);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * (ROUND_STEPS.find((round) => round * power >= least) ?? 10);
  return Array.from({ length: Math.floor(length / step) + 1 }, (_, index) => index * step);
}

/** Ticks for a logarithmic axis over positive values: the powers of ten, or else both ends. */
export function logTicks(values: number[]): number[] {
  if (values.length === 0) return [];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const powers = Array.from({ length: 16 }, (_, power) => 10 ** power).filter(
    (tick) => tick >= low && tick <= high,
  );
  return powers.length > 1 ? powers : [...new Set([low, high])];
}
