import { micros, type TimeRange } from '@contract/time';
import type { ServiceEdge } from '@contract/telemetry/topology';
import { z } from 'zod';
import { sqlText } from '../database';
import { LINK, PARENT_LINK, PARENT_LINK_ID } from '../spanLinks';
import type { Store } from '../store';
import { slicedSql, spanSlices, type SliceOptions, type SpanSlice } from './spanSlices';
import { microsOf, startsInSql } from './traceRange';
import { findUnserved, unservedSql } from './unservedCalls';

const rowSchema = z.object({
  caller: z.string(),
  operation: z.string(),
  /** Null for outgoing calls that no span answered. */
  callee: z.string().nullable(),
  calls: z.int(),
  errors: z.int(),
  unserved: z.int(),
  micros: z.number(),
});
type Row = z.infer<typeof rowSchema>;

/** Whom an outgoing span says it calls, in either shape of attributes. */
const PEER_SERVICE = String.raw`"peer\.service"(?:\s*,\s*"value"\s*:\s*\{\s*"stringValue")?\s*:\s*"([^"\\]+)"`;

// A call is an outgoing span, or a span whose parent is in another service. The two ends of one
// call make one row, timed by the caller.
// Not every source says which spans are outgoing, so a span that holds nothing but one call is too.
const callsSql = (inRange: string, { own, near }: SpanSlice): string => `
  WITH answers AS (
    SELECT ${PARENT_LINK} AS link, service, duration_us, is_error FROM spans
    WHERE ${inRange} AND ${near} AND ${PARENT_LINK_ID} IS NOT NULL AND kind IS DISTINCT FROM 'client'
  ),
  with_one_child AS (
    SELECT ${PARENT_LINK} AS link FROM spans WHERE ${inRange} AND ${near} AND ${PARENT_LINK} IN (
      SELECT ${LINK} FROM spans WHERE ${own} AND coalesce(kind, '') NOT IN ('client', 'server')
    ) GROUP BY ALL HAVING count(*) = 1
  ),
  askers AS (
    SELECT ${LINK} AS link, service, operation, duration_us, is_error,
      unserved.row IS NOT NULL AS is_unserved, kind IS NOT DISTINCT FROM 'client' OR is_unserved AS is_outgoing,
      CASE WHEN is_outgoing THEN coalesce(
        unserved.callee, nullif(regexp_extract(attributes, '${PEER_SERVICE}', 1), '')
      ) END AS peer
    FROM spans LEFT JOIN unserved ON unserved.row = spans.rowid WHERE ${own}
  ),
  calls AS (
    SELECT asker.*, answer.service AS answerer, answer.duration_us AS answer_us, answer.is_error AS is_refused,
      is_outgoing OR link IN (FROM with_one_child) AS is_timed_by_caller
    FROM askers asker LEFT JOIN answers answer USING (link)
    WHERE is_outgoing OR answer.service <> asker.service
  )
  SELECT
    service AS caller,
    if(is_outgoing, operation, '') AS operation,
    coalesce(answerer, peer) AS callee,
    count(*) AS calls,
    count(*) FILTER (is_refused OR (is_timed_by_caller AND is_error)) AS errors,
    count(*) FILTER (is_unserved AND NOT is_error) AS unserved,
    sum(if(is_timed_by_caller, duration_us, answer_us)) AS micros
  FROM calls
  GROUP BY ALL`;

const TOTALS = `
  SELECT caller, operation, callee, sum(COLUMNS('calls|errors|unserved|micros'))::DOUBLE FROM parts
  GROUP BY ALL ORDER BY calls, callee`;

/** `/hipstershop.EmailService/Send` gives `emailservice`, and `redis-cart/GET` gives `redis-cart`. */
function serviceNamedBy(operation: string, known: Set<string>): string | undefined {
  const grpcService = /^\/?(?:\w+\.)+(\w+Service)\/\w+$/.exec(operation)?.[1];
  const [, name = '', command] = /^([a-z][a-z\d-]*)\/(?:([A-Z]+)$)?/.exec(operation) ?? [];
  return grpcService?.toLowerCase() ?? (command || known.has(name) ? name : undefined);
}

export async function spanEdges(
  store: Pick<Store, 'all'>,
  range: TimeRange,
  known: Set<string>,
  options?: SliceOptions,
): Promise<Pick<ServiceEdge, 'caller' | 'callee' | 'spans' | 'unserved'>[]> {
  const bounds = microsOf(range);
  const steps = {
    unserved: unservedSql(sqlText(await findUnserved(store, [bounds], options))),
    parts: (slice: SpanSlice) => callsSql(startsInSql(bounds), slice),
  };
  const sql = slicedSql(await spanSlices(store, bounds, options), steps, TOTALS);
  const rows = await store.all(sql, [], rowSchema, options);
  // An unanswered call went to whoever usually answers its operation, or else to whom it names.
  const operationKey = ({ caller, operation }: Row): string => JSON.stringify([caller, operation]);
  const usualCallees = new Map(
    rows.filter(({ callee }) => callee !== null).map((row) => [operationKey(row), row.callee]),
  );

  const totals = new Map<string, Omit<Row, 'operation'> & { callee: string }>();
  for (const row of rows) {
    const callee =
      row.callee ?? usualCallees.get(operationKey(row)) ?? serviceNamedBy(row.operation, known);
    if (callee === undefined) continue;
    const key = JSON.stringify([row.caller, callee]);
    const total = totals.get(key) ?? {
      caller: row.caller,
      callee,
      calls: 0,
      errors: 0,
      unserved: 0,
      micros: 0,
    };
    total.calls += row.calls;
    total.errors += row.errors;
    total.unserved += row.unserved;
    total.micros += row.micros;
    totals.set(key, total);
  }
  return [...totals.values()].map(({ caller, callee, calls, errors, unserved, ...total }) => ({
    caller,
    callee,
    spans: { calls, errors, latency: micros(total.micros / calls) },
    ...(unserved > 0 && { unserved }),
  }));
}
