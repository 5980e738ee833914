import { open, rm, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { sqlText } from '../database';
import { MIB } from '../limits';
import { Cells } from '../readers/cells';
import type { TableReading } from '../readers/reader';
import type { SourceFile } from '../sources/files';
import { CsvFramer } from '../text/csvFramer';
import type { CsvLayout } from '../text/csvLayout';
import { toUtf8 } from '../text/decode';
import type { Staging, TableSignal } from './staging';

const BATCH_BYTES = 32 * MIB;
const LOADS_AT_ONCE = 2;

/** Loads the CSV files of one import into its staging tables, while the next rows are read. */
export class TableStager {
  /** By the query that reads them, so that many small files of one layout load in one go. */
  private readonly batches = new Map<string, Batch>();
  private readonly loads: Promise<void>[] = [];
  private batchCount = 0;

  constructor(private readonly staging: Staging) {}

  async add(file: SourceFile, { form, layout, isReference }: TableReading): Promise<void> {
    const { problems, unstaged, fileNames, referenceFiles } = this.staging;
    const fileNumber = fileNames.push(file.name) - 1;
    if (isReference) referenceFiles.add(fileNumber);
    const cells = new Cells(layout, form.numberColumns, form.isMetricColumn);
    const framer = new CsvFramer(file.name, layout, fileNumber, {
      onRejected: (line, problem) => {
        unstaged[form.signal] += cells.stagedPerRow;
        problems.add(file.name, line, problem);
      },
      onBadBytes: (line) => problems.add(file.name, line, 'bad-bytes'),
    });
    const shape = { signal: form.signal, layout, select: cells.query(form.select(cells)) };
    const key = JSON.stringify([form.signal, layout.delimiter, layout.header, shape.select]);
    const onGuess = (): void => problems.add(file.name, null, 'guessed-encoding');
    for await (const chunk of toUtf8(file.read(), { file: file.name, onGuess })) {
      await this.write(key, shape, framer.push(chunk));
    }
    await this.write(key, shape, framer.push(null));
  }

  async finish(): Promise<void> {
    for (const key of [...this.batches.keys()]) await this.load(key);
    await Promise.all(this.loads);
  }

  /** Waits until nothing uses the database or the folder any more. */
  async close(): Promise<void> {
    await Promise.allSettled([
      ...this.loads,
      ...[...this.batches.values()].map(({ handle }) => handle.close()),
    ]);
  }

  private async write(key: string, shape: Shape, records: Buffer): Promise<void> {
    if (records.length === 0) return;
    let batch = this.batches.get(key);
    if (!batch) {
      const path = join(this.staging.folder, `batch-${this.batchCount++}.csv`);
      batch = { ...shape, path, handle: await open(path, 'w'), bytes: 0 };
      this.batches.set(key, batch);
    }
    await batch.handle.writeFile(records);
    batch.bytes += records.length;
    if (batch.bytes >= BATCH_BYTES) await this.load(key);
  }

  private async load(key: string): Promise<void> {
    const batch = this.batches.get(key);
    if (!batch) return;
    await batch.handle.close();
    this.batches.delete(key);
    if (this.loads.length >= LOADS_AT_ONCE) await this.loads.shift();
    const load = this.staging.database
      .run(insertSql(batch), this.staging)
      .then(() => rm(batch.path));
    // A failure is raised when this load's turn comes.
    load.catch(() => undefined);
    this.loads.push(load);
  }
}

interface Shape {
  signal: TableSignal;
  layout: CsvLayout;
  select: string;
}

interface Batch extends Shape {
  path: string;
  handle: FileHandle;
  bytes: number;
}

function insertSql({ signal, layout, select, path, bytes }: Batch): string {
  const cells = layout.header.map((_, index) => `c${index}: 'VARCHAR'`).join(', ');
  // DuckDB reads a path as a pattern.
  const literalPath = path.replace(/[*?[]/g, '[$&]');
  const size = bytes + 1024;
  return `
    INSERT INTO staged_${signal} BY NAME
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
