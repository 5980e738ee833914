// The trace and span ids that a line states, as in `trace_id=4bf9…` or `"spanId":"00f0…"`.
import { sqlText } from '../../store/database';
import type { LogRow } from '../../store/model';

/** An id has a digit or is hexadecimal, which `null` and `none` are not. RE2 reads it too. */
const ID = String.raw`[_.-]?id"? ?[=:] ?["'[]?((?:[a-z][a-z-]{0,31})?\d[\da-z-]{0,63}|[a-f]{8,32})(?:[^\w-]|$)`;
const PARENT = 'parent[_.-]?';
const TRACE_ID = new RegExp(`trace${ID}`, 'i');
const SPAN_ID = new RegExp(`(?<!${PARENT})span${ID}`, 'i');

function statedId(pattern: RegExp, text: string): string | undefined {
  const id = pattern.exec(text)?.[1];
  // Loggers write zeros outside a trace.
  return id === undefined || /^0+$/.test(id) ? undefined : id;
}

/** Adds the ids that a row's text states. */
export function withIds(row: LogRow): LogRow {
  if (row.body === undefined) return row;
  row.traceId = statedId(TRACE_ID, row.body);
  if (row.traceId !== undefined) row.spanId = statedId(SPAN_ID, row.body);
  return row;
}

/** As `statedId`. Three whole matches take RE2 a fraction of the time that one group does. */
function statedIdSql(name: string, text: string): string {
  const pair = `regexp_extract(${text}, ${sqlText(name + ID)}, 0, 'i')`;
  const found = String.raw`regexp_extract(regexp_extract(${pair}, '[=:].*'), '[\w-]+')`;
  return `list_transform([${found}], lambda id: if(ltrim(id, '0') = '', NULL, id))[1]`;
}

/** SQL for the same ids. `share` names SQL that is worked out once per row. */
export function idsInTextSql(
  text: string,
  isNeeded: string,
  share: (sql: string) => string,
): Record<'traceId' | 'spanId', string> {
  // Most lines are spared the patterns.
  const mayState = `${isNeeded} AND (contains(${text}, 'race') OR contains(${text}, 'RACE'))`;
  const traceId = share(`CASE WHEN ${mayState} THEN ${statedIdSql('trace', text)} END`);
  // RE2 cannot look behind.
  const spanId = statedIdSql('span', `regexp_replace(${text}, '${PARENT}span', '', 'gi')`);
  return { traceId, spanId: `CASE WHEN ${traceId} IS NOT NULL THEN ${spanId} END` };
}
