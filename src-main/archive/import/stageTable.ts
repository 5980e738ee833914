import { open, rm, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { sqlText, type RunSql } from '../database';
import { MIB } from '../limits';
import { Cells } from '../readers/cells';
import { CsvFramer } from '../text/csvFramer';
import type { CsvLayout } from '../text/csvLayout';
import { toUtf8 } from '../text/decode';
import { stagingSql, type Staging, type TableFile, type TableSignal } from './staging';

const BATCH_BYTES = 64 * MIB;
/** DuckDB wants buffers that hold the longest row, and is quickest with small ones. */
const LEAST_BUFFER_BYTES = 2 * MIB;

/** Loads a signal's CSV files into its staging table, in order, while the next rows are read. */
export function stageTables(staging: Staging, signal: TableSignal): Promise<void> {
  return staging.database.session(async (run) => {
    const stager = new TableStager(staging, signal, run);
    // In one transaction, DuckDB writes each block once, when it is full.
    await run('BEGIN');
    try {
      for (const [fileNumber, table] of staging.files.entries()) {
        if (table.form.signal === signal) await stager.add(table, fileNumber);
      }
      await stager.finish();
    } finally {
      await stager.close();
    }
    await run('COMMIT');
  }, staging);
}

class TableStager {
  /** By the query that reads them, so that many small files of one layout load in one go. */
  private readonly batches = new Map<string, Batch>();
  private loading: Promise<void> = Promise.resolve();
  private batchCount = 0;

  constructor(
    private readonly staging: Staging,
    private readonly signal: TableSignal,
    private readonly run: RunSql,
  ) {}

  async add({ file, form, layout }: TableFile, fileNumber: number): Promise<void> {
    const { problems } = this.staging;
    const cells = new Cells(layout, form.numberColumns, form.isMetricColumn);
    const framer = new CsvFramer(file.name, layout, fileNumber, {
      onRejected: (line, problem) => {
        this.staging.unstaged += cells.stagedPerRow;
        problems.add(file.name, line, problem);
      },
      onBadBytes: (line) => problems.add(file.name, line, 'bad-bytes'),
    });
    const shape = { layout, select: cells.query(form.select(cells)) };
    const key = JSON.stringify([layout.delimiter, layout.header, shape.select]);
    const onGuess = (): void => problems.add(file.name, null, 'guessed-encoding');
    const chunks = file.read({ overwrite: true });
    for await (const chunk of toUtf8(chunks, { file: file.name, onGuess })) {
      await this.write(key, shape, framer.push(chunk));
    }
    await this.write(key, shape, framer.push(null));
  }

  async finish(): Promise<void> {
    for (const key of [...this.batches.keys()]) await this.load(key);
    await this.loading;
  }

  /** Waits until nothing uses the database or the folder any more. */
  async close(): Promise<void> {
    await Promise.allSettled([
      this.loading,
      ...[...this.batches.values()].map(({ handle }) => handle.close()),
    ]);
  }

  private async write(key: string, shape: Shape, records: Buffer): Promise<void> {
    if (records.length === 0) return;
    let batch = this.batches.get(key);
    if (!batch) {
      const path = join(this.staging.folder, `${this.signal}-${this.batchCount++}.csv`);
      batch = { ...shape, path, handle: await open(path, 'w'), bytes: 0, longestWrite: 0 };
      this.batches.set(key, batch);
    }
    await batch.handle.writeFile(records);
    batch.bytes += records.length;
    batch.longestWrite = Math.max(batch.longestWrite, records.length);
    if (batch.bytes >= BATCH_BYTES) await this.load(key);
  }

  private async load(key: string): Promise<void> {
    const batch = this.batches.get(key);
    if (!batch) return;
    await batch.handle.close();
    this.batches.delete(key);
    await this.loading;
    this.loading = this.run(stagingSql(this.signal, selectSql(batch))).then(() => rm(batch.path));
    // A failure is raised when the next load's turn comes.
    this.loading.catch(() => undefined);
  }
}

interface Shape {
  layout: CsvLayout;
  select: string;
}

interface Batch extends Shape {
  path: string;
  handle: FileHandle;
  bytes: number;
  /** No row is longer than this. */
  longestWrite: number;
}

function selectSql({ layout, select, path, longestWrite }: Batch): string {
  const cells = layout.header.map((_, index) => `c${index}: 'VARCHAR'`).join(', ');
  // DuckDB reads a path as a pattern.
  const literalPath = path.replace(/[*?[]/g, '[$&]');
  const size = Math.max(longestWrite + 1024, LEAST_BUFFER_BYTES);
  return `
    WITH cells AS (
      FROM read_csv(
        ${sqlText(literalPath)}, columns = {file: 'INTEGER', line: 'BIGINT', ${cells}},
        delim = ${sqlText(layout.delimiter)}, quote = '"', escape = '"', new_line = '\\n',
        header = false, auto_detect = false, hive_partitioning = false, parallel = false,
        max_line_size = ${size}, buffer_size = ${size}
      )
    )
    ${select}`;
}
