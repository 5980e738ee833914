// A field's values row by row, for completion and facets.
import { ownField, type OwnField } from '@contract/query/fields';
import { mayHoldSql, textOfJsonSql, valuesSql } from './attributeSql';
import type { Bind } from './binder';
import { LOG_ATTRIBUTES, type FieldTable } from './logQuery';
import { SPAN_ATTRIBUTES, withResourcesSql } from './spanQuery';

const OWN_VALUES: Partial<Record<OwnField, string>> = {
  trace: 'trace_id',
  span: 'span_id',
  status: `unnest([if(is_error, 'error', 'ok'), nullif(status, 0)::VARCHAR])`,
  error: 'is_error::VARCHAR',
  // No two rows need share these.
  duration: 'NULL::VARCHAR',
  message: 'NULL::VARCHAR',
};
const ownValueSql = (field: OwnField): string => OWN_VALUES[field] ?? field;

const scalarsSql = (
  source: { text: string; documents: string },
  field: string,
  bind: Bind,
): string =>
  `unnest(CASE WHEN ${mayHoldSql(source.text, field, [], bind)} THEN list_distinct(list_transform(
    list_filter(${valuesSql(source.documents, field, bind)}, lambda found: NOT prefix(found, '{')),
    lambda found: ${textOfJsonSql('found')})) END)`;

/**
 * Selects `value` once for each row that has it. `rows` is a table with the columns of `logs`. An
 * attribute's `table` spares parsing them.
 */
export function logValuesSql(rows: string, field: string, bind: Bind, table?: FieldTable): string {
  const own = ownField('logs', field);
  if (own) return `SELECT ${ownValueSql(own)} AS value FROM ${rows}`;
  if (!table) {
    const found = LOG_ATTRIBUTES.map(
      (source) => `SELECT position, value FROM ${rows} JOIN (
        SELECT ${source.key}, ${scalarsSql(source, field, bind)} AS value
        FROM ${source.table} SEMI JOIN ${rows} USING (${source.key}) WHERE ${source.has}
      ) USING (${source.key})`,
    );
    return `SELECT value FROM (${found.join(' UNION ')})`;
  }
  return `SELECT value FROM (
    SELECT DISTINCT position, value FROM ${table.rows} SEMI JOIN ${rows} USING (position) JOIN (
      SELECT found, ${textOfJsonSql('found')} AS value FROM ${table.values} WHERE NOT prefix(found, '{')
    ) USING (found)
  )`;
}

/** Selects each `value` of an attribute's whole table, with its `count`. */
export const tableValueCountsSql = ({ values }: FieldTable): string =>
  `SELECT ${textOfJsonSql('found')} AS value, sum(count) AS count FROM ${values}
   WHERE NOT prefix(found, '{') GROUP BY ALL`;

/** As `logValuesSql`, for a table with the columns of `spans`. */
export function spanValuesSql(rows: string, field: string, bind: Bind): string {
  const own = ownField('spans', field);
  if (own) return `SELECT ${ownValueSql(own)} AS value FROM ${rows}`;
  return `SELECT ${scalarsSql(SPAN_ATTRIBUTES, field, bind)} AS value FROM ${withResourcesSql(rows)}`;
}
