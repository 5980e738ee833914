import type { Differences, SpanSelection } from '@contract/telemetry/differences';
import { PERCENTILES, type RequestFilter } from '@contract/telemetry/services';
import type { TraceFilter } from '@contract/telemetry/traces';
import { z } from 'zod';
import { readAttributes } from '../../attributes';
import { routesSql } from '../../routes';
import type { QueryOptions, SqlParams, SqlValue, Store } from '../../store';
import { resolveResources } from '../resources';
import { filteredRequests } from '../services/fromSpans';
import { matchingTraces, MAY_BE_OF_RANGE } from '../traceFilter';
import { microsOf, STARTS_IN_RANGE } from '../traceRange';
import { addFields, restatesDuration, restatesFailure } from './fields';
import type { Fields } from './rank';
import { compareSamples } from './sample';

const REQUESTS_READ = 2000;
const TRACES_READ = 300;
const SPANS_READ_OF_TRACE = 300;

const text = z.string().nullable();
const spanSchema = z.object({
  trace: z.string(),
  name: z.string(),
  service: text,
  operation: text,
  pod: text,
  node: text,
  namespace: text,
  status: text,
  attributes: text,
  resource: text,
});
type ReadSpan = z.infer<typeof spanSchema>;

/** `rows` is SQL for their rowids. `scope` is the condition on the spans from which routes are learnt. */
async function readSpans(
  store: Store,
  { scope, rows, params }: { scope: string; rows: string; params: SqlParams },
  options?: QueryOptions,
): Promise<ReadSpan[]> {
  const spans = await store.all(
    `SELECT trace_id AS trace, operation AS name, service, route AS operation, pod, node, namespace,
      nullif(status, 0)::VARCHAR AS status, attributes, resource
    FROM (FROM spans WHERE ${scope} AND rowid IN (${rows}))
    JOIN (${routesSql(scope)}) USING (service, operation)`,
    params,
    spanSchema,
    options,
  );
  const stored = spans.map(({ resource }) => resource);
  const jsonOf = await resolveResources(store, stored, options);
  return spans.map((span) => ({ ...span, resource: jsonOf(span.resource) }));
}

function addSpan(fields: Fields, span: ReadSpan, { kind }: SpanSelection): Fields {
  const { trace, name, attributes, resource, ...columns } = span;
  const restates = kind === 'failed' ? restatesFailure : restatesDuration;
  return addFields(fields, 'spans', columns, readAttributes(attributes, resource), restates);
}

/** Whether a request or a trace is selected, by its `start_us` and `duration_us`. */
function durationSql(selection: Exclude<SpanSelection, { kind: 'failed' }>): {
  sql: string;
  params: Record<string, SqlValue>;
} {
  if (selection.kind === 'slow') {
    return {
      sql: `duration_us > quantile_disc(duration_us, ${PERCENTILES.p95}) OVER ()`,
      params: {},
    };
  }
  const { from, to } = microsOf(selection.range);
  return {
    sql: `start_us BETWEEN $regionFrom AND $regionTo AND duration_us BETWEEN $shortest AND $longest`,
    params: {
      regionFrom: from,
      regionTo: to,
      shortest: selection.minMicros,
      longest: selection.maxMicros ?? Number.MAX_SAFE_INTEGER,
    },
  };
}

export async function requestDifferences(
  store: Store,
  { filter, selection }: { filter: RequestFilter; selection: SpanSelection },
  options?: QueryOptions,
): Promise<Differences> {
  const { sql, params } = await filteredRequests(store, filter, options);
  const test =
    selection.kind === 'failed' ? { sql: 'is_error', params: {} } : durationSql(selection);
  const scope = `${STARTS_IN_RANGE} AND service = $service`;
  return compareSamples(
    store,
    {
      sql: `SELECT row AS id, ${test.sql} AS is_selected FROM (${sql})`,
      params: { ...params, ...test.params },
      idSchema: z.int(),
      sampleSize: REQUESTS_READ,
      read: async (ids) => {
        const rows = 'SELECT unnest($ids)';
        const spans = await readSpans(store, { scope, rows, params: { ...params, ids } }, options);
        return spans.map((span) => addSpan(new Map(), span, selection));
      },
    },
    options,
  );
}

async function selectTraces(
  store: Store,
  filter: TraceFilter,
  selection: SpanSelection,
  options?: QueryOptions,
): Promise<{ sql: string; params: Record<string, SqlValue | undefined> }> {
  if (selection.kind !== 'failed') {
    // A search for long traces has left out those to compare them with.
    const among =
      selection.kind === 'slow' ? { ...filter, minMicros: null, maxMicros: null } : filter;
    const { rows, params } = await matchingTraces(store, among, options);
    const test = durationSql(selection);
    return {
      sql: `SELECT trace_id AS id, ${test.sql} AS is_selected ${rows}`,
      params: { ...params, ...test.params },
    };
  }
  const all = await matchingTraces(store, { ...filter, errorsOnly: false }, options);
  const failed = await matchingTraces(store, { ...filter, errorsOnly: true }, options);
  return {
    sql: `SELECT trace_id AS id, bool_or(failed) AS is_selected FROM (
      SELECT trace_id, false AS failed ${all.rows} UNION ALL SELECT trace_id, true ${failed.rows}
    ) GROUP BY id`,
    params: { ...all.params, ...failed.params },
  };
}

/** A trace has a value when any of its spans does, so the cause may lie in another service. */
export async function traceDifferences(
  store: Store,
  { filter, selection }: { filter: TraceFilter; selection: SpanSelection },
  options?: QueryOptions,
): Promise<Differences> {
  const rows = `SELECT rowid FROM spans WHERE ${MAY_BE_OF_RANGE} AND trace_id IN (SELECT unnest($ids))
    QUALIFY row_number() OVER (PARTITION BY trace_id ORDER BY hash(span_id)) <= ${SPANS_READ_OF_TRACE + 1}`;
  const isOfFilter = ({ service, operation, name }: ReadSpan): boolean =>
    (filter.service ?? service) === service &&
    (filter.operation === null || [operation, name].includes(filter.operation));
  const ofFilter: Fields = new Map();
  const sizes: number[] = [];

  const traces = await selectTraces(store, filter, selection, options);
  const read = async (ids: string[]): Promise<Fields[]> => {
    const params = { ...traces.params, ids };
    const spans = await readSpans(store, { scope: MAY_BE_OF_RANGE, rows, params }, options);
    return Array.from(Map.groupBy(spans, ({ trace }) => trace).values(), (own) => {
      sizes.push(own.length);
      for (const span of own.filter(isOfFilter)) addSpan(ofFilter, span, selection);
      return own.reduce<Fields>((fields, span) => addSpan(fields, span, selection), new Map());
    });
  };
  const found = await compareSamples(
    store,
    { ...traces, idSchema: z.string(), sampleSize: TRACES_READ, read },
    options,
  );
  for (const { field, values } of found.fields) {
    for (const one of values) {
      const own = ofFilter.get(field);
      one.isElsewhere = !own || (one.relation === '=' && !own.has(one.value));
    }
  }
  return { ...found, isClipped: sizes.some((size) => size > SPANS_READ_OF_TRACE) };
}
