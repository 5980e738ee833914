// Any field of the log rows, as a column or a facet.
import { ATTRIBUTE_PREFIX, ownField } from '@contract/query/fields';
import type { FieldFacet, LogFilter, LogRow } from '@contract/telemetry/logs';
import { z } from 'zod';
import { binder } from '../query/binder';
import { logValuesSql } from '../query/fieldValues';
import type { Store } from '../store';
import { fieldTable } from './fieldTables';
import { filterSql } from './logFilter';
import { extrasOf, type RowExtras } from './logRows';

const MAX_CELL_LENGTH = 200;
const MAX_FACET_VALUES = 10;
const MAX_FACET_VALUE_LENGTH = 1000;

function cellOf(row: LogRow & RowExtras, field: string): string | null {
  const own = ownField('logs', field);
  if (own === 'message') return row.text;
  if (own) return row[own === 'trace' || own === 'span' ? (`${own}Id` as const) : own];
  const path = field.toLowerCase();
  const [, value = null] =
    Object.entries(row.attributes).find(([name]) =>
      [name, ATTRIBUTE_PREFIX + name].some((spelling) => spelling.toLowerCase() === path),
    ) ?? [];
  return value === null ? null : String(value);
}

/** For each row, which are in the order of their positions, its value of each field. */
export async function cellsOf(
  store: Store,
  rows: LogRow[],
  fields: string[],
): Promise<(string | null)[][]> {
  if (fields.length === 0) return [];
  const extras = await extrasOf(
    store,
    rows.map(({ position }) => position),
  );
  return rows.map((row, index) =>
    fields.map((field) => {
      const cell = cellOf({ ...row, ...(extras[index] as RowExtras) }, field);
      return cell && cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH)}…` : cell;
    }),
  );
}

export async function fieldFacet(
  store: Store,
  { filter, field }: { filter: LogFilter; field: string },
): Promise<FieldFacet> {
  const { withHits, scope, pod, level, params } = await filterSql(store, filter);
  const table = ownField('logs', field) ? undefined : await fieldTable(store, field, filter.range);
  const values = binder('v');
  const found = await store.all(
    `${withHits},
     chosen AS NOT MATERIALIZED (FROM logs WHERE ${scope} AND ${pod} AND ${level})
     SELECT left(value, ${MAX_FACET_VALUE_LENGTH}) AS value, count, "distinct" FROM (
       SELECT value, count(*) AS count, count(*) OVER () AS "distinct"
       FROM (${logValuesSql('chosen', field, values.bind, table)}) WHERE value IS NOT NULL
       GROUP BY value
     ) ORDER BY count DESC, value LIMIT ${MAX_FACET_VALUES}`,
    { ...params, ...values.params },
    z.object({ value: z.string(), count: z.int(), distinct: z.int() }),
  );
  return {
    values: found.map(({ distinct, ...facet }) => facet),
    distinct: found[0]?.distinct ?? 0,
  };
}
