// A field's values row by row, for completion and facets.
import { ownField, type OwnField } from '@contract/query/fields';
import { mayHoldSql, textOfJsonSql, valuesSql } from './attributeSql';
import type { Bind } from './binder';
import type { FieldTable } from './logQuery';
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

/** Selects `value` once for each row that has it. `rows` is a table with the columns of `logs`. */
export function logValuesSql(rows: string, field: OwnField | FieldTable): string {
  if (typeof field === 'string') return `SELECT ${ownValueSql(field)} AS value FROM ${rows}`;
  return `SELECT value FROM (
    SELECT DISTINCT position, value FROM ${field.rows} SEMI JOIN ${rows} USING (position) JOIN (
      SELECT found, ${textOfJsonSql('found')} AS value FROM ${field.values} WHERE NOT prefix(found, '{')
    ) USING (found)
  )`;
}

/** The same for a table with the columns of `spans`. */
export function spanValuesSql(rows: string, field: string, bind: Bind): string {
  const own = ownField('spans', field);
  if (own) return `SELECT ${ownValueSql(own)} AS value FROM ${rows}`;
  return `SELECT ${scalarsSql(SPAN_ATTRIBUTES, field, bind)} AS value FROM ${withResourcesSql(rows)}`;
}
