// Where the log rows of a time range are.
import { coversArchive } from '@contract/telemetry/archive';
import type { TimeRange } from '@contract/time';
import { z } from 'zod';
import type { LogBounds } from '../query/logQuery';
import type { Store } from '../store';
import { storeCache } from './storeCache';

const RANGES_KEPT = 16;

/** Rows without a time pass only a range that leaves out nothing. */
export function inRangeSql({ summary }: Store, range: TimeRange): string {
  const inRange = `time_ms BETWEEN ${Math.ceil(range.start)} AND ${Math.floor(range.end)}`;
  return coversArchive(range, summary) && summary.untimedLogs > 0
    ? `(${inRange} OR time_ms IS NULL)`
    : inRange;
}

const knownBounds = storeCache<LogBounds>(RANGES_KEPT);

/** As constants, so that DuckDB reads only the messages and attributes of the range. */
export async function boundsOf(store: Store, range: TimeRange): Promise<LogBounds> {
  if (coversArchive(range, store.summary)) return { place: 'true', message_id: 'true' };
  const between = (key: string): string =>
    `coalesce('${key} BETWEEN ' || min(${key}) || ' AND ' || max(${key}), 'false') AS ${key}`;
  return knownBounds(store, range, () =>
    store.one(
      `SELECT ${between('place')}, ${between('message_id')} FROM logs WHERE ${inRangeSql(store, range)}`,
      [],
      z.object({ place: z.string(), message_id: z.string() }),
    ),
  );
}

const stretchSchema = z.object({ time: z.number().nullable(), first: z.int(), last: z.int() });
/** The positions of the rows in the step that starts at `time`, or of those without a time. */
export type Stretch = z.infer<typeof stretchSchema>;

const knownStretches = storeCache<Stretch[]>(RANGES_KEPT);

/** In order. Rows are sorted by time, so each step's follow one another. */
export function stretchesOf(store: Store, range: TimeRange, step: number): Promise<Stretch[]> {
  return knownStretches(store, [range, step], () =>
    store.all(
      `SELECT bucket * ${step} AS time, first, last FROM (
        SELECT time_ms // ${step} AS bucket, min(position) AS first, max(position) AS last
        FROM logs WHERE ${inRangeSql(store, range)} GROUP BY bucket
      ) ORDER BY first`,
      [],
      stretchSchema,
    ),
  );
}
