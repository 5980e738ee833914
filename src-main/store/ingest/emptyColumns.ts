// An empty column takes over half as long to write as a full one. So a table is written without the
// optional columns that the files cannot fill, and a view puts them back.
import type { Signal } from '../model';
import { originOfPath } from '../origin';
import type { StagedFile } from '../places';

const text = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(' ').map((name) => [name, 'VARCHAR']));

/** With their types, by table. */
const OPTIONAL_COLUMNS = {
  'staged.log_rows': {
    ...text('log_id service node namespace level_word trace_id span_id stamp'),
    has_attributes: 'BOOLEAN',
  },
  'store.logs': { ...text('log_id node namespace trace_id span_id'), place: 'BIGINT' },
  'store.log_attributes': text('attributes'),
  'store.spans': text('node namespace attributes resource events'),
};
type Table = keyof typeof OPTIONAL_COLUMNS;
const TABLES = Object.keys(OPTIONAL_COLUMNS) as Table[];

export type EmptyColumns = Record<Table, string[]>;

/** What a log row's fields and attributes fill. */
const FROM_FIELDS = 'service node namespace level_word trace_id span_id has_attributes place'.split(
  ' ',
);

export const isStructured = ({ columns = [] }: StagedFile): boolean =>
  columns.includes('fields') || columns.includes('attributes');

function mayFill(file: StagedFile, table: Table, column: string): boolean {
  const own: Signal = table === 'store.spans' ? 'spans' : 'logs';
  const { signal = own, columns, mixesSignals } = file;
  if (signal !== own && !mixesSignals) return false;
  if (!columns || columns.includes(column)) return true;
  if (own === 'spans') return false;
  if (isStructured(file) && FROM_FIELDS.includes(column)) return true;
  return column === 'namespace' && Boolean(originOfPath(file.name).namespace);
}

export function findEmptyColumns(files: StagedFile[]): EmptyColumns {
  const emptyIn = (table: Table): string[] =>
    Object.keys(OPTIONAL_COLUMNS[table]).filter(
      (column) => !files.some((file) => mayFill(file, table, column)),
    );
  return Object.fromEntries(TABLES.map((table) => [table, emptyIn(table)])) as EmptyColumns;
}

/** The optional columns that a table keeps. */
export const filledColumns = (empty: EmptyColumns, table: Table): string[] =>
  Object.keys(OPTIONAL_COLUMNS[table]).filter((name) => !empty[table].includes(name));

export const hasPlainLogs = (empty: EmptyColumns): boolean =>
  empty['staged.log_rows'].includes('has_attributes');
export const hasPlainSpans = (empty: EmptyColumns): boolean =>
  empty['store.spans'].includes('attributes');

export const dropEmptySql = (empty: EmptyColumns): string =>
  TABLES.flatMap((table) => empty[table].map((name) => `ALTER TABLE ${table} DROP ${name};`)).join(
    '',
  );

/** The columns that a view adds to the table's own. */
export function addedColumnsSql(empty: EmptyColumns, table: Table): string {
  const types: Record<string, string> = OPTIONAL_COLUMNS[table];
  return [...empty[table].map((name) => `NULL::${types[name]} AS ${name}`), 'rowid'].join(', ');
}

/** Gives a finished store the columns that its queries expect. */
export const restoreColumnsSql = (empty: EmptyColumns): string =>
  (['logs', 'log_attributes', 'spans'] as const)
    .filter((name) => empty[`store.${name}`].length > 0)
    .map(
      (name) => `
        ALTER TABLE store.${name} RENAME TO plain_${name};
        CREATE VIEW store.${name} AS
        SELECT *, ${addedColumnsSql(empty, `store.${name}`)} FROM plain_${name};`,
    )
    .join('');
