// An empty column takes half as long to write as a full one. So where the files can fill none of a
// signal's optional columns, its table is written without them, and a view puts them back.
import type { Signal } from '../model';
import { originOfPath } from '../origin';
import type { StagedFile } from './places';

const text = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(' ').map((name) => [name, 'VARCHAR']));

/** With their types, by table. */
const OPTIONAL_COLUMNS = {
  'staged.log_rows': {
    ...text('service node namespace level_word trace_id span_id stamp'),
    has_attributes: 'BOOLEAN',
  },
  'store.logs': { ...text('node namespace trace_id span_id'), place: 'BIGINT' },
  'store.spans': text('node namespace attributes resource events'),
};
type Table = keyof typeof OPTIONAL_COLUMNS;

const NOT_PLAIN = {
  logs: [...Object.keys(OPTIONAL_COLUMNS['staged.log_rows']), 'fields', 'attributes'],
  spans: Object.keys(OPTIONAL_COLUMNS['store.spans']),
};

/** The tables that need none of their optional columns for these files. */
export function findPlainTables(files: StagedFile[]): Set<Table> {
  const isPlain = (own: Signal & keyof typeof NOT_PLAIN): boolean =>
    files.every(
      ({ signal = own, columns, mixesSignals }) =>
        (signal !== own && !mixesSignals) ||
        columns?.every((name) => !NOT_PLAIN[own].includes(name)),
    );
  const arePlainLogs = isPlain('logs') && !files.some(({ name }) => originOfPath(name).namespace);
  return new Set<Table>([
    ...(arePlainLogs ? (['staged.log_rows', 'store.logs'] as const) : []),
    ...(isPlain('spans') ? (['store.spans'] as const) : []),
  ]);
}

export const isAllPlain = (files: StagedFile[]): boolean =>
  findPlainTables(files).size === Object.keys(OPTIONAL_COLUMNS).length;

export const dropOptionalSql = (table: Table): string =>
  Object.keys(OPTIONAL_COLUMNS[table])
    .map((name) => `ALTER TABLE ${table} DROP ${name};`)
    .join(' ');

export const emptyColumnsSql = (table: Table): string =>
  Object.entries(OPTIONAL_COLUMNS[table])
    .map(([name, type]) => `NULL::${type} AS ${name}`)
    .join(', ');

/** Gives a finished store the columns that its queries expect. */
export function restoreColumnsSql(plain: Set<Table>): string {
  return (['logs', 'spans'] as const)
    .filter((signal) => plain.has(`store.${signal}`))
    .map(
      (signal) => `
        ALTER TABLE store.${signal} RENAME TO plain_${signal};
        CREATE VIEW store.${signal} AS
        SELECT *, ${emptyColumnsSql(`store.${signal}`)}, rowid FROM plain_${signal};`,
    )
    .join('');
}
