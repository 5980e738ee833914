import { z } from 'zod';
import { sideBySide } from '../../jobs/sideBySide';
import { serviceSql } from '../origin';
import { idKeySql } from '../spanLinks';
import type { Staging } from './staging';

const WHOLE_ROW =
  'trace_id, span_id, parent_id, start_us, duration_us, service, pod, operation, kind, status';
/** How tools and people write that there is no parent, as keys. Zeros give the empty one. */
const NO_PARENT = `('', 'nan', 'null', 'none', 'nil', '<nil>', 'na', 'n/a', '<na>', 'undefined')`;

/** Added to the start of a span with a parent, so that any root counts as earlier. */
const AFTER_ALL_STARTS = 2n ** 62n;

const NAME_SERVICES = `
  UPDATE store.spans SET service = coalesce(${serviceSql('pod')}, 'unknown') WHERE service IS NULL`;

// As 64-bit hashes, a day's ids stay within the memory limit. A span's key is even, and its
// children name it by the odd number that follows.
const OWN_KEY = '(hash(trace_id, span_id) & ~1::UBIGINT)';
const PARENT_KEY = '(hash(trace_id, parent_id) | 1)';

/** The keys of repeated ids and of absent parents. One sort is quicker than a grouping and a join. */
const FIND_ODD_LINKS = `
  CREATE OR REPLACE TABLE odd_links AS
  SELECT DISTINCT key, key & 1 = 1 AS is_parent FROM (
    SELECT key, lag(key) OVER () AS previous FROM (
      SELECT ${OWN_KEY} AS key FROM store.spans
      UNION ALL SELECT ${PARENT_KEY} FROM store.spans WHERE parent_id IS NOT NULL
      ORDER BY key
    )
  ) WHERE if(key & 1 = 0, key = previous, previous | 1 IS DISTINCT FROM key)`;

/** Grouping whole rows would take most of the import's time, so only repeated ids are compared. */
const FIND_TWINS = `
  CREATE TABLE twins AS
  SELECT rowid AS row, place, ${WHOLE_ROW} FROM store.spans WHERE rowid IN (
    SELECT rowid FROM store.spans WHERE ${OWN_KEY} IN (SELECT key FROM odd_links WHERE NOT is_parent)
  )`;

const DELETE_REPEATS = `
  DELETE FROM store.spans WHERE rowid IN (
    SELECT row FROM twins QUALIFY row_number() OVER (PARTITION BY ${WHOLE_ROW} ORDER BY place, row) > 1
  )`;

const MARK_SHARED = `
  UPDATE store.spans SET is_shared = true WHERE rowid IN (
    SELECT row FROM twins WHERE kind IN ('client', 'server')
    QUALIFY count(DISTINCT kind) OVER (PARTITION BY trace_id, span_id) = 2
  );
  DROP TABLE twins`;

const FIND_ORPHANS = `
  CREATE OR REPLACE TABLE orphans AS
  SELECT rowid AS row FROM store.spans
  WHERE parent_id IS NOT NULL AND ${PARENT_KEY} IN (SELECT key FROM odd_links WHERE is_parent)`;

const ORPHANS = 'store.spans WHERE rowid IN (FROM orphans)';
const CLEAR_PARENTS = `
  UPDATE store.spans SET parent_id = NULL
  WHERE rowid IN (SELECT rowid FROM ${ORPHANS} AND ${idKeySql('parent_id')} IN ${NO_PARENT})`;

const isUniformSql = (ids: string): string => `(
  SELECT min(strlen(id)) = max(strlen(id)) AND bool_and(regexp_full_match(id, '[0-9a-f]*'))
  FROM (${ids})
)`;

/** Ids of one length in small hex digits have no other spellings, and that is quick to see. */
const ARE_IDS_UNIFORM = `
  SELECT ${isUniformSql('SELECT trace_id AS id FROM store.traces')} AND ${isUniformSql(
    `SELECT span_id AS id FROM store.spans
     UNION ALL SELECT parent_id FROM ${ORPHANS}`,
  )} AS "isUniform"`;

