import {
  TREND_STEPS,
  type LatencyBin,
  type RequestFigures,
  type RequestFilter,
  type ServiceRow,
  type ServiceSearch,
} from '@contract/telemetry/services';
import { micros, type TimeRange } from '@contract/time';
import { z } from 'zod';
import { spanQuerySql } from '../../query/spanQuery';
import { isOperationSql, routesSql } from '../../routes';
import type { QueryOptions, SqlValue, Store } from '../../store';
import { STARTS_IN_RANGE } from '../traceRange';
import { figuresSql } from './figuresSql';
import { logBins } from './logBins';
import { servedSpans } from './servedSpans';

const MAX_OPERATIONS = 500;

export type Grouping = 'service' | 'route' | 'name';

const microseconds = z.number().transform(micros);
const counts = { requests: z.int(), errors: z.int() };
const figuresSchema = z.object({
  service: z.string(),
  operation: z.string().nullable(),
  ...counts,
  p50: microseconds,
  p95: microseconds,
  p99: microseconds,
});
const rowSchema = figuresSchema.extend({
  total: z.int(),
  trend: z.array(z.object({ step: z.int(), ...counts, p95: microseconds })),
});

export interface SpanRows {
  rows: ServiceRow[];
  total: number;
}
export const spanRowsSchema: z.ZodType<SpanRows> = z.object({
  rows: z.array(rowSchema.omit({ total: true }).extend({ metric: z.null() })),
  total: z.int(),
});

const COUNTS = 'count(*) AS requests, count(*) FILTER (is_error) AS errors';
const keysOf = (by: Grouping): string => (by === 'service' ? 'service' : 'service, operation');

/** `figuresSql`, with an `operation` that is NULL for a whole service. */
const figuresBySql = (rows: string, by: Grouping): string =>
  `SELECT *${by === 'service' ? ', NULL::VARCHAR AS operation' : ''} FROM (${figuresSql(rows, keysOf(by))})`;

/** SQL for the `served` spans with the `operation` by which they are grouped. */
function groupedSql(served: string, by: Grouping, condition: string): string {
  const operation = { service: '', route: 'route AS operation,', name: 'operation,' }[by];
  const routes = routesSql(`${STARTS_IN_RANGE} AND ${condition}`);
  return `SELECT service, ${operation} start_us, duration_us, is_error
    FROM (${served}) ${by === 'route' ? `JOIN (${routes}) USING (service, operation)` : ''}`;
}

/** Of every service, by name. */
export async function spanFigures(
  store: Store,
  range: TimeRange,
  by: Grouping,
): Promise<RequestFigures[]> {
  const { sql, params } = await servedSpans(store, range, 'true');
  const rows = `SELECT *, 0 AS step FROM (${groupedSql(sql, by, 'true')})`;
  return store.all(
    `FROM (${figuresBySql(rows, by)}) WHERE step IS NULL ORDER BY service, operation`,
    params,
    figuresSchema,
  );
}

export async function spanRows(
  store: Store,
  { range, service }: ServiceSearch,
  options?: QueryOptions,
): Promise<SpanRows> {
  const condition = service === null ? 'true' : 'service = $service';
  const { sql, params } = await servedSpans(store, range, condition, options);
  const by = service === null ? 'service' : 'route';
  const requests = `
    SELECT *, floor((start_us - $from) / ($to - $from + 1) * ${TREND_STEPS})::TINYINT AS step
    FROM (${groupedSql(sql, by, condition)})`;
  const found = await store.all(
    `FROM (
      SELECT service, operation, any_value(COLUMNS('^(requests|errors|p\\d+)$')) FILTER (step IS NULL),
        list(struct_pack(step, requests, errors, p95) ORDER BY step) FILTER (step IS NOT NULL) AS trend,
        count(*) OVER () AS total
      FROM (${figuresBySql(requests, by)}) GROUP BY service, operation
      ${service === null ? '' : `ORDER BY requests DESC, operation LIMIT ${MAX_OPERATIONS}`}
    ) ORDER BY service, operation`,
    { ...params, service },
    rowSchema,
    options,
  );
  const rows = found.map(({ total, ...row }) => ({ ...row, metric: null }));
  return { rows, total: found[0]?.total ?? 0 };
}

/** SQL for the requests that a filter keeps, as `servedSpans` gives them. */
export async function filteredRequests(
  store: Store,
  { range, service, operation, query }: RequestFilter,
  options?: QueryOptions,
): Promise<{ sql: string; params: Record<string, SqlValue> }> {
  const scope = `${STARTS_IN_RANGE} AND service = $service`;
  const asked = spanQuerySql(query, { scope });
  const conditions = ['service = $service', asked.sql];
  if (operation !== null) conditions.push(isOperationSql('$operation', scope));
  const { sql, params } = await servedSpans(store, range, conditions.join(' AND '), options);
  return { sql, params: { ...params, ...asked.params, service, operation } };
}

export async function spanLatency(
  store: Store,
  filter: RequestFilter,
  options?: QueryOptions,
): Promise<LatencyBin[]> {
  const { sql, params } = await filteredRequests(store, filter, options);
  // No edge of a bin has more than three significant digits.
  const rounded = await store.all(
    `SELECT duration_us - duration_us % (10 ** greatest(0, strlen(duration_us::VARCHAR) - 3))::BIGINT AS duration,
      ${COUNTS}
    FROM (${sql}) GROUP BY duration ORDER BY duration`,
    params,
    z.object({ duration: z.number(), ...counts }),
    options,
  );
  return logBins(rounded);
}
