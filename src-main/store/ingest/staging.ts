import { sum } from '@contract/sum';
import type { ImportOptions } from '@contract/telemetry/archive';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Database, sqlText } from '../database';
import { MIB } from '../limits';
import type { Call, FaultLabel, Signal } from '../model';
import type { BulkQuery } from '../rowSink';
import { SCHEMA } from '../schema';
import {
  addedColumnsSql,
  dropEmptySql,
  findEmptyColumns,
  hasPlainLogs,
  hasPlainSpans,
  isStructured,
  type EmptyColumns,
} from './emptyColumns';
import type { StagedFile } from '../places';
import { SeriesRegistry } from './seriesRegistry';
import { SharedResources } from './sharedResources';
import type { SignalOrder } from './signalOrder';
import { sqlFunctions } from './sqlFunctions';

/** What a staged row has beside the columns of the store. */
export const STAGING_COLUMNS = {
  problem: 'VARCHAR',
  rejected: 'BOOLEAN USING COMPRESSION rle',
  time_lacks: 'TINYINT USING COMPRESSION rle',
};
const COMMON = Object.entries(STAGING_COLUMNS).map(([name, type]) => `${name} ${type}`);
const QUICK_TEXT = 'VARCHAR USING COMPRESSION uncompressed';
const QUICK_NUMBER = 'BIGINT USING COMPRESSION uncompressed';

/**
 * What formats fill, in any order and with duplicates. `problem` is NULL, or a problem's code,
 * column and value with a space between them. `stamp` stands in for `log_id` in telling a repeated
 * row, where a source has no ids. A point's `metric` and `owner` are read by its `scheme`.
 *
 * Spans need no sorting, so they are staged in the store's own table, which `buildSpans` tidies.
 * There `start_us` is given as `time_us`.
 */
const stagingSchema = (empty: EmptyColumns): string => `
  CREATE TABLE staged.log_rows (
    place ${QUICK_NUMBER}, ${COMMON.join()}, time_us ${QUICK_NUMBER}, log_id ${QUICK_TEXT},
    service VARCHAR, pod VARCHAR, node VARCHAR, namespace VARCHAR, level_word VARCHAR,
    message ${hasPlainLogs(empty) ? 'VARCHAR' : QUICK_TEXT},
    trace_id ${QUICK_TEXT}, span_id ${QUICK_TEXT}, stamp VARCHAR, has_attributes BOOLEAN
  );
  ${dropEmptySql(empty)}
  CREATE VIEW staged.logs AS SELECT *, ${addedColumnsSql(empty, 'staged.log_rows')} FROM staged.log_rows;
  ${COMMON.map((column) => `ALTER TABLE store.spans ADD ${column};`).join(' ')}
  CREATE VIEW staged.spans AS SELECT *, rowid, start_us AS time_us FROM store.spans;
  CREATE TABLE staged.points (
    place ${QUICK_NUMBER}, ${COMMON.join()}, time_us ${QUICK_NUMBER}, scheme INTEGER, metric VARCHAR, owner VARCHAR,
    value DOUBLE, is_derived BOOLEAN DEFAULT false
  );
`;

/** The table and time column in which each signal is staged. */
export const STAGED = {
  logs: { table: 'staged.log_rows', time: 'time_us' },
  spans: { table: 'store.spans', time: 'start_us' },
  points: { table: 'staged.points', time: 'time_us' },
} as const;
export const SIGNALS = Object.keys(STAGED) as Signal[];

const SETTINGS = {
  // Statements run side by side, each on one thread. With more, a statement that cannot be split
  // keeps a second core busy waiting for it.
  threads: '1',
  async_threads: '0',
  memory_limit: '850MB',
  // Rows are compressed while they are still in the processor's cache.
  write_buffer_row_group_count: '1',
  // The one checkpoint comes at the end. A store that did not get there is thrown away.
  checkpoint_threshold: '1TB',
  // It would merge the batches' last row groups, and so write most of a table a second time.
  max_vacuum_tasks: '0',
};

/**
 * For spans with attributes, of which DuckDB's usual row group would fill 100 MB. The last groups
 * are compressed twice, on one core, when all else is done.
 */
