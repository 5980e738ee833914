import { stateLackingSql, stillLacking, WATCHED_CHARACTERS } from '../batchCharacters';
import { sqlPath, sqlText, type RunSql } from '../database';
import { MIB } from '../limits';
import type { BulkQuery } from '../rowSink';
import { BatchFiles, type BatchFile } from './batchFiles';
import { withPlacesSql, type Stretch } from '../places';
import { STAGED, type Staging } from './staging';
import { stageStructuredLogs, type Lines } from './structuredLogs';

const BATCH_BYTES = { min: 16 * MIB, max: 64 * MIB };
/** DuckDB works on so many records at once, and holds JSON ones many times over. */
const VECTOR = { count: 2048, maxBytes: 16 * MIB };
/** Each file adds two numbers to the batch's query. */
const MAX_FILES_IN_BATCH = 4096;
/** Each holds a file open. */
const MAX_OPEN_BATCHES = 32;
/** DuckDB wants buffers that hold the longest row, and is quickest with small ones. */
const MIN_BUFFER_BYTES = 2 * MIB;

export interface Records {
  text: Buffer;
  /** That of the first. */
  place: number;
  count: number;
}

interface Batch {
  query: BulkQuery;
  file: BatchFile;
  /** No row is longer than this. */
  longestWrite: number;
  count: number;
  stretches: Stretch[];
  lacking: typeof WATCHED_CHARACTERS;
  /** The latest records, up to a vector of them. */
  latest: { count: number; bytes: number };
}

interface Loader {
  run: RunSql;
  loading: Promise<void>;
  wroteSpans?: boolean;
}

interface Lane {
  name: string;
  connections: number;
  /** About how much text will come, if that is known. */
  bytes?: number;
}

/** As many batches for each connection, so that none is left to load the last one alone. */
function batchBytesOf({ connections, bytes = 0 }: Lane): number {
  if (connections === 1 || bytes === 0) return BATCH_BYTES.max;
  const rounds = Math.ceil(bytes / (connections * BATCH_BYTES.max));
  return Math.max(bytes / (connections * rounds), BATCH_BYTES.min);
}

/** Lends `work` a stager with so many connections, and commits what it has staged. */
export function withStager(
  staging: Staging,
  lane: Lane,
  work: (stager: Stager) => Promise<void>,
): Promise<void> {
  // In one transaction, DuckDB writes each block once, when it is full.
  return staging.database.transactions(lane.connections, staging, async (runs) => {
    const stager = new Stager(
      staging,
      new BatchFiles(staging.folder, lane.name),
      batchBytesOf(lane),
      runs,
    );
    try {
      await work(stager);
      await stager.finish();
    } finally {
      await stager.close();
    }
  });
}

/** Gathers records into files, which DuckDB loads while the next ones are read. */
export class Stager {
  /** By the query that reads them, so that many small files of one layout load in one go. */
  private readonly batches = new Map<string, Batch>();
  /** The one that has waited longest comes first. */
  private readonly loaders: Loader[];

  constructor(
    private readonly staging: Staging,
    private readonly batchFiles: BatchFiles,
    private readonly batchBytes: number,
    runs: RunSql[],
  ) {
    this.loaders = runs.map((run) => ({ run, loading: Promise.resolve() }));
  }

  /** Gives the function that takes the query's records. Call one at a time. */
  writerFor(query: BulkQuery): (records: Records) => Promise<void> {
    const { schemes } = this.staging;
    const { seriesOf } = query;
    if (seriesOf && !schemes.includes(seriesOf)) schemes.push(seriesOf);
    const select = seriesOf
      ? `SELECT *, ${schemes.indexOf(seriesOf)} AS scheme FROM (${query.select})`
      : query.select;
    const whole = { ...query, select };
    const key = JSON.stringify(whole);
    return (records) => this.write(key, whole, records);
  }

  async finish(): Promise<void> {
    for (const key of [...this.batches.keys()]) await this.load(key);
    for (const { loading } of this.loaders) await loading;
  }

