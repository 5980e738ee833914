// A filter's query. It is apart from the rest because its parser takes a while to load.
import { parseQuery } from '@contract/query/parse';
import type { TimeRange } from '@contract/time';
import type { Condition } from '../query/compile';
import { attributesIn, logQueryBitsSql, logQuerySql, type Shortcuts } from '../query/logQuery';
import type { SqlParams, Store } from '../store';
import { fieldTable, knownFieldTable, MAX_TABLES_OF_QUERY } from './fieldTables';
import { boundsOf, inRangeSql, rangeParams } from './logRange';

async function shortcutsFor(
  store: Store,
  query: string,
  range: TimeRange,
  tableOf: typeof knownFieldTable,
): Promise<Shortcuts> {
  const fields = attributesIn(parseQuery(query, 'logs')).slice(0, MAX_TABLES_OF_QUERY);
  const tables = await Promise.all(fields.map(async (field) => tableOf(store, field, range)));
  return {
    bounds: await boundsOf(store, range),
    tables: new Map(fields.map((field, index) => [field, tables[index]])),
  };
}

/** The query's condition on the rows of the range. It makes no table, and uses those that there are. */
export const queryCondition = async (
  store: Store,
  query: string,
  range: TimeRange,
): Promise<Condition> =>
  logQuerySql(query, await shortcutsFor(store, query, range, knownFieldTable));

/** For a screen, where further questions will follow: it makes the tables of the attributes. */
export async function queryBitsSql(
  store: Store,
  query: string,
  range: TimeRange,
): Promise<{ sql: string; params: SqlParams }> {
  const among = { scope: inRangeSql(store, range), rows: store.summary.logs.kept };
  const shortcuts = await shortcutsFor(store, query, range, fieldTable);
  const { sql, params } = logQueryBitsSql(query, among, shortcuts);
  return { sql, params: { ...params, ...rangeParams(range) } };
}