const SHORT_ROW_GROUPS = ', ROW_GROUP_SIZE 32768';

/** The rest of the memory limit is for the batches and the sorts. */
const MAX_STAGED_IN_MEMORY = 512 * MIB;
/** About this much of a structured line is its message, origin and ids. */
const LIFTED_SHARE = 0.5;
/** A cell of a wide table is staged with the names of its metric and owner. */
const POINT_GROWTH = 30;

const MAIN_SHARE = 0.7;
const ORDERED_SHARE = 0.1;
/** Each needs its share of the memory limit. */
const MAX_CORES = 2;
export const allCores = (): number => Math.min(MAX_CORES, availableParallelism());

/** Signals that are worked on side by side leave a core idle only where one is most of the work. */
export const coresFor = ({ order }: Staging, size: number, total: number): number =>
  size > (order ? ORDERED_SHARE : MAIN_SHARE) * total ? allCores() : 1;

/** An import under way. The store being written is attached to `database` as `store`. */
export interface Staging {
  database: Database;
  folder: string;
  signal: AbortSignal;
  options: ImportOptions;
  /** Files are known by their number in this list. */
  files: StagedFile[];
  emptyColumns: EmptyColumns;
  /** Where someone waits for the signals one by one. Otherwise they are imported side by side. */
  order?: SignalOrder;
  /** The rows that the formats found, and those of them that were too broken to be staged. */
  counts: Record<Signal, { read: number; unstaged: number }>;
  series: SeriesRegistry;
  resources: SharedResources;
  /** A point's `scheme` is its place in this list. */
  schemes: NonNullable<BulkQuery['seriesOf']>[];
  /** The places of records whose file ends within their last value. */
  unfinished: number[];
  calls: Call[];
  labels: (FaultLabel & { file: number })[];
}

export type StagingTarget = Pick<Staging, 'folder' | 'signal' | 'options' | 'files' | 'order'> & {
  /** Where the store is written. Null keeps it all in memory. */
  path: string | null;
};

/** Spans, and the fields of structured logs, go straight into the store. */
function stagedBytesOf(file: StagedFile): number {
  const { bytes = Infinity, signal, mixesSignals } = file;
  if (signal === 'spans' && !mixesSignals) return 0;
  if (signal === 'points') return bytes * POINT_GROWTH;
  return isStructured(file) ? bytes * LIFTED_SHARE : bytes;
}

const fitInMemory = (files: StagedFile[]): boolean =>
  sum(files.map(stagedBytesOf)) <= MAX_STAGED_IN_MEMORY;

/**
 * Opens a database with an empty store and empty staging tables. Those that do not fit in memory are
 * a file too: compressed there, they cost far less than when DuckDB has to spill them.
 */
export async function openStaging({ path, ...target }: StagingTarget): Promise<Staging> {
  const database = await Database.inMemory(join(target.folder, 'spill'), SETTINGS);
  const staged = path && !fitInMemory(target.files) ? join(target.folder, 'staged.duckdb') : null;
  const emptyColumns = findEmptyColumns(target.files);
  const rowGroups = hasPlainSpans(emptyColumns) ? '' : SHORT_ROW_GROUPS;
  try {
    await database.register(sqlFunctions());
    await database.run(`
      PRAGMA disable_checkpoint_on_shutdown;
      ATTACH ${sqlText(path ?? ':memory:')} AS store (RECOVERY_MODE no_wal_writes${rowGroups});
      ATTACH ${sqlText(staged ?? ':memory:')} AS staged (RECOVERY_MODE no_wal_writes);
      USE store; ${SCHEMA} USE memory; ${stagingSchema(emptyColumns)}
    `);
  } catch (error) {
    await database.close();
    throw error;
  }
  const none = (): Staging['counts']['logs'] => ({ read: 0, unstaged: 0 });
  return {
    ...target,
    database,
    emptyColumns,
    counts: { logs: none(), spans: none(), points: none() },
    series: new SeriesRegistry(),
    resources: new SharedResources(),
    schemes: [],
    unfinished: [],
    calls: [],
    labels: [],
  };
}
