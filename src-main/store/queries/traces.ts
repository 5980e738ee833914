import type { TimeRange } from '@contract/time';
import type {
  TraceFilter,
  TraceList,
  TraceOperation,
  TraceScatter,
  TraceSearch,
  TraceSort,
} from '@contract/telemetry/traces';
import { z } from 'zod';
import { routesSql } from '../routes';
import type { QueryOptions, Store } from '../store';
import { indexTraces } from './findTrace';
import { topology } from './topology';
import { matchingTraces, type MatchingTraces } from './traceFilter';
import { podLogs, traceLogs } from './traceLogs';
import { microsOf, STARTS_IN_RANGE } from './traceRange';
import { packedSpans, spanDetails, timedSchema, traceSpans, unservedCalls } from './traceSpans';
import { typicalTrace } from './traceTypical';

const MAX_OPERATIONS = 2000;
/** Past this many traces, each cell of a grid keeps its longest good and longest failed one. */
const SCATTER_THINNED_FROM = 1500;
const SCATTER_COLUMNS = 100;
const SCATTER_BANDS = 24;

const ORDERS: Record<TraceSort, string> = {
  newest: 'start_us DESC',
  oldest: 'start_us',
  longest: 'duration_us DESC, start_us',
  shortest: 'duration_us, start_us',
  spans: 'span_count DESC, start_us',
};

const SUMMARY = `trace_id AS id, root_service AS service, root_operation AS operation,
  start_us AS start, duration_us AS duration, span_count AS spans, error_count AS errors, unserved`;

const summarySchema = timedSchema
  .extend({ spans: z.int(), errors: z.int(), unserved: z.int().nullable() })
  .transform(({ unserved, ...trace }) => (unserved ? { ...trace, unserved } : trace));

async function countTraces(
  store: Store,
  { rows, params }: MatchingTraces,
  options?: QueryOptions,
): Promise<number> {
  const schema = z.object({ total: z.int() });
  return (await store.one(`SELECT count(*) AS total ${rows}`, params, schema, options)).total;
}

async function searchTraces(
  store: Store,
  { filter, sort, page: wanted, pageSize }: TraceSearch,
  options?: QueryOptions,
): Promise<TraceList> {
  const { rows, params } = await matchingTraces(store, filter, options);
  const total = await countTraces(store, { rows, params }, options);
  const page = Math.max(1, Math.min(wanted, Math.ceil(total / pageSize)));
  const traces = await store.all(
    `SELECT ${SUMMARY} ${rows} ORDER BY ${ORDERS[sort]}, trace_id LIMIT $pageSize OFFSET $skipped`,
    { ...params, pageSize, skipped: (page - 1) * pageSize },
    summarySchema,
    options,
  );
  store.inBackground(() => indexTraces(store));
  return { total, page, traces };
}

/** A grid over time and log duration thins only crowds, so outliers and errors stay. */
async function traceScatter(
  store: Store,
  filter: TraceFilter,
  options?: QueryOptions,
): Promise<TraceScatter> {
  const { rows, params } = await matchingTraces(store, filter, options);
  const total = await countTraces(store, { rows, params }, options);
  const thinned = `
    WITH found AS (SELECT *, ln(greatest(duration_us, 1)) AS height ${rows}),
    bounds AS (SELECT min(height) AS low, max(height) + 0.001 AS high FROM found)
    SELECT ${SUMMARY} FROM found WHERE trace_id IN (
      SELECT arg_max(trace_id, duration_us) FROM found, bounds
      GROUP BY
        floor((start_us - $from) / ($to - $from + 1) * ${SCATTER_COLUMNS}),
        floor((height - low) / (high - low) * ${SCATTER_BANDS}),
        error_count > 0 OR unserved IS NOT NULL
    )`;
  const points = total > SCATTER_THINNED_FROM ? thinned : `SELECT ${SUMMARY} ${rows}`;
  const traces = await store.all(`${points} ORDER BY start, id`, params, summarySchema, options);
  return { total, traces };
}

function traceOperations(
  store: Store,
  range: TimeRange,
  options?: QueryOptions,
): Promise<TraceOperation[]> {
  // Each service's first operation comes before any second, so the cap hides no service.
  return store.all(
    `SELECT service, if(count(*) = 1, min(operation), route) AS operation
     FROM (${routesSql(STARTS_IN_RANGE)}) GROUP BY service, route
     ORDER BY row_number() OVER (PARTITION BY service ORDER BY sum(spans) DESC, route), service
     LIMIT ${MAX_OPERATIONS}`,
    microsOf(range),
    timedSchema.pick({ service: true, operation: true }),
    options,
  );
}

export const traceQueries = {
  searchTraces,
  traceScatter,
  traceOperations,
  traceSpans,
  packedSpans,
  spanDetails,
  unservedCalls,
  typicalTrace,
  traceLogs,
  podLogs,
  topology,
};