  /** Waits until nothing uses the database or the folder any more. */
  async close(): Promise<void> {
    await Promise.allSettled([
      ...this.loaders.map(({ loading }) => loading),
      ...[...this.batches.values()].map(({ file }) => file.abandon()),
    ]);
  }

  private async write(key: string, query: BulkQuery, records: Records): Promise<void> {
    const { text, place, count } = records;
    if (count === 0) return;
    let batch = this.batches.get(key);
    if (!batch) {
      const [oldest = ''] = this.batches.keys();
      if (this.batches.size >= MAX_OPEN_BATCHES) await this.load(oldest);
      batch = {
        query,
        file: await this.batchFiles.take(),
        longestWrite: 0,
        count: 0,
        stretches: [],
        lacking: query.csv ? WATCHED_CHARACTERS : [],
        latest: { count: 0, bytes: 0 },
      };
      this.batches.set(key, batch);
    }
    await batch.file.write(text);
    const { stretches, count: start } = batch;
    const last = stretches.at(-1);
    if (!last || last.place - last.start !== place - start) stretches.push({ start, place });
    batch.count += count;
    batch.lacking = stillLacking(batch.lacking, text);
    batch.longestWrite = Math.max(batch.longestWrite, text.length);
    const before = batch.latest.count < VECTOR.count ? batch.latest : { count: 0, bytes: 0 };
    batch.latest = { count: before.count + count, bytes: before.bytes + text.length };
    const isFull = batch.file.bytes >= this.batchBytes || batch.latest.bytes >= VECTOR.maxBytes;
    if (isFull || stretches.length >= MAX_FILES_IN_BATCH) await this.load(key);
  }

  private async load(key: string): Promise<void> {
    const batch = this.batches.get(key);
    const [loader] = this.loaders;
    if (!batch || !loader) return;
    await batch.file.finish();
    this.batches.delete(key);
    await loader.loading;
    this.loaders.push(...this.loaders.splice(0, 1));
    loader.loading = this.insert(batch, loader);
    // A failure is raised when the next load's turn comes.
    loader.loading.catch(() => undefined);
  }

  private async insert(batch: Batch, loader: Loader): Promise<void> {
    const { run } = loader;
    const { signal, rowsPerRecord, hasAttributes } = batch.query;
    const rows = selectSql(batch);
    // A transaction writes to one file only, and spans go to another than the rest.
    if (loader.wroteSpans === (signal !== 'spans')) await run('COMMIT; BEGIN');
    loader.wroteSpans = signal === 'spans';
    const { table, time } = STAGED[signal];
    const sql = `INSERT INTO ${table} BY NAME SELECT * RENAME (time_us AS ${time}) FROM (${rows})`;
    const staged = hasAttributes
      ? await stageStructuredLogs(this.staging, rows, bareLinesOf(batch))
      : (await run(stateLackingSql(batch.lacking) + sql)).rowsChanged;
    this.staging.counts[signal].read +=
      rowsPerRecord === null ? staged : rowsPerRecord * batch.count;
    this.batchFiles.giveBack(batch.file);
  }
}

function bareLinesOf({ query, stretches: [only, ...others], count }: Batch): Lines | undefined {
  return query.hasBareFields && only && others.length === 0
    ? { first: only.place, count }
    : undefined;
}

function selectSql({
  query: { csv, select },
  file,
  longestWrite,
  stretches,
  count,
}: Batch): string {
  const cells = Array.from({ length: csv?.width ?? 1 }, (_, index) => `c${index}: 'VARCHAR'`);
  const quote = csv ? `'"'` : `''`;
  const size = Math.max(longestWrite + 1024, MIN_BUFFER_BYTES);
  const records = `read_csv(
    ${sqlPath(file.path)}, columns = {${cells.join(', ')}},
    delim = ${sqlText(csv?.delimiter ?? '\x01')}, quote = ${quote}, escape = ${quote},
    new_line = '\\n', header = false, auto_detect = false, hive_partitioning = false,
    parallel = false, max_line_size = ${size}, buffer_size = ${size}
  )`;
  return `WITH cells AS (${withPlacesSql(records, stretches, count)}) FROM (${select})`;
}
