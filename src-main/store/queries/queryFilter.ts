// A filter's query. It is apart from the rest because its parser takes a while to load.
import { parseQuery } from '@contract/query/parse';
import type { Query } from '@contract/query/terms';
import type { TimeRange } from '@contract/time';
import type { Condition } from '../query/compile';
import { attributesIn, logQuerySql, type Shortcuts } from '../query/logQuery';
import type { Store } from '../store';
import { sourcesOf } from './attributeSources';
import { knownFieldTable, MAX_TABLES_OF_QUERY } from './fieldTables';
import { boundsOf } from './logRange';

export async function shortcutsFor(
  store: Store,
  query: Query | null,
  range: TimeRange,
  tableOf: typeof knownFieldTable,
): Promise<Shortcuts> {
  const fields = attributesIn(query).slice(0, MAX_TABLES_OF_QUERY);
  const found = await Promise.all(fields.map(async (field) => tableOf(store, field, range)));
  const tables = new Map(fields.map((field, index) => [field, found[index]]));
  const bounds = await boundsOf(store, range);
  const sources = await Promise.all(
    fields
      .filter((field) => !tables.get(field))
      .map(async (field) => [field, await sourcesOf(store, field, bounds)] as const),
  );
  return { bounds, tables, sources: new Map(sources) };
}

/** The query's condition on the rows of the range. It makes no table, and uses those that there are. */
export const queryCondition = async (
  store: Store,
  query: string,
  range: TimeRange,
): Promise<Condition> =>
  logQuerySql(query, await shortcutsFor(store, parseQuery(query, 'logs'), range, knownFieldTable));
