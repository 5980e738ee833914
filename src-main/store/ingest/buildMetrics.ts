import { z } from 'zod';
import { LIMITS } from '../limits';
import { GUESS_TYPES } from './metricTypes';
import { FILE, fileSql } from '../places';
import { toSeriesRows } from './seriesRows';
import { splitSeries } from './splitSeries';
import type { Staging } from './staging';

const AFTER_ALL_PLACES = 2n ** 62n;
/** A last value so many times smaller than the one before it has lost digits. */
const CUT_FACTOR = 5;

const KEY = `hash(scheme, metric, owner)`;

/** Most series have one row at each time. Only the others need their rows compared. */
const FIND_CROWDED = `
  CREATE VIEW keyed AS
  SELECT series_id, name_id, is_merged, ${FILE} AS file, time_us // 1000 AS time_ms, value,
    is_derived, place
  FROM staged.points JOIN series_keys ON key = ${KEY} WHERE NOT rejected;
  CREATE TABLE crowded (series_id INTEGER);
  CREATE VIEW lone AS FROM keyed ANTI JOIN crowded USING (series_id);
  INSERT INTO crowded
  SELECT DISTINCT series_id FROM keyed GROUP BY series_id, time_ms HAVING count(*) > 1`;

const READINGS = `
  CREATE TABLE readings AS
  SELECT * EXCLUDE (place), count(*) AS copies, min(place) AS first_place
  FROM keyed SEMI JOIN crowded USING (series_id) GROUP BY ALL;

  -- Two merged rows may be equal by chance. At a seam between exports all rows of the metric come
  -- twice, which they do not at its other times.
  CREATE TABLE seams AS
  SELECT file, name_id, time_ms, factor // min(factor) OVER (PARTITION BY file, name_id) AS repeats
  FROM (
    SELECT file, name_id, time_ms, if(bool_and(copies % 2 = 0), 2, 1)
      * if(bool_and(copies % 4 = 0), 2, 1) AS factor
    FROM (
      SELECT file, name_id, time_ms, copies FROM readings WHERE is_merged
      UNION ALL SELECT file, name_id, time_ms, 1 FROM lone WHERE is_merged
    ) GROUP BY ALL
  )
  QUALIFY repeats > 1;

  CREATE VIEW merged AS
  SELECT *, copies // coalesce(repeats, 1) AS row_count
  FROM readings LEFT JOIN seams USING (file, name_id, time_ms) WHERE is_merged;

  -- What one file says of a series at one time. Merged rows are compared as a whole.
  CREATE VIEW offers AS
  SELECT *, first_place + if(value IS NULL OR is_derived, ${AFTER_ALL_PLACES}, 0) AS turn
  FROM (
    SELECT
      series_id, time_ms, file, NULL AS only_value, min(first_place) AS first_place,
      sum(copies) AS copies, sum(row_count) AS row_count, false AS is_derived, min(value) AS lowest,
      if(count(value) = count(*), sum((hash(value) >> 24)::BIGINT * row_count)::DOUBLE, NULL) AS value
    FROM merged GROUP BY series_id, time_ms, file
    UNION ALL
    SELECT series_id, time_ms, file, value, first_place, copies, 1, is_derived, value, value
    FROM readings WHERE NOT is_merged
  );

  -- Of a key that several files or rows give, the first with a value counts.
  CREATE TABLE taken AS
  SELECT
    series_id, time_ms, min(turn) AS kept_turn, arg_min_null(value, turn) AS kept_value,
    arg_min_null(lowest, turn) AS lowest, arg_min(row_count::BIGINT, turn) AS row_count,
    arg_min(is_derived, turn) AS is_derived,
    coalesce(sum(copies) FILTER (NOT is_derived), 0)::BIGINT AS copies,
    min(value) FILTER (NOT is_derived) <> max(value) FILTER (NOT is_derived) AS is_disputed
  FROM offers GROUP BY series_id, time_ms;

  CREATE TABLE split AS SELECT DISTINCT series_id FROM taken WHERE row_count > 1`;

