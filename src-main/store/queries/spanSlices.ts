// A join of a week's spans to their parents does not fit in memory. The spans of a trace are close in
// time, so it can go slice by slice.
import { z } from 'zod';
import type { QueryOptions, Store } from '../store';
import { startsInSql, type MicroRange } from './traceRange';

export const SPANS_PER_SLICE = 2_000_000;
/** Longer traces have a slice to themselves, or one of them would widen every slice. */
const MAX_SHORT_TRACE_US = 60e6;

/** Conditions on `spans`. */
export interface SpanSlice {
  /** Each span of the range meets that of exactly one slice. */
  own: string;
  /** Every span of their traces meets this one. */
  near: string;
}

export interface SliceOptions extends QueryOptions {
  spansPerSlice?: number;
}

export const ONE_SLICE: SpanSlice[] = [{ own: 'true', near: 'true' }];

const PLAN = `
  WITH touching AS (
    SELECT rowid AS row, start_us, duration_us, span_count FROM traces
    WHERE start_us <= $to AND start_us + duration_us >= $from
  ),
  size AS (
    SELECT min(row) AS first_row, coalesce(max(duration_us), 0) AS longest,
      coalesce(max(duration_us) FILTER (duration_us <= ${MAX_SHORT_TRACE_US}), 0) AS margin,
      greatest(1, $spansPerSlice * count(*) // sum(span_count))::BIGINT AS traces_per_slice
    FROM touching
  )
  SELECT longest, margin, (
    SELECT coalesce(list(start_us), []) FROM touching, size
    WHERE row > first_row AND (row - first_row) % traces_per_slice = 0 AND start_us > $from
  ) AS times FROM size`;
const planSchema = z.object({
  longest: z.number(),
  margin: z.number(),
  times: z.array(z.number()),
});

const IS_LONG = `trace_id IN (SELECT trace_id FROM traces WHERE duration_us > ${MAX_SHORT_TRACE_US})`;

/** Cuts the spans of a range into slices of about one size. None is shorter than its traces. */
export async function spanSlices(
  store: Pick<Store, 'all'>,
  range: MicroRange,
  { spansPerSlice = SPANS_PER_SLICE, signal }: SliceOptions = {},
): Promise<SpanSlice[]> {
  const [plan] = await store.all(PLAN, { ...range, spansPerSlice }, z.unknown(), { signal });
  const { longest, margin, times } = planSchema.parse(plan);
  if (times.length === 0) return [{ own: startsInSql(range), near: startsInSql(range, longest) }];
  const starts = [range.from];
  for (const time of times.sort((a, b) => a - b)) {
    if (time - (starts.at(-1) as number) > margin) starts.push(time);
  }
  const slices = starts.map((from, index) => {
    const part = { from, to: (starts[index + 1] ?? range.to + 1) - 1 };
    return { own: startsInSql(part), near: startsInSql(part, margin) };
  });
  if (longest === margin) return slices;
  return [
    ...slices.map(({ own, near }) => ({ own: `${own} AND NOT ${IS_LONG}`, near })),
    { own: `${startsInSql(range)} AND ${IS_LONG}`, near: IS_LONG },
  ];
}

/**
 * Tables, by names that the store does not use. Each may read those before it. A function gives the
 * rows of one slice.
 */
type Steps = Record<string, string | ((slice: SpanSlice) => string)>;

/**
 * SQL that ends with the query `last`, which may read the steps. It takes no parameters, since it may
 * be many statements. `start` opens a WITH clause, as `sampleAround` does.
 */
export function slicedSql(slices: SpanSlice[], steps: Steps, last: string, start = 'WITH'): string {
  const tables = Object.entries(steps).map(([name, step]) => ({
    name,
    selects: typeof step === 'string' ? [step] : slices.map(step),
  }));
  if (slices.length === 1) {
    const clauses = tables.map(
      ({ name, selects }) => `${name} AS MATERIALIZED (${selects.join()})`,
    );
    return `${start} ${clauses.join()} FROM (${last})`;
  }
  // Temporary tables go with their connection.
  const statements = tables.flatMap(({ name, selects }) =>
    selects.map((select, index) =>
      index === 0 ? `CREATE TEMP TABLE ${name} AS ${select}` : `INSERT INTO ${name} ${select}`,
    ),
  );
  return [...statements, last].join(';');
}
