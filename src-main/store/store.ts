import { Failure } from '@contract/failure';
import type { ArchiveSummary } from '@contract/telemetry/archive';
import type { DuckDBInstance } from '@duckdb/node-api';
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { JITLESS } from '../storage/formats';
import { Database, openInstance } from './database';
import { STORE_VERSION } from './schema';

export type { QueryOptions, SqlParams, SqlValue } from './database';

const metaSchema = z.object({
  version: z.literal(STORE_VERSION),
  source_key: z.string(),
  summary: z.string(),
});

// The first stores of this version have each span's resource in its row, and lack the table.
const NO_RESOURCES = 'CREATE TEMP TABLE resources (resource_id INTEGER, attributes VARCHAR)';

/** Leaves the cores to the answer that is on its way to the screen. */
const BACKGROUND_DELAY_MS = 300;

/** DuckDB's three headers. */
const HEADER_BYTES = 3 * 4096;

/** DuckDB notices that a file is cut short only when a query needs its end. */
async function requireAllBlocks(database: Database, bytes: number): Promise<void> {
  const { block_size, used_blocks } = await database.one(
    'SELECT block_size, used_blocks FROM pragma_database_size()',
    [],
    z.object({ block_size: z.int(), used_blocks: z.int() }),
  );
  const blocks = (bytes - HEADER_BYTES) / block_size;
  if (!Number.isInteger(blocks) || blocks < used_blocks) throw new Failure('archive-store-damaged');
}

/** Listing the tables would take ten times as long, at every start of a command. */
export async function hasTable(database: Database, table: string): Promise<boolean> {
  try {
    await database.run(`FROM ${table} LIMIT 0`);
    return true;
  } catch (error) {
    if (error instanceof Error && error.message.includes('Catalog Error')) return false;
    throw error;
  }
}

/** An imported archive, read-only. Query the tables of schema.ts with `all`, `one` and `stream`. */
export class Store extends Database {
  /** False during an import, which needs the cores and the memory that keeping answers would take. */
  readonly isFinished: boolean = true;

  protected constructor(
    instance: DuckDBInstance,
    /** Tells whether the source is still the one that was imported. */
    readonly sourceKey: string,
    readonly summary: ArchiveSummary,
    /** Where this is false, a connection of another database must do without the table. */
    readonly hasResources: boolean,
  ) {
    super(instance, hasResources ? '' : NO_RESOURCES);
  }

  /** Starts work that only makes later queries quicker, so its failure is ignored. Closing ends it. */
  inBackground(work: () => Promise<unknown>): void {
    if (!this.isFinished) return;
    setTimeout(() => void work().catch(() => undefined), BACKGROUND_DELAY_MS).unref();
  }

  /** Throws unless `path` is a whole store of this version. */
  static async open(path: string, spillFolder: string): Promise<Store> {
    // First, since DuckDB takes 40 ms to find that a file is missing.
    const { size } = await stat(path);
    const settings = { access_mode: 'READ_ONLY', enable_external_access: 'false' };
    const opening = openInstance(path, spillFolder, settings);
    // These schemas load while DuckDB starts on another thread.
    const schemas = import('./summary');
    const instance = await opening;
    const database = new Database(instance);
    try {
      const [meta, hasResources] = await Promise.all([
        requireAllBlocks(database, size).then(() => database.one('FROM meta', [], metaSchema)),
        hasTable(database, 'resources'),
      ]);
      const summary = (await schemas).summarySchema.parse(JSON.parse(meta.summary), JITLESS);
      return new Store(instance, meta.source_key, summary, hasResources);
    } catch (error) {
      await database.close();
      throw error;
    }
  }
}