const CONFLICTS = `
  CREATE TABLE conflicts AS
  SELECT series_id, time_ms, file, only_value, offers.copies
  FROM offers JOIN taken USING (series_id, time_ms)
  WHERE is_disputed AND value <> kept_value AND NOT offers.is_derived;

  UPDATE staged.points SET problem = 'conflicting-value', rejected = true
  FROM conflicts JOIN series_keys USING (series_id)
  WHERE NOT rejected AND NOT is_derived AND (${FILE}, time_us // 1000, ${KEY}) = (file, time_ms, key)
    AND (only_value IS NULL OR value = only_value)`;

const LONE_POINTS = 'SELECT series_id, time_ms, value FROM lone';
const TAKEN_POINTS =
  'SELECT series_id, time_ms, lowest FROM taken ANTI JOIN split USING (series_id)';
const insertPointsSql = (...selects: string[]): string =>
  `INSERT INTO store.points ${selects.join(' UNION ALL ')} ORDER BY series_id, time_ms`;

const ROWS_TO_SPLIT = `
  SELECT series_id AS id, to_json(list(time_ms ORDER BY time_ms)) AS times,
    to_json(list(values ORDER BY time_ms)) AS values
  FROM (
    SELECT series_id, time_ms, flatten(list(repeat([value], merged.row_count))) AS values
    FROM merged SEMI JOIN split USING (series_id) JOIN taken USING (series_id, time_ms)
    WHERE file = ${fileSql(`(kept_turn % ${AFTER_ALL_PLACES})`)} GROUP BY series_id, time_ms
  ) GROUP BY series_id ORDER BY series_id`;

const ADD_UP_DELTAS = `
  UPDATE store.points SET value = total FROM (
    SELECT points.rowid AS row, sum(value) OVER (PARTITION BY series_id ORDER BY time_ms) AS total
    FROM store.points JOIN store.series USING (series_id) WHERE type = 'delta'
  ) WHERE rowid = row AND value IS NOT NULL;
  UPDATE store.series SET type = 'counter' WHERE type = 'delta'`;

/** Fills `series`, and `series_keys` with the series of each staged key. Gives their number. */
async function buildSeries(staging: Staging): Promise<number> {
  const { database, schemes, series } = staging;
  const keys = await database.all(
    `SELECT ${KEY}::VARCHAR AS key, * FROM (
       SELECT DISTINCT scheme, metric, owner FROM staged.points WHERE NOT rejected
     ) ORDER BY scheme, metric, owner LIMIT ${2 * LIMITS.series}`,
    [],
    z.object({
      key: z.string(),
      scheme: z.int(),
      metric: z.string(),
      owner: z.string().nullable(),
    }),
    staging,
  );
  const numbers = keys.map(({ scheme, metric, owner }) =>
    series.numberOf((schemes[scheme] ?? series.seriesOf)(metric, owner ?? '')),
  );
  const used = [...new Set(numbers)];
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  const rows = toSeriesRows(used.map((number) => series.seriesOf(String(number))))
    .map((row, index) => ({ ...row, number: used[index] ?? 0 }))
    .sort((a, b) => compare(a.full_name, b.full_name) || compare(a.owner, b.owner))
    .map((row, series_id) => ({ ...row, series_id }));
  await database.insert('store.series', rows, staging);

  const nameIds = new Map(rows.map(({ name, series_id }) => [name, series_id]));
  const byNumber = new Map(
    rows.map(({ number, name, series_id }) => [
      number,
      { series_id, name_id: nameIds.get(name), is_merged: series.all[number]?.isMerged ?? false },
    ]),
  );
  await database.run(
    'CREATE TABLE series_keys (key UBIGINT, series_id INTEGER, name_id INTEGER, is_merged BOOLEAN)',
  );
  const keyRows = keys.map(({ key }, index) => ({ key, ...byNumber.get(numbers[index] ?? 0) }));
  await database.insert('series_keys', keyRows, staging);
  return rows.length;
}

/** Rejects the last value of a file that ends within it, where it has plainly lost digits. */
async function rejectCutValues(staging: Staging): Promise<void> {
  if (staging.unfinished.length === 0) return;
  await staging.database.run(
    `UPDATE staged.points SET problem = 'cut-value value ' || value::BIGINT, rejected = true WHERE rowid IN (
       SELECT cut.row FROM (
         SELECT rowid AS row, * FROM staged.points WHERE place IN (${staging.unfinished.join()})
         QUALIFY rowid = max(rowid) OVER (PARTITION BY place)
       ) cut
       JOIN staged.points earlier USING (scheme, metric, owner)
       WHERE earlier.time_us < cut.time_us AND NOT cut.rejected AND cut.value <> 0
         AND cut.value = round(cut.value) AND abs(cut.value) < 1e18
       GROUP BY cut.row, cut.value
       HAVING ${CUT_FACTOR} * abs(cut.value) < abs(arg_max(earlier.value, earlier.time_us))
     )`,
    staging,
  );
}

