// The one rule for a call that nobody served. It has failed, though its span may not say so.
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { routesSql } from '../routes';
import { LINK, PARENT_LINK } from '../spanLinks';
import type { Store } from '../store';
import { ONE_SLICE, slicedSql, spanSlices, type SliceOptions, type SpanSlice } from './spanSlices';
import { overlaps, type MicroRange } from './traceRange';
import { MARGINS, sampleAround, type Sample } from './traceSample';

/**
 * An outage leaves long runs of served traces around it. A name that stands for calls to both traced
 * and untraced services leaves short ones.
 */
const MIN_MEAN_RUN = 10;
/** Fewer served traces may fall short of that only because the sample cuts their runs. */
const ENOUGH_SERVED = 10 * MIN_MEAN_RUN;
/** Tracers send their spans in batches, so the answers to the last calls may be still to come. */
const REPORTING_DELAY_US = 5e6;
const FINDINGS_KEPT = 16;

const MAY_CALL = `coalesce(kind, '') NOT IN ('server', 'internal', 'producer', 'consumer')`;

const LAST_START = `
  SELECT max(start_us) FROM main.spans WHERE start_us >= (SELECT max(start_us) FROM main.traces)`;

// A site is a route that a service calls. Only sites with both kinds of call are looked at closely.
const STEPS = {
  operations: ({ own, near }: SpanSlice) => `
    SELECT service, operation, bool_or(has_child) AS any_has, bool_and(has_child) AS all_have FROM (
      SELECT service, operation, ${LINK} IN (SELECT ${PARENT_LINK} FROM spans WHERE ${near}) AS has_child
      FROM spans WHERE ${MAY_CALL} AND ${own}
    ) GROUP BY ALL`,
  names: `
    SELECT service, operation, dense_rank() OVER (ORDER BY service, route) AS site FROM (
      SELECT service, operation, bool_or(any_has) AS any_has, bool_and(all_have) AS all_have
      FROM operations GROUP BY ALL
    ) JOIN (${routesSql(MAY_CALL)}) USING (service, operation)
    WINDOW one_site AS (PARTITION BY service, route)
    QUALIFY bool_or(any_has) OVER one_site AND NOT bool_and(all_have) OVER one_site`,
  // A span of no kind at which a request enters its service is a handler, which need not call.
  site_calls: ({ own, near }: SpanSlice) => `
    WITH asked AS MATERIALIZED (
      SELECT spans.rowid AS row, site, service, hash(trace_id) AS trace, ${LINK} AS link, start_us,
        start_us + duration_us AS end_us,
        if(kind = 'client', NULL, hash(trace_id, parent_id, service)) AS unsure_parent
      FROM spans JOIN names USING (service, operation) WHERE ${MAY_CALL} AND ${own}
    )
    SELECT row, site, trace, start_us, end_us, callee,
      unsure_parent IS NULL OR unsure_parent IN (
        SELECT hash(trace_id, span_id, service) AS own_span FROM spans
        WHERE ${near} AND own_span IN (SELECT unsure_parent FROM asked WHERE unsure_parent IS NOT NULL)
      ) AS is_outgoing,
      coalesce(callee <> service OR (callee IS NOT NULL AND unsure_parent IS NULL), false) AS is_served
    FROM asked LEFT JOIN (
      SELECT ${PARENT_LINK} AS link, min(service) AS callee FROM spans
      WHERE ${near} AND ${PARENT_LINK} IN (SELECT link FROM asked) GROUP BY ALL
    ) USING (link)`,
};

