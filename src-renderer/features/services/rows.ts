// The lines of the table: each row beside its figures of the time before, in the chosen order.
import { TREND_STEPS, type ServiceRow } from '@contract/telemetry/services';
import { timeRange, type TimeRange } from '@contract/time';
import { lengthOf } from '../../ui/range';

export const FIGURES = ['requests', 'errors', 'p50', 'p95', 'p99'] as const;
export type Figure = (typeof FIGURES)[number];

/** Less of the time before than this share of the range is too little to compare with. */
const MIN_SHARE_BEFORE = 0.1;

/** With this many requests to a step, an empty one is a hole and not chance. */
const BUSY_STEP = 10;

export interface Line extends ServiceRow {
  /** For errors, the rise of their share. For the rest, now over before. Empty without a before. */
  changes: Partial<Record<Figure, number>>;
}

export interface Before {
  range: TimeRange;
  /** How many times as long the data of the range is. */
  scale: number;
}

/** As long as the range and just before it, as far as there is data. */
export function timeBefore(range: TimeRange, data: TimeRange): Before | null {
  const start = Math.max(data.start, range.start - lengthOf(range) - 1);
  const before = timeRange(start, Math.min(data.end, range.start - 1));
  const covered = Math.min(range.end, data.end) - range.start;
  if (covered <= 0 || lengthOf(before) < MIN_SHARE_BEFORE * covered) return null;
  return { range: before, scale: covered / lengthOf(before) };
}

/** Whether a busy system has steps without any request, as where an archive holds only some minutes. */
export function hasHoles(rows: ServiceRow[]): boolean {
  const filled = new Set(rows.flatMap(({ trend }) => trend.map(({ step }) => step))).size;
  const requests = rows.reduce((sum, row) => sum + row.requests, 0);
  return filled > 0 && filled < TREND_STEPS && requests / filled >= BUSY_STEP;
}

export const keyOf = ({ service, operation }: Pick<ServiceRow, 'service' | 'operation'>): string =>
  JSON.stringify([service, operation]);

export const errorShare = ({ errors, requests }: ServiceRow): number | null =>
  errors === null || requests === 0 ? null : errors / requests;

function changesOf(
  now: ServiceRow,
  before: ServiceRow | undefined,
  scale: number,
): Line['changes'] {
  if (!before) return { requests: Infinity };
  // Spans may be sampled where a histogram is not.
  if (now.metric !== before.metric) return {};
  const [share, shareBefore] = [errorShare(now), errorShare(before)];
  const ratio = (own: number | null, earlier: number | null): number | undefined =>
    own === null || !earlier ? undefined : own / earlier;
  return {
    requests: ratio(now.requests, before.requests * scale),
    errors: share === null || shareBefore === null ? undefined : share - shareBefore,
    p50: ratio(now.p50, before.p50),
    p95: ratio(now.p95, before.p95),
    p99: ratio(now.p99, before.p99),
  };
}

const NO_REQUESTS = { requests: 0, errors: null, p50: null, p95: null, p99: null, trend: [] };

/** What served requests before and none now is listed too: it may be down. */
export function compareRows(
  rows: ServiceRow[],
  before: { rows: ServiceRow[]; scale: number } | null,
): Line[] {
  if (!before) return rows.map((row) => ({ ...row, changes: {} }));
  const earlier = new Map(before.rows.map((row) => [keyOf(row), row]));
  const present = new Set(rows.map(keyOf));
  const silent = before.rows.filter((row) => !present.has(keyOf(row)));
  return [...rows, ...silent.map((row) => ({ ...row, ...NO_REQUESTS }))].map((row) => ({
    ...row,
    changes: changesOf(row, earlier.get(keyOf(row)), before.scale),
  }));
}

export interface Order {
  column: Figure | 'name';
  isDescending: boolean;
  byChange: boolean;
}

/** Lines without the figure come last, in either direction. */
export function sortLines(lines: Line[], { column, isDescending, byChange }: Order): Line[] {
  const sign = isDescending ? -1 : 1;
  const byName = (a: Line, b: Line): number =>
    (a.operation ?? a.service).localeCompare(b.operation ?? b.service, 'en', { numeric: true });
  if (column === 'name') return lines.toSorted((a, b) => sign * byName(a, b));
  const valueOf = (line: Line): number | null =>
    byChange ? (line.changes[column] ?? null) : line[column];
  return lines.toSorted((a, b) => {
    const [first, second] = [valueOf(a), valueOf(b)];
    if (first === second) return byName(a, b);
    if (first === null || second === null) return first === null ? 1 : -1;
    return sign * (first - second);
  });
}
