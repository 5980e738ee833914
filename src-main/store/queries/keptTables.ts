import type { Store } from '../store';
import { storeCache } from './storeCache';

const attached = storeCache<unknown>(1);
let tablesNamed = 0;

/** A new name for a table that lasts while the store is open. DuckDB moves it to disk if need be. */
export async function nameKeptTable(store: Store): Promise<string> {
  await attached(store, '', () =>
    store.run(`ATTACH IF NOT EXISTS ':memory:' AS kept (READ_WRITE)`),
  );
  return `kept.table_${++tablesNamed}`;
}