/** Gives each of the series that share a name and an owner its own id, from `firstId` on. */
async function splitMerged(staging: Staging, firstId: number): Promise<void> {
  const { database } = staging;
  const groups = database.stream(
    ROWS_TO_SPLIT,
    [],
    z.object({ id: z.int(), times: z.string(), values: z.string() }),
    staging,
  );
  const parts: { series_id: number; source_id: number; times: unknown[]; vals: unknown[] }[] = [];
  for await (const group of groups) {
    const times = JSON.parse(group.times) as number[];
    for (const part of splitSeries(JSON.parse(group.values) as (number | null)[][])) {
      parts.push({
        series_id: firstId + parts.length,
        source_id: group.id,
        times: Array.from(part.keys(), (index) => times[index]),
        vals: [...part.values()],
      });
    }
  }
  if (parts.length === 0) return;
  await database.run(
    'CREATE TABLE parts (series_id INTEGER, source_id INTEGER, times BIGINT[], vals DOUBLE[])',
  );
  for (const some of Map.groupBy(parts, (_, index) => index >> 6).values()) {
    await database.insert('parts', some, staging);
  }
  await database.run(
    `INSERT INTO store.series
     SELECT parts.series_id, series.* EXCLUDE (series_id)
     FROM parts JOIN store.series ON source_id = series.series_id ORDER BY 1;
     DELETE FROM store.series WHERE series_id IN (FROM split);
     INSERT INTO store.points SELECT series_id, unnest(times), unnest(vals) FROM parts;
     DROP TABLE parts`,
    staging,
  );
}

interface Surplus {
  duplicates: number;
  /** The stored points that are no rows of the source. */
  derived: number;
}

/** Stores the points where some series have several rows at one time, and counts those series'. */
async function storeWithCrowded(staging: Staging, seriesCount: number): Promise<Surplus> {
  const { database } = staging;
  await database.run(`${READINGS}; ${insertPointsSql(LONE_POINTS, TAKEN_POINTS)}`, staging);
  await splitMerged(staging, seriesCount);
  const { surplus, derived, disputed } = await database.one(
    `SELECT coalesce(sum(copies - row_count) FILTER (NOT is_derived), 0) AS surplus,
       count(*) FILTER (is_derived) AS derived, count(*) FILTER (is_disputed) AS disputed
     FROM taken`,
    [],
    z.object({ surplus: z.int(), derived: z.int(), disputed: z.int() }),
  );
  let conflicting = 0;
  if (disputed > 0) {
    await database.run(CONFLICTS, staging);
    const sum = 'SELECT sum(copies) AS rows FROM conflicts';
    conflicting = (await database.one(sum, [], z.object({ rows: z.int() }))).rows;
  }
  await database.run('DROP TABLE readings; DROP TABLE taken');
  return { duplicates: surplus - conflicting, derived };
}

/** Fills `series` and `points`. Rows that contradict those are marked as rejected. */
export async function buildMetrics(staging: Staging): Promise<Surplus> {
  const { database } = staging;
  await rejectCutValues(staging);
  const seriesCount = await buildSeries(staging);
  const isCrowded = (await database.run(FIND_CROWDED, staging)) > 0;
  if (!isCrowded) await database.run(insertPointsSql(LONE_POINTS), staging);
  const crowded = isCrowded
    ? await storeWithCrowded(staging, seriesCount)
    : { duplicates: 0, derived: 0 };
  if (staging.series.all.some(({ type }) => type === 'delta')) {
    await database.run(ADD_UP_DELTAS, staging);
  }
  await database.run(GUESS_TYPES, staging);
  const { derived } = await database.one(
    'SELECT count(*) AS derived FROM lone WHERE is_derived',
    [],
    z.object({ derived: z.int() }),
  );
  return { duplicates: crowded.duplicates, derived: crowded.derived + derived };
}
