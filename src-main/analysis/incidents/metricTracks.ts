import { MINUTE } from '@contract/time';
import { z } from 'zod';
import { withGainsSql } from '../../store/rates';
import type { QueryOptions } from '../../store/store';
import { bestBy } from '../statistics';
import { binEndSql, chooseBins, listSchema, listSql, type Queryable } from './bins';
import { NORMAL } from './excursions';
import type { Track } from './track';

/** A bucket repeats what its histogram's count and sum say. */
const WATCHED = `(FROM series WHERE NOT suffix(name, '_bucket'))`;

const BINNED = `(
  SELECT series_id, is_counter, max(time_ms) AS time_ms,
    if(is_counter, arg_max(value, points.time_ms), avg(value)) AS value
  FROM points JOIN ${WATCHED} USING (series_id) WHERE value IS NOT NULL
  GROUP BY series_id, is_counter, ${binEndSql('points.time_ms')}
)`;

const TRACKS = `
  SELECT coalesce(nullif(service, ''), owner, '') AS owner, times, "values",
    if(is_counter, to_json([pod, name])::VARCHAR, NULL) AS counter,
    is_counter AND contains(lower(name), 'restart') AS "countsRestarts"
  FROM (
    SELECT series_id, ${listSql('time_ms')} AS times, ${listSql('level')} AS "values"
    FROM (SELECT *, if(is_counter, rate, value) AS level FROM (${withGainsSql(BINNED)}))
    WHERE isfinite(level) GROUP BY series_id
  ) JOIN series USING (series_id)`;

const rowSchema = z.object({
  owner: z.string(),
  times: listSchema,
  values: listSchema,
  /** The same for a pod's counters of one name. Null for a gauge. */
  counter: z.string().nullable(),
  countsRestarts: z.boolean(),
});
type Row = z.infer<typeof rowSchema>;

/** A counter of errors often appears with the first one. Until then, while its siblings ran, it was 0. */
function withZerosBeforeBirth(siblings: Row[]): Row[] {
  const eldest = bestBy(siblings, ({ times }) => -(times[0] ?? 0))?.times ?? [];
  return siblings.map((row) => {
    // Its first value gave no rate, so that step stays unknown.
    const before = eldest.filter((time) => time < (row.times[0] ?? 0)).slice(-NORMAL.max - 1, -1);
    return {
      ...row,
      times: [...before, ...row.times],
      values: [...before.map(() => 0), ...row.values],
    };
  });
}

/** Kubernetes waits up to five minutes before it restarts a pod again. */
const MAX_PAUSE_IN_LOOP = 6 * MINUTE;

/** Each restart shows in one reading only. From a loop's first to its last, this gives their count. */
function toCrashLoops({ owner, times, values }: Row): Track {
  const loops: number[][] = [];
  for (const index of values.keys().filter((index) => (values[index] ?? 0) > 0)) {
    const last = loops.at(-1);
    const pause = (times[index] ?? 0) - (times[last?.at(-1) ?? -1] ?? -Infinity);
    if (last && pause <= MAX_PAUSE_IN_LOOP) last.push(index);
    else loops.push([index]);
  }
  const counts = values.map(() => 0);
  for (const loop of loops) counts.fill(loop.length, loop[0], (loop.at(-1) ?? 0) + 1);
  return { owner, kind: 'failures', times, values: counts };
}

/** Every series, whatever its name. Counters are given as rates. */
export async function metricTracks(
  store: Queryable,
  options: QueryOptions,
): Promise<Track[] | null> {
  const bins = await chooseBins(
    store,
    { times: 'SELECT time_ms FROM points', tracks: `SELECT count(*) FROM ${WATCHED}` },
    options,
  );
  if (!bins) return null;
  const rows = await store.all(TRACKS, { width: bins.width }, rowSchema, options);
  return [...Map.groupBy(rows, ({ counter }) => counter)]
    .flatMap(([counter, alike]) => (counter === null ? alike : withZerosBeforeBirth(alike)))
    .map((row) => {
      const { owner, times, values } = row;
      return row.countsRestarts ? toCrashLoops(row) : { owner, kind: 'metric', times, values };
    });
}