const FINDING = `
  WITH runs AS MATERIALIZED (
    SELECT site, count(*) AS served, served >= ${MIN_MEAN_RUN} * count(*) FILTER (NOT follows) AS is_steady FROM (
      SELECT site, all_served, lag(all_served, 1, false) OVER (PARTITION BY site ORDER BY first_us, trace) AS follows
      FROM (SELECT site, trace, min(start_us) AS first_us, bool_and(is_served) AS all_served FROM site_calls GROUP BY ALL)
    ) WHERE all_served AND site IN (SELECT site FROM site_calls WHERE is_outgoing) GROUP BY site
  ),
  usual AS (
    SELECT site, if(min(callee) = max(callee), min(callee), NULL) AS usual_callee FROM site_calls
    WHERE is_served AND site IN (SELECT site FROM runs WHERE is_steady) GROUP BY site
  ),
  unanswered AS (FROM site_calls WHERE callee IS NULL AND end_us <= (${LAST_START}) - ${REPORTING_DELAY_US})
  SELECT
    (SELECT coalesce(to_json(list({callee: usual_callee, ids: ids}))::VARCHAR, '[]') FROM (
      SELECT usual_callee, list(row) AS ids FROM unanswered JOIN usual USING (site) GROUP BY ALL
    )) AS unserved,
    (SELECT coalesce(list({"from": first_us, "to": last_us}), []) FROM (
      SELECT min(start_us) AS first_us, max(start_us) AS last_us FROM unanswered JOIN runs USING (site)
      WHERE NOT is_steady AND served < ${ENOUGH_SERVED} GROUP BY site
    )) AS doubtful`;

/** The value of `$unserved` that lists no call. */
export const NONE_UNSERVED = '[]';

/**
 * SQL for each unserved call's `row`, which is a `rowid` of `spans`, and its usual `callee`, which is
 * NULL where several services answer it. `found` is SQL for what `findUnserved` gave.
 */
export const unservedSql = (found: string): string => `
  SELECT unnest(calls.ids) AS row, calls.callee FROM (
    SELECT unnest(from_json(${found}, '[{"callee":"VARCHAR","ids":["BIGINT"]}]')) AS calls
  )`;
/** The same, of the parameter `$unserved`. */
export const UNSERVED = unservedSql('$unserved::VARCHAR');

/** Conditions on `spans`. */
export const IS_UNSERVED = `rowid IN (SELECT row FROM (${UNSERVED}))`;
export const HAS_FAILED = `(is_error OR ${IS_UNSERVED})`;

const findingSchema = z.object({
  unserved: z.string(),
  /** The times of the unanswered calls of each site that was seen too seldom to be judged. */
  doubtful: z.array(z.object({ from: z.number(), to: z.number() })),
});
type Finding = z.infer<typeof findingSchema>;

async function readFinding(
  store: Pick<Store, 'all'>,
  { sql, times }: Sample,
  options?: SliceOptions,
): Promise<Finding> {
  const slices = await Promise.all((times ?? []).map((one) => spanSlices(store, one, options)));
  const finding = times
    ? slicedSql(slices.flat(), STEPS, FINDING)
    : slicedSql(ONE_SLICE, STEPS, FINDING, sql);
  const [row] = await store.all(finding, [], z.unknown(), options);
  return findingSchema.parse(row);
}

/** By sample. */
const findings = new WeakMap<object, LRUCache<string, Promise<Finding>>>();

/** Queries share the work. When the one that began it is cancelled, the next begins again. */
async function findIn(
  store: Pick<Store, 'all'>,
  sample: Sample,
  options?: SliceOptions,
): Promise<Finding> {
  const recent =
    findings.get(store) ?? new LRUCache<string, Promise<Finding>>({ max: FINDINGS_KEPT });
  findings.set(store, recent);
  const known = recent.get(sample.sql);
  if (known) return known.catch(() => findIn(store, sample, options));
  const finding = readFinding(store, sample, options);
  recent.set(sample.sql, finding);
  finding.catch(() => recent.delete(sample.sql));
  return finding;
}

/** The value of `$unserved` for every trace of a sample of `traceSample.ts`. */
export const findUnservedIn = async (...args: Parameters<typeof findIn>): Promise<string> =>
  (await findIn(...args)).unserved;

/** The value of `$unserved` for the traces that touch the ranges. It may list other calls too. */
export async function findUnserved(
  store: Pick<Store, 'all'>,
  ranges: MicroRange[],
  options?: SliceOptions,
): Promise<string> {
  const narrow = await sampleAround(store, ranges, MARGINS.narrow, options);
  const { unserved, doubtful } = await findIn(store, narrow, options);
  if (!doubtful.some((times) => overlaps(times, ranges))) return unserved;
  return findUnservedIn(store, await sampleAround(store, ranges, MARGINS.wide, options), options);
}