/** The parents that orphans name in another spelling, in their trace or in another spelling of it. */
const FIND_PARENTS = `
  CREATE TABLE found_parents AS
  WITH lost AS MATERIALIZED (
    SELECT rowid AS row, trace_id AS own_trace, ${idKeySql('trace_id')} AS trace_key,
      ${idKeySql('parent_id')} AS span_key
    FROM ${ORPHANS} AND parent_id IS NOT NULL
  ),
  candidates AS (
    SELECT trace_id, span_id, ${idKeySql('trace_id')} AS trace_key, ${idKeySql('span_id')} AS span_key
    FROM store.spans WHERE rowid IN (
      SELECT rowid FROM store.spans WHERE hash(${idKeySql('span_id')}) IN (SELECT hash(span_key) FROM lost)
    )
  )
  SELECT row, own_trace, trace_id AS found_trace, span_id AS found_span
  FROM lost JOIN candidates USING (trace_key, span_key)
  QUALIFY row_number() OVER (PARTITION BY row ORDER BY trace_id <> own_trace, trace_id, span_id) = 1`;

const RESPELL_PARENTS = `
  UPDATE store.spans SET parent_id = found_span FROM found_parents WHERE spans.rowid = row`;

const JOIN_TRACES = `
  UPDATE store.spans SET trace_id = joined FROM (
    SELECT spelling, min(spelling) OVER (PARTITION BY ${idKeySql('spelling')}) AS joined FROM (
      SELECT DISTINCT unnest([own_trace, found_trace]) AS spelling FROM found_parents
      WHERE own_trace <> found_trace
    )
  ) WHERE trace_id = spelling AND spelling <> joined`;

const TRACES = `
  DELETE FROM store.traces;
  INSERT INTO store.traces
  SELECT t.trace_id, t.start_us, t.duration_us, root.service, root.operation, spans, errors
  FROM (
    SELECT
      trace_id,
      min(start_us) AS start_us,
      max(start_us + duration_us) - min(start_us) AS duration_us,
      arg_min(rowid, start_us + if(parent_id IS NULL, 0, ${AFTER_ALL_STARTS})) AS root_row,
      count(*) AS spans,
      count(*) FILTER (is_error) AS errors
    FROM store.spans GROUP BY trace_id
  ) t
  JOIN store.spans root ON root.rowid = root_row
  ORDER BY t.start_us, t.trace_id`;

const uniformSchema = z.object({ isUniform: z.boolean() });
const countsSchema = z.object({ traces: z.int(), orphans: z.int() });

/** Of spans that share an id, deletes the repeats and marks the halves of a call. Counts the former. */
async function resolveTwins(staging: Staging): Promise<number> {
  const { database } = staging;
  const anyTwin = 'SELECT 1 FROM odd_links WHERE NOT is_parent LIMIT 1';
  if ((await database.all(anyTwin, [], z.unknown(), staging)).length === 0) return 0;
  const duplicates = await database.run(`${FIND_TWINS}; ${DELETE_REPEATS}`, staging);
  await database.run(MARK_SHARED, staging);
  return duplicates;
}

/** Finds the parents of spans that name theirs in another way, and tells whether any changed. */
async function mendLinks(staging: Staging): Promise<boolean> {
  const run = (sql: string): Promise<number> => staging.database.run(sql, staging);
  const cleared = await run(CLEAR_PARENTS);
  const { isUniform } = await staging.database.one(ARE_IDS_UNIFORM, [], uniformSchema, staging);
  if (isUniform) return cleared > 0;
  await run(FIND_PARENTS);
  const respelled = await run(RESPELL_PARENTS);
  if (respelled > 0) await run(JOIN_TRACES);
  return cleared + respelled > 0;
}

/** Clears `spans` of what is not kept, links them, fills `traces`, and counts them. */
export async function buildSpans(
  staging: Staging,
): Promise<z.infer<typeof countsSchema> & { duplicates: number }> {
  const run = (sql: string): Promise<number> => staging.database.run(sql, staging);
  const count = (): Promise<z.infer<typeof countsSchema>> =>
    staging.database.one(
      'SELECT (SELECT count(*) FROM store.traces) AS traces, count(*) AS orphans FROM orphans',
      [],
      countsSchema,
    );
  if (staging.counts.spans.read === 0) return { traces: 0, orphans: 0, duplicates: 0 };
  await run('DELETE FROM store.spans WHERE rejected');
  await staging.database.insert('store.resources', staging.resources.rows(), staging);
  await run(NAME_SERVICES);
  await run(FIND_ODD_LINKS);
  const duplicates = await resolveTwins(staging);
  await sideBySide(staging, [
    (own) => own.database.run(TRACES, own),
    (own) => own.database.run(FIND_ORPHANS, own),
  ]);
  if ((await count()).orphans > 0 && (await mendLinks(staging))) {
    await run(`${TRACES}; ${FIND_ODD_LINKS}; ${FIND_ORPHANS}`);
  }
  return { ...(await count()), duplicates };
}
