import type { Signal } from '../../store/model';
import type { BulkQuery, RowSink } from '../../store/rowSink';
import type { SourceFile } from '../files';
import type { Confidence, FileHead, Reading } from '../format';
import { toUtf8 } from '../text/decode';
import { Cells, type CellColumns } from './cells';
import { CsvFramer } from './framer';
import type { Columns, CsvLayout } from './layout';

/** One kind of table, and how its rows become staged rows. */
export interface TableForm extends CellColumns, Pick<BulkQuery, 'seriesOf'> {
  signal: Signal;
  columns: Columns;
  /**
   * SQL for each column of the signal's staging table. What is left out is NULL. The table's other
   * columns become the fields of a log row or the attributes of a span.
   */
  select(cells: Cells): Record<string, string>;
}

export interface Table {
  form: TableForm;
  layout: CsvLayout;
}

const REST_COLUMN = { logs: 'fields', spans: 'attributes', points: null };

function queryOf(
  { form, layout }: Table,
  { options }: Pick<FileHead, 'options'>,
): BulkQuery & { rowsPerRecord: number; columns: string[] } {
  const { signal, seriesOf } = form;
  const cells = new Cells(layout, form, options.dateOrder);
  const columns = form.select(cells);
  const [rest, restColumn] = [cells.rest(), REST_COLUMN[signal]];
  if (rest && restColumn) columns[restColumn] ??= rest;
  return {
    signal,
    csv: { delimiter: layout.delimiter, width: layout.header.length },
    columns: Object.keys(columns),
    select: cells.query(columns),
    rowsPerRecord: cells.stagedPerRow,
    hasAttributes: signal === 'logs' && ('fields' in columns || 'attributes' in columns),
    seriesOf,
  };
}

export async function readTable(
  table: Table,
  head: Pick<FileHead, 'options'>,
  into: RowSink,
  file: SourceFile,
  query = queryOf(table, head),
): Promise<void> {
  const writer = into.bulk(query);
  const framer = new CsvFramer(
    file.name,
    table.layout,
    {
      onRejected: (line, code) => into.reject(query.signal, { code, line }, query.rowsPerRecord),
      onBadBytes: (line) => into.report({ code: 'bad-bytes', line }),
    },
    writer.lines,
  );
  const onGuess = (): void => into.report({ code: 'guessed-encoding' });
  for await (const chunk of toUtf8(file.read({ overwrite: true }), { file: file.name, onGuess })) {
    await writer.write(framer.push(chunk));
  }
  await writer.write(framer.push(null));
  // A message that is cut off shows it. A number or an id does not.
  if (framer.isUnfinished && query.signal !== 'logs') {
    into.report({ code: 'no-line-end', line: writer.lines.lineOf(writer.lines.recordCount - 1) });
    writer.markAsUnfinished();
  }
}

export function tableReading(table: Table, head: FileHead, confidence: Confidence): Reading {
  const query = queryOf(table, head);
  return {
    confidence,
    signal: table.form.signal,
    columns: query.columns,
    read: (into, file) => readTable(table, head, into, file, query),
  };
}
