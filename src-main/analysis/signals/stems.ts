import { memoize } from '../memoize';
import type { LogLine } from '../observe/logs';
import type { Span } from '../observe/spans';
import { keyOf } from '../phases';

/** A step is usual when at least this share of the baseline's runs has it. */
export const USUAL_SHARE = 0.5;

/**
 * Patterns keep words that vary, such as the name of a town. The stem of a pattern is its longest
 * beginning that is usual for the operation, which makes such lines one step.
 */
export function learnStems(baseline: Span[]): (pattern: string) => string {
  const beginningsOf = memoize((pattern) => [
    ...Array.from(pattern.matchAll(/[^\p{L}<*>]+/gu), (gap) =>
      pattern.slice(0, gap.index + gap[0].length),
    ),
    pattern,
  ]);
  const alike = Map.groupBy(baseline, ({ logs }) => keyOf(...patternsOf(logs)));
  const runsWith = new Map<string, number>();
  for (const runs of alike.values()) {
    for (const beginning of new Set(patternsOf(runs[0]?.logs ?? []).flatMap(beginningsOf))) {
      runsWith.set(beginning, (runsWith.get(beginning) ?? 0) + runs.length);
    }
  }
  const isUsual = (beginning: string): boolean =>
    (runsWith.get(beginning) ?? 0) >= USUAL_SHARE * baseline.length;
  const stemOf = (pattern: string): string => beginningsOf(pattern).findLast(isUsual) ?? pattern;
  const stems = [...new Set(patternsOf(baseline.flatMap(({ logs }) => logs)).map(stemOf))].filter(
    isUsual,
  );
  const longest = stems.filter(
    (stem) => !stems.some((one) => one !== stem && one.startsWith(stem)),
  );
  return memoize((pattern) => {
    const stem = stemOf(pattern);
    // A line that agrees with most of one usual line, and of no other, is that line with other data.
    const [only, ...others] = longest.filter((one) => one.startsWith(stem));
    return only && others.length === 0 && stem.length >= only.length / 2 ? only : stem;
  });
}

const patternsOf = (lines: LogLine[]): string[] => [...new Set(lines.map((line) => line.pattern))];
