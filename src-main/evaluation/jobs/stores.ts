import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DATASET_TYPES } from '@contract/evaluation/algorithms';
import type { ArchiveSummary, ImportOptions } from '@contract/telemetry/archive';
import { z } from 'zod';
import { buildStore, type BuiltStore } from '../../library/buildStore';
import { Database, sqlText } from '../../store/database';
import { migrateStore } from '../../store/migrations';
import { MIGRATABLE_VERSIONS, STORE_VERSION } from '../../store/schema';
import { readSource } from '../../library/source';
import { parquetIn } from './fullRows';
import { CALLS_FILE, treeIn } from './tree';

// A job is never cancelled from within: the lab ends its process.
const { signal } = new AbortController();

const storeIn = (data: string, version = STORE_VERSION): string =>
  join(data, `store-${version}.duckdb`);

/** Imports files into a store within `scratch`. */
export async function importStore(
  paths: string[],
  scratch: string,
  options?: ImportOptions,
): Promise<BuiltStore> {
  const folder = await mkdtemp(join(scratch, 'import-'));
  return buildStore(await readSource(paths), folder, { signal }, options);
}

/** Imports a tree's telemetry, from its full rows where it has them. Gives the store's path. */
export async function importTree(data: string, scratch: string): Promise<string> {
  const parts = DATASET_TYPES.map((type) =>
    existsSync(parquetIn(data, type)) ? parquetIn(data, type) : join(treeIn(data), type),
  );
  const paths = [...parts, join(treeIn(data), CALLS_FILE)].filter(existsSync);
  return (await importStore(paths, scratch)).path;
}

/** Makes an archive's own store that of its data set, without its labels. */
export async function adoptStore(
  path: string,
  summary: ArchiveSummary,
  data: string,
): Promise<void> {
  const blind = {
    ...summary,
    faults: [],
    problems: [],
    tables: [],
    assumptions: [],
    manifest: null,
  };
  const database = await Database.inMemory(`${path}.spill`);
  try {
    await database.run(`ATTACH ${sqlText(path)} AS store`);
    await database.all('UPDATE store.meta SET summary = ?', [JSON.stringify(blind)], z.unknown());
    await database.run('DETACH store');
  } finally {
    await database.close();
  }
  await rename(path, storeIn(data));
}

/** The store of a data set, which holds no labels: an earlier release's, migrated, or else the tree's. */
export async function ensureStore(data: string, scratch: string): Promise<string> {
  const path = storeIn(data);
  if (existsSync(path)) return path;
  const older = MIGRATABLE_VERSIONS.map((version) => storeIn(data, version)).findLast(existsSync);
  const migrated =
    older &&
    (await migrateStore(older, await mkdtemp(join(scratch, 'migration-')), signal).catch(
      () => null,
    ));
  await rename(migrated ?? (await importTree(data, scratch)), path);
  for (const other of await readdir(data)) {
    if (other.endsWith('.duckdb') && other !== basename(path))
      await rm(join(data, other), { force: true });
  }
  return path;
}
