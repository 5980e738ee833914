// From a trace's id to the time in which its spans start.
import { Failure } from '@contract/failure';
import { z } from 'zod';
import { idKeySql } from '../spanLinks';
import type { QueryOptions, Store } from '../store';
import { nameKeptTable } from './keptTables';
import { storeCache } from './storeCache';

/** Fewer ids are read within a millisecond or two. */
const MIN_TRACES_INDEXED = 200_000;
const TIMES = 'start_us AS "from", start_us + duration_us AS "to"';

const placeSchema = z.object({ id: z.string(), from: z.number(), to: z.number() });

const indexings = storeCache<unknown>(1);
const readyIndexes = new WeakMap<Store, string>();

/** Keeps the ids as numbers, which are far less to search through. No look-up waits for this. */
export async function indexTraces(store: Store, minTraces = MIN_TRACES_INDEXED): Promise<void> {
  if (store.summary.spans.traces < minTraces) return;
  await indexings(store, '', async () => {
    const table = await nameKeptTable(store);
    await store.run(`CREATE TABLE ${table} AS SELECT hash(trace_id) AS key, ${TIMES} FROM traces`);
    readyIndexes.set(store, table);
  });
}

/** Where to look for a trace's spans. An id in another spelling counts where none is exact. */
export async function findTrace(
  store: Store,
  id: string,
  options?: QueryOptions,
): Promise<z.infer<typeof placeSchema>> {
  const index = readyIndexes.get(store);
  const where = (matches: string): string =>
    `SELECT trace_id AS id, ${TIMES} FROM traces WHERE ${matches}`;
  for (const sql of [
    index
      ? `SELECT $1::VARCHAR AS id, "from", "to" FROM ${index} WHERE key = hash($1::VARCHAR)`
      : where('trace_id = $1'),
    `${where(`${idKeySql('trace_id')} = ${idKeySql('$1')}`)} ORDER BY trace_id`,
  ]) {
    const [found] = await store.all(sql, [id], placeSchema, options);
    if (found) return found;
  }
  throw new Failure('trace-not-found', { id });
}
