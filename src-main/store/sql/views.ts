// An archive as users query and export it. docs/reference/sql.md promises these views and columns, whatever
// becomes of the store's tables.
import { DuckDBScalarFunction, VARCHAR } from '@duckdb/node-api';
import { LRUCache } from 'lru-cache';
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { readAttributes, readEvents } from '../attributes';
import { Database, sqlText, wellFormed } from '../database';
import type { MicroRange } from '../queries/traceRange';
import { withGainsSql } from '../rates';
import type { Store } from '../store';

const CACHED_CHARACTERS = 2 ** 22;

/** A function of two texts. Resources, above all, repeat. */
function jsonFunction(name: string, read: (a: string, b: string) => object): DuckDBScalarFunction {
  const known = new LRUCache<string, string>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (json, key) => json.length + key.length,
  });
  return DuckDBScalarFunction.create({
    name,
    parameterTypes: [VARCHAR, VARCHAR],
    returnType: VARCHAR,
    mainFunction(_, input, output) {
      const [firsts, seconds] = [input.getColumnVector(0), input.getColumnVector(1)];
      for (let row = 0; row < input.rowCount; row++) {
        const [a, b] = [String(firsts.getItem(row)), String(seconds.getItem(row))];
        const key = `${a}\0${b}`;
        const json = known.get(key) ?? JSON.stringify(read(a, b), wellFormed);
        known.set(key, json);
        output.setItem(row, json);
      }
      output.flush();
    },
  });
}

/** SQL for attributes under the dotted names that the screens show. Flat ones need no work. */
const flatSql = (own: string, other = 'NULL::VARCHAR'): string => {
  const only = `coalesce(${own}, ${other})`;
  return `(CASE
    WHEN ${only} IS NULL THEN NULL
    WHEN (${own} IS NULL OR ${other} IS NULL) AND regexp_matches(${only}, '^\\{[^{\\[]*$') AND json_valid(${only})
      THEN nullif(${only}, '{}')
    ELSE nullif(flat_attributes(coalesce(${own}, '{}'), coalesce(${other}, '{}')), '{}')
  END)::JSON`;
};

const NO_RESOURCES = '(SELECT 0 AS resource_id, NULL::VARCHAR AS attributes WHERE false)';

const timeSql = (micros: string): string => `make_timestamptz(${micros})`;

const SERIES_COLUMNS = `name, labels::JSON AS labels, service, pod, node, namespace, type, unit,
  series_id, full_name, owner`;

/** Filtering a view by its `time` would read the whole table. */
const withinSql = (
  table: string,
  column: string,
  microsPerUnit: number,
  range?: MicroRange,
): string =>
  range
    ? `(FROM store.${table} WHERE ${column}
        BETWEEN ${Math.ceil(range.from / microsPerUnit)} AND ${Math.floor(range.to / microsPerUnit)})`
    : `store.${table}`;

const viewsSql = ({ summary: { simulated }, hasResources }: Store, range?: MicroRange): string => `
  CREATE VIEW logs AS
  SELECT ${timeSql('time_ms * 1000')} AS time, service, pod, node, namespace, level, text AS message,
    trace_id, span_id, log_id, ${flatSql('fields', 'stored.attributes')} AS attributes, raw, position,
    ${simulated} AS simulated
  FROM ${withinSql('logs', 'time_ms', 1000, range)} JOIN store.messages USING (message_id)
  LEFT JOIN store.log_attributes stored USING (place);

  CREATE VIEW spans AS
  SELECT ${timeSql('start_us')} AS time, service, pod, node, namespace, operation, kind, duration_us,
    status, is_error AS failed, trace_id, span_id, parent_id,
    ${flatSql('span.attributes')} AS attributes, ${flatSql('coalesce(shared.attributes, span.resource)')} AS resource,
    (CASE WHEN span.events IS NOT NULL THEN nullif(flat_events(span.events, ''), '[]') END)::JSON AS events,
    ${simulated} AS simulated
  FROM ${withinSql('spans', 'start_us', 1, range)} span
  LEFT JOIN ${hasResources ? 'store.resources' : NO_RESOURCES} shared ON span.resource = resource_id::VARCHAR;

  CREATE VIEW metrics AS
  SELECT ${timeSql('time_ms * 1000')} AS time, value, ${SERIES_COLUMNS}, ${simulated} AS simulated
  FROM ${withinSql('points', 'time_ms', 1000, range)} JOIN store.series USING (series_id);

  CREATE VIEW rates AS
  SELECT ${timeSql('time_ms * 1000')} AS time, rate AS per_second, gain AS increase, ${SERIES_COLUMNS},
    ${simulated} AS simulated
  FROM (${withGainsSql('(FROM store.points SEMI JOIN (FROM store.series WHERE is_counter) USING (series_id))')})
  JOIN store.series USING (series_id) WHERE gain IS NOT NULL`;

/**
 * Lends `work` a database of its own, which holds the views and can only read the store. A range
 * narrows all views but `rates`.
 */
export async function withViews<T>(
  store: Store,
  work: (database: Database) => Promise<T>,
  range?: MicroRange,
): Promise<T> {
  const { path, spill } = await store.one(
    `SELECT path, current_setting('temp_directory') AS spill
     FROM duckdb_databases() WHERE database_name = current_database()`,
    [],
    z.object({ path: z.string(), spill: z.string() }),
  );
  const database = await Database.inMemory(`${spill}-${randomUUID()}`);
  try {
    await database.register([
      jsonFunction('flat_attributes', readAttributes),
      jsonFunction('flat_events', readEvents),
    ]);
    await database.run(`
      SET GLOBAL TimeZone = 'UTC';
      ATTACH ${sqlText(path)} AS store (READ_ONLY);
      ${viewsSql(store, range)}`);
    return await work(database);
  } finally {
    await database.close();
  }
}
