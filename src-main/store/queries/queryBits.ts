// A screen's query as a bit for each row. Combining sets is far quicker than joining their rows.
import { parseQuery } from '@contract/query/parse';
import { foldQuery } from '../query/compile';
import type { Store } from '../store';
import { combineBits } from './bitSets';
import { fieldTable } from './fieldTables';
import { shortcutsFor } from './queryFilter';
import { termBits, type Scope } from './termBits';

/** Sets are read one after another, so that a query of many terms holds only a few at once. */
type ReadSet = () => Promise<Uint8Array>;

const combining =
  (operation: 'and' | 'or') =>
  (parts: ReadSet[]): ReadSet =>
    parts.reduce(
      (readFirst, readNext) => async () =>
        combineBits(await readFirst(), operation, await readNext()),
    );

/**
 * Those of the rows `among` that the query finds. The bit of a row outside the range means nothing.
 * Further questions will follow, so this makes the tables of the query's attributes.
 */
export async function queryBits(
  store: Store,
  text: string,
  scope: Scope,
  among: Uint8Array,
): Promise<Uint8Array> {
  const query = parseQuery(text, 'logs');
  if (!query) return among;
  const shortcuts = await shortcutsFor(store, query, scope.range, fieldTable);
  const readFound = foldQuery<ReadSet>(query, {
    term: (field, tests) => () => termBits(store, { field, tests }, scope, shortcuts),
    not: (read) => async () => combineBits(await read(), 'not'),
    and: combining('and'),
    or: combining('or'),
  });
  return combineBits(await readFound(), 'and', among);
}
