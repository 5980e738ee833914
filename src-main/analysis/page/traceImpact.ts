import { SLOWED, type TracedImpact } from '@contract/report/incident';
import { micros, millis, SECOND, timeRange, type TimeRange } from '@contract/time';
import { z } from 'zod';
import { microsOf } from '../../store/queries/traceRange';
import { findUnserved, IS_UNSERVED } from '../../store/queries/unservedCalls';
import { routesSql } from '../../store/routes';
import { withinSql, type Scope } from '../observe/coverage';
import { MAX_TRACE_DURATION } from '../observe/spans';

/** Shorter slices would draw chance, unless the period itself is short. */
const USUAL_SLICE = 10 * SECOND;
const MIN_SLICES_OF_PERIOD = 3;
const MAX_SLICES = 60;
const MAX_ROUTES = 8;
/** A rarer kind of request is measured against all requests of the baseline. */
const MIN_BASELINE_REQUESTS = 10;

const counts = z.object({ requests: z.number(), failed: z.number(), slowed: z.number() });
const resultSchema = z.object({
  during: counts.extend({ failedAtEntry: z.number() }),
  after: counts,
  usual: counts,
  first: z.number().nullable(),
  last: z.number().nullable(),
  slices: z.array(counts.extend({ slice: z.number(), p95: z.number().transform(micros) })),
  routes: z.array(counts.extend({ service: z.string(), route: z.string() })),
});

const COUNTS = `count(*) AS requests, count(*) FILTER (is_failed) AS failed,
  count(*) FILTER (is_slowed) AS slowed`;
const LIMIT = `greatest(quantile_disc(duration_us, ${SLOWED.quantile}),
  ${SLOWED.timesMedian} * quantile_disc(duration_us, 0.5))`;

/** Counts every trace, where the diagnosis reads a sample. Null when the period has none. */
export async function countTraces(
  { store, signal }: Scope,
  period: TimeRange,
  axis: TimeRange,
  baseline: TimeRange[],
): Promise<TracedImpact | null> {
  const within = (ranges: TimeRange[]): string => `(${withinSql('start_us', ranges, 1000)})`;
  const read = [period, axis, ...baseline];
  const mayBeRead = within(
    read.map(({ start, end }) => timeRange(start, end + MAX_TRACE_DURATION)),
  );
  const isRoot = `parent_id IS NULL AND ${mayBeRead}`;
  const wanted = Math.max(
    Math.min(USUAL_SLICE, (period.end - period.start) / MIN_SLICES_OF_PERIOD),
    (axis.end - axis.start) / MAX_SLICES,
  );
  const step = Math.ceil(wanted / SECOND) * SECOND;
  const { during, after, usual, first, last, slices, routes } = await store.one(
    `WITH requests AS MATERIALIZED (
       SELECT start_us, duration_us, coalesce(root_service, '') AS service,
         coalesce(route, root_operation, '') AS route,
         error_count > 0 OR trace_id IN (SELECT trace_id FROM spans WHERE ${mayBeRead} AND ${IS_UNSERVED}) AS is_failed,
         trace_id IN (SELECT trace_id FROM spans WHERE is_error AND ${isRoot}) AS failed_at_entry,
         ${within([period])} AS is_during, ${within(baseline)} AS is_usual
       FROM traces LEFT JOIN (${routesSql(isRoot)}) named
         ON named.service = root_service AND named.operation = root_operation
       WHERE ${within(read)}
     ),
     limits AS (
       SELECT service, route, ${LIMIT} AS limit_us FROM requests WHERE is_usual
       GROUP BY ALL HAVING count(*) >= ${MIN_BASELINE_REQUESTS}
     ),
     judged AS MATERIALIZED (
       SELECT *, NOT is_failed
         AND duration_us > coalesce(limit_us, (SELECT ${LIMIT} FROM requests WHERE is_usual)) AS is_slowed
       FROM requests LEFT JOIN limits USING (service, route)
     )
     SELECT
       (SELECT counted FROM (
         SELECT ${COUNTS}, count(*) FILTER (failed_at_entry) AS failedAtEntry FROM judged WHERE is_during
       ) counted) AS during,
       (SELECT counted FROM (SELECT ${COUNTS} FROM judged WHERE is_usual) counted) AS usual,
       (SELECT counted FROM (
         SELECT ${COUNTS} FROM judged WHERE ${within([timeRange(period.end, axis.end)])}
       ) counted) AS after,
       (SELECT min(start_us) / 1000 FROM judged WHERE is_during) AS first,
       (SELECT max(start_us) / 1000 FROM judged WHERE is_during) AS last,
       (SELECT coalesce(list(counted ORDER BY slice), []) FROM (
         SELECT floor((start_us / 1000 - $start) / $step) AS slice, ${COUNTS},
           quantile_disc(duration_us, 0.95)::DOUBLE AS p95
         FROM judged WHERE ${within([axis])} GROUP BY slice
       ) counted) AS slices,
       (SELECT coalesce(list(counted ORDER BY failed + slowed DESC, service, route), []) FROM (
         SELECT service, route, ${COUNTS} FROM judged WHERE is_during GROUP BY service, route
         HAVING failed + slowed > 0 ORDER BY failed + slowed DESC, service, route LIMIT ${MAX_ROUTES}
       ) counted) AS routes`,
    {
      // No slice then mixes the period with the time before it.
      start: period.start,
      step,
      unserved: await findUnserved(store, read.map(microsOf), { signal }),
    },
    resultSchema,
    { signal },
  );
  if (first === null || last === null) return null;
  return {
    from: 'traces',
    during,
    after,
    usual: usual.requests > 0 ? usual : null,
    counted: timeRange(first, last),
    slices: slices
      .map(({ slice, ...figures }) => ({
        ...figures,
        start: millis(period.start + slice * step),
        end: millis(period.start + (slice + 1) * step),
      }))
      // The stub of a slice at either end would draw as a fall in traffic.
      .filter(({ start, end }) => start >= axis.start && end <= axis.end),
    routes,
  };
}
