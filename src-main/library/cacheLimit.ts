import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { CatalogEntry } from './catalogEntry';
import { STORE_VERSION } from '../store/schema';

export interface CachedStore {
  id: string;
  path: string;
  bytes: number;
  /** Undefined for a store whose entry is gone. */
  entry: CatalogEntry | undefined;
}

/**
 * Offers stores to `evict`, least recently opened first, until the rest fit the limit. It tells
 * whether the store was removed. Stores of newer releases are theirs to look after.
 */
export async function trimStores(
  folder: string,
  entries: CatalogEntry[],
  limitBytes: number,
  evict: (store: CachedStore) => Promise<boolean>,
): Promise<void> {
  const stores: CachedStore[] = [];
  for (const name of await readdir(folder)) {
    const [, id, version] = /^(\w+)\.v(\d+)\.duckdb$/.exec(name) ?? [];
    if (!id || Number(version) > STORE_VERSION) continue;
    const path = join(folder, name);
    const bytes = (await stat(path).catch(() => null))?.size ?? 0;
    stores.push({ id, path, bytes, entry: entries.find((entry) => entry.id === id) });
  }
  const openedAt = ({ entry }: CachedStore): number => entry?.openedAt ?? 0;
  let total = stores.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const store of stores.sort((a, b) => openedAt(a) - openedAt(b))) {
    if (total <= limitBytes) return;
    if (await evict(store)) total -= store.bytes;
  }
}
