// Reading an attribute means parsing the JSON of every log row in the range. A screen asks about one
// again and again, so its values are kept in a table while the store is open.
import type { TimeRange } from '@contract/time';
import { z } from 'zod';
import { mayHoldSql, valueRowsSql } from '../query/attributeSql';
import { binder } from '../query/binder';
import type { FieldTable } from '../query/logQuery';
import type { Store } from '../store';
import { sourcesOf } from './attributeSources';
import { nameKeptTable } from './keptTables';
import { boundsOf, inRangeSql } from './logRange';
import { readPostings, type Postings } from './postings';
import { storeCache } from './storeCache';

/** Twice what a query and the facets beside it can have in use. */
const TABLES_KEPT = 32;
export const MAX_TABLES_OF_QUERY = 8;
/** With more log rows, one table of ids could take gigabytes of disk. */
const MAX_ROWS = 10_000_000;
/** An attribute with more values is an id or the like. */
const MAX_SMALL_VALUES = 100_000;

interface Kept {
  field: string;
  range: TimeRange;
  table: Promise<FieldTable>;
}

/** The least recently used first. */
const keptByStore = new WeakMap<Store, Set<Kept>>();

async function makeTable(store: Store, field: string, range: TimeRange): Promise<FieldTable> {
  const table = { rows: await nameKeptTable(store), values: await nameKeptTable(store) };
  const bounds = await boundsOf(store, range);
  const { bind, params } = binder('f');
  const selects = (await sourcesOf(store, field, bounds)).map((source) => {
    const { key, has, text } = source;
    const rows = `${source.table} WHERE ${bounds[key]}
      AND CASE WHEN ${has} THEN ${mayHoldSql(text, field, [], bind)} END`;
    return `SELECT position, found FROM logs JOIN (${valueRowsSql(rows, source, field, bind)})
      USING (${key}) WHERE ${inRangeSql(store, range)}`;
  });
  await store.all(
    `CREATE TABLE ${table.rows} AS ${selects.join(' UNION ALL ')}`,
    params,
    z.unknown(),
  );
  try {
    // A line without a message is its own message, and so is in both sources.
    const count = selects.length > 1 ? 'count(DISTINCT position)' : 'count(*)';
    await store.run(`CREATE TABLE ${table.values} AS
      SELECT found, ${count} AS count FROM ${table.rows} GROUP BY found`);
    const { isSmall } = await store.one(
      `SELECT count(*) <= ${MAX_SMALL_VALUES} AND (SELECT count(*) FROM ${table.rows}) <= ${MAX_ROWS} AS "isSmall"
       FROM ${table.values}`,
      [],
      z.object({ isSmall: z.boolean() }),
    );
    return { ...table, range, isSmall };
  } catch (error) {
    await store.run(`DROP TABLE ${table.rows}; DROP TABLE IF EXISTS ${table.values}`);
    throw error;
  }
}

/** The table of an attribute that holds at least the rows of the range, if one has been asked for. */
export function knownFieldTable(
  store: Store,
  field: string,
  { start, end }: TimeRange,
): Promise<FieldTable> | undefined {
  const all = keptByStore.get(store) ?? new Set();
  const kept = all
    .values()
    .find(({ range, ...one }) => one.field === field && range.start <= start && range.end >= end);
  if (kept && all.delete(kept)) all.add(kept);
  return kept?.table;
}

/** The same, made now if need be. A very large store keeps none, nor does one being imported. */
export function fieldTable(
  store: Store,
  field: string,
  range: TimeRange,
): Promise<FieldTable> | undefined {
  const known = knownFieldTable(store, field, range);
  if (known || !store.isFinished || store.summary.logs.kept > MAX_ROWS) return known;
  const all = keptByStore.get(store) ?? new Set();
  const kept = { field, range, table: makeTable(store, field, range) };
  kept.table.catch(() => all.delete(kept));
  keptByStore.set(store, all.add(kept));
  for (const old of [...all].slice(0, -TABLES_KEPT)) {
    all.delete(old);
    // A table that cannot be dropped goes when the store closes.
    old.table
      .then(({ rows, values }) => store.run(`DROP TABLE ${rows}; DROP TABLE ${values}`))
      .catch(() => undefined);
  }
  return kept.table;
}

const recentPostings = storeCache<Postings<number>>(MAX_TABLES_OF_QUERY);

/** The rows of each value of a small table. A value's key is its `rowid` in `values`. */
export const fieldPostings = (
  store: Store,
  { rows, values }: FieldTable,
): Promise<Postings<number>> =>
  recentPostings(store, rows, () =>
    readPostings(
      store,
      `SELECT known.rowid::INTEGER, list(position) FROM ${rows} JOIN ${values} known USING (found) GROUP BY ALL`,
    ),
  );
