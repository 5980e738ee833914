import {
  PERCENTILES,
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
/** The nearest rank: a duration that some request really had. */
export const percentileSql = (share: number): string => `quantile_disc(duration_us, ${share})`;
/** As a constant, the `operation` of a whole service takes no part in the grouping. */
const keysOf = (by: Grouping): string =>
  by === 'service' ? 'service, NULL::VARCHAR AS operation' : 'service, operation';
const figuresSql = (by: Grouping): string => `
  SELECT * EXCLUDE (cuts), cuts[1] AS p50, cuts[2] AS p95, cuts[3] AS p99 FROM (
    SELECT ${keysOf(by)}, ${COUNTS},
      quantile_disc(duration_us, [${Object.values(PERCENTILES).join()}]) AS cuts
    FROM requests GROUP BY ALL
  )`;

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
  return store.all(
    `WITH requests AS (${groupedSql(sql, by, 'true')}) ${figuresSql(by)} ORDER BY service, operation`,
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
  const found = await store.all(
    `WITH requests AS MATERIALIZED (
      SELECT * EXCLUDE (start_us),
        floor((start_us - $from) / ($to - $from + 1) * ${TREND_STEPS})::TINYINT AS step
      FROM (${groupedSql(sql, by, condition)})
    ),
    figures AS (
      SELECT *, count(*) OVER () AS total FROM (${figuresSql(by)})
      ${service === null ? '' : `ORDER BY requests DESC, operation LIMIT ${MAX_OPERATIONS}`}
    ),
    steps AS (
      SELECT ${keysOf(by)}, step, ${COUNTS}, ${percentileSql(PERCENTILES.p95)} AS p95
      FROM requests GROUP BY ALL
    ),
    trends AS (
      SELECT service, operation, list(struct_pack(step, requests, errors, p95) ORDER BY step) AS trend
      FROM steps GROUP BY service, operation
    )
    SELECT figures.*, trend FROM figures JOIN trends
      ON figures.service = trends.service AND figures.operation IS NOT DISTINCT FROM trends.operation
    ORDER BY figures.service, figures.operation`,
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
