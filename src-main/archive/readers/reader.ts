import type { FaultRow } from '@contract/faults';
import type { Problems } from '../import/problems';
import type { TableSignal } from '../import/staging';
import type { SourceFile } from '../sources/files';
import type { Columns, CsvLayout } from '../text/csvLayout';
import type { Cells } from './cells';

/** One kind of CSV file, and how its rows become staged rows. */
export interface TableForm {
  signal: TableSignal;
  columns: Columns;
  /** The columns from which the file's decimal mark is told. */
  numberColumns: readonly string[];
  /** SQL for each column of the signal's staging table. What is left out is NULL. */
  select(cells: Cells): Record<string, string>;
}

export type Reading =
  { form: TableForm; layout: CsvLayout } | { readFaults(problems: Problems): FaultRow[] };

/** A dataset format. All formats fill the same store; import/recognise.ts lists them. */
export interface Reader {
  format: string;
  /** Tells how to read a file that starts with `head`, or null when it is not of this format. */
  recognise(file: SourceFile, head: string): Promise<Reading | null>;
  /** A SELECT from `keys(kpi_name, cmdb_id)` that gives the columns of `series` but its id. */
  seriesSql: string;
}
