// Questions about one trace.
import { PACKED_MEMBERS, type PackedSpans } from '@contract/telemetry/packedSpans';
import { micros } from '@contract/time';
import type { Span, SpanDetail, UnservedCall } from '@contract/telemetry/traces';
import { z } from 'zod';
import { clipAttributes, readAttributes, readEvents } from '../attributes';
import { idKeySql, SPAN_TYPE } from '../spanLinks';
import type { QueryOptions, Store } from '../store';
import { findTrace } from './findTrace';
import { resolveResources } from './resources';
import { STARTS_IN_RANGE } from './traceRange';
import { findUnserved, UNSERVED } from './unservedCalls';

const MAX_VALUE_LENGTH = 100_000;

const microseconds = z.number().transform(micros);
/** What a span and a trace's summary both have. */
export const timedSchema = z.object({
  service: z.string(),
  operation: z.string(),
  id: z.string(),
  start: microseconds,
  duration: microseconds,
});
const spanSchema = timedSchema.extend({
  parent: z.string().nullable(),
  pod: z.string().nullable(),
  type: z.string().nullable(),
  status: z.int(),
  failed: z.boolean(),
  shared: z.boolean(),
});

const OF_TRACE = `FROM spans WHERE ${STARTS_IN_RANGE} AND trace_id = $id`;
const SPAN_ORDER = 'ORDER BY start_us, place, rowid';
const SPAN_MEMBERS: Record<keyof Span, string> = {
  id: 'span_id',
  parent: 'parent_id',
  service: 'service',
  pod: 'pod',
  operation: 'operation',
  type: SPAN_TYPE,
  start: 'start_us',
  duration: 'duration_us',
  status: 'status',
  failed: 'is_error',
  shared: 'is_shared IS NOT NULL',
};

export async function traceSpans(
  store: Store,
  id: string,
  options?: QueryOptions,
): Promise<Span[]> {
  const columns = Object.entries(SPAN_MEMBERS).map(([name, sql]) => `${sql} AS "${name}"`);
  const sql = `SELECT ${columns.join(', ')} ${OF_TRACE} ${SPAN_ORDER}`;
  return store.all(sql, await findTrace(store, id, options), spanSchema, options);
}

/** What `packSpans` makes of `traceSpans`, without an object for each span on the way. */
export async function packedSpans(
  store: Store,
  id: string,
  options?: QueryOptions,
): Promise<PackedSpans> {
  const row = `json_array(${PACKED_MEMBERS.map((name) => SPAN_MEMBERS[name]).join(', ')})`;
  const { packed } = await store.one(
    `SELECT '[' || string_agg(${row}, ',' ${SPAN_ORDER}) || ']' AS packed ${OF_TRACE}`,
    await findTrace(store, id, options),
    z.object({ packed: z.string() }),
    options,
  );
  return packed as PackedSpans;
}

/**
 * Of the spans with one id, or else with another spelling of it, long values are clipped. Without an
 * id it gives all, whole.
 */
export async function spanDetails(
  store: Store,
  { id, spanId }: { id: string; spanId: string | null },
  options?: QueryOptions,
): Promise<SpanDetail[]> {
  const json = z.string().nullable();
  const withId = `AND ${idKeySql('span_id')} = ${idKeySql('$spanId')}
    QUALIFY span_id = $spanId OR NOT bool_or(span_id = $spanId) OVER ()`;
  const rows = await store.all(
    `SELECT span_id AS id, start_us AS start, service, attributes, resource, events
     ${OF_TRACE} ${spanId === null ? '' : withId} ${SPAN_ORDER}`,
    { ...(await findTrace(store, id, options)), spanId },
    z.object({
      id: z.string(),
      start: microseconds,
      service: z.string(),
      attributes: json,
      resource: json,
      events: json,
    }),
    options,
  );
  const resources = rows.map(({ resource }) => resource);
  const jsonOf = await resolveResources(store, resources, options);
  const limit = spanId === null ? Infinity : MAX_VALUE_LENGTH;
  return rows.map(({ attributes, resource, events, ...span }) => ({
    ...span,
    attributes: clipAttributes(readAttributes(attributes), limit),
    resource: clipAttributes(readAttributes(jsonOf(resource)), limit),
    events: readEvents(events).map((event) => ({
      ...event,
      attributes: clipAttributes(event.attributes, limit),
    })),
  }));
}

export async function unservedCalls(
  store: Store,
  id: string,
  options?: QueryOptions,
): Promise<UnservedCall[]> {
  const trace = await findTrace(store, id, options);
  return store.all(
    `SELECT span_id AS "spanId", callee
     FROM (SELECT rowid AS row, span_id ${OF_TRACE}) JOIN (${UNSERVED}) USING (row) ORDER BY row`,
    { ...trace, unserved: await findUnserved(store, [trace], options) },
    z.object({ spanId: z.string(), callee: z.string().nullable() }),
    options,
  );
}
