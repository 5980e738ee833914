import type { TimeRange } from '@contract/time';

/** A condition on `spans` or `traces`. `microsOf` gives its parameters. */
export const STARTS_IN_RANGE = 'start_us BETWEEN $from AND $to';

/** In microseconds, with both ends. */
export type MicroRange = Record<'from' | 'to', number>;
export const ALL_TIME: MicroRange = { from: -Infinity, to: Infinity };

/** The same as `STARTS_IN_RANGE` without parameters, and wider by a margin on each side. */
export const startsInSql = ({ from, to }: MicroRange, margin = 0): string =>
  `start_us BETWEEN ${Math.max(from - margin, Number.MIN_SAFE_INTEGER)}
    AND ${Math.min(to + margin, Number.MAX_SAFE_INTEGER)}`;

/** The range includes the whole of its last millisecond. */
export function microsOf({ start, end }: TimeRange): MicroRange {
  return { from: Math.floor(start) * 1000, to: Math.floor(end) * 1000 + 999 };
}

export const overlaps = ({ from, to }: MicroRange, ranges: MicroRange[]): boolean =>
  ranges.some((range) => from <= range.to && to >= range.from);
