// The trace and span ids that a line states, as in `trace_id=4bf9…` or `"spanId":"00f0…"`.
import { sqlText } from '../../store/database';
import type { LogRow } from '../../store/model';

/** An id has a digit or is hexadecimal, which `null` and `none` are not. RE2 reads it too. */
const ID = String.raw`[_.-]?id"? ?[=:] ?["'[]?((?:[a-z][a-z-]{0,31})?\d[\da-z-]{0,63}|[a-f]{8,32})(?:[^\w-]|$)`;
const PARENT = 'parent[_.-]?';
const TRACE_ID = new RegExp(`(?<!${PARENT})trace${ID}`, 'i');
const SPAN_ID = new RegExp(`(?<!${PARENT})span${ID}`, 'i');
/** Spring's `INFO [app,trace,span]` and `INFO 1 --- [app] [thread] [trace-span]`. RE2 reads it too. */
const IN_HEADER = String.raw`^(?:\d{4}-\S+ (?:\d\S+ )?)? *[A-Z]{4,5} +(?:\d+ --- )?(?:\[[^\]]*\] ){0,3}?\[(?:[\w.-]*,)??([\da-f]{32}|[\da-f]{16})[,-]([\da-f]{16})[,\]]`;
const HEADER_IDS = new RegExp(IN_HEADER);
/** In each of Spring's headers, before the thread. Other lines are spared the pattern. */
const HEADER_MARK = '--- [';

/** Loggers write zeros outside a trace. */
const unlessZeros = (id: string | undefined): string | undefined =>
  id === undefined || /^0+$/.test(id) ? undefined : id;

function withNamedIds(row: LogRow): LogRow {
  if (row.body === undefined) return row;
  row.traceId = unlessZeros(TRACE_ID.exec(row.body)?.[1]);
  if (row.traceId !== undefined) row.spanId = unlessZeros(SPAN_ID.exec(row.body)?.[1]);
  return row;
}

/** Adds the ids that a row's text states. */
export function withIds(row: LogRow): LogRow {
  const header = row.body?.includes(HEADER_MARK) ? HEADER_IDS.exec(row.body) : null;
  if (!header || !unlessZeros(header[1])) return withNamedIds(row);
  [, row.traceId, row.spanId] = header;
  return row;
}

export type AddIds = typeof withIds;

/** For the lines of a file that starts so. Only one with Spring's headers pays for seeking them. */
export const idsAdderFor = (start: string): AddIds =>
  start.includes(HEADER_MARK) ? withIds : withNamedIds;

/** Three whole matches take RE2 a fraction of the time that one group does. */
function statedIdSql(name: string, text: string): string {
  // RE2 cannot look behind.
  const own = `regexp_replace(${text}, '${PARENT}${name}', '', 'gi')`;
  const pair = `regexp_extract(${own}, ${sqlText(name + ID)}, 0, 'i')`;
  const found = String.raw`regexp_extract(regexp_extract(${pair}, '[=:].*'), '[\w-]+')`;
  return `list_transform([${found}], lambda id: if(ltrim(id, '0') = '', NULL, id))[1]`;
}

/**
 * SQL for the same ids. `share` names SQL that is worked out once per row. Headers are read only if
 * the `sample` of texts has one of Spring's, so that other tables do not pay for the pattern.
 */
export function idsInTextSql(
  text: string,
  isNeeded: string,
  share: (sql: string) => string,
  sample: string[],
): Record<'traceId' | 'spanId', string> {
  // Most lines are spared the patterns.
  const mayState = `${isNeeded} AND (contains(${text}, 'race') OR contains(${text}, 'RACE'))`;
  const traceId = share(`CASE WHEN ${mayState} THEN ${statedIdSql('trace', text)} END`);
  const spanId = statedIdSql('span', text);
  const stated = { traceId, spanId: `CASE WHEN ${traceId} IS NOT NULL THEN ${spanId} END` };
  if (!sample.some((one) => one.includes(HEADER_MARK))) return stated;
  const header = share(
    `CASE WHEN ${isNeeded} AND contains(${text}, '${HEADER_MARK}')
      THEN regexp_extract(${text}, '${IN_HEADER}', ['traceId', 'spanId']) END`,
  );
  const either = (id: keyof typeof stated): string =>
    `if(ltrim(${header}.traceId, '0') <> '', ${header}.${id}, ${stated[id]})`;
  return { traceId: either('traceId'), spanId: either('spanId') };
}
