import {
  metricUnit,
  type MetricCatalog,
  type MetricChart,
  type MetricKind,
  type MetricLine,
  type MetricRequest,
} from '@contract/telemetry/metrics';
import { millis } from '@contract/time';
import { z } from 'zod';
import type { WorkContext } from '../../jobs/work';
import type { SqlValue, Store } from '../store';
import { bucketWidth } from './metricBuckets';
import { writeMetricCsv } from './metricCsv';
import { metricGroups } from './metricGroups';
import { CHOSEN_SERIES, sampleSchema, withSamples, type MetricSample } from './metricSamples';

const paramsOf = ({ name, pods, range }: MetricRequest): Record<string, SqlValue> => ({
  name,
  pods,
  ...range,
});

/** What a request matches, whatever its range. */
async function describeMetric(
  store: Store,
  request: MetricRequest,
  context: WorkContext = {},
): Promise<{ kind: MetricKind; seriesCount: number; statedUnit: string | null }> {
  return store.one(
    `SELECT if(bool_or(type <> 'gauge'), 'rate', 'gauge') AS kind,
       count(DISTINCT (full_name, owner)) AS seriesCount,
       if(min(unit) = max(unit), min(unit), NULL) AS statedUnit
     ${CHOSEN_SERIES}`,
    paramsOf(request),
    z.object({
      kind: z.enum(['rate', 'gauge']),
      seriesCount: z.int(),
      statedUnit: z.string().nullable(),
    }),
    context,
  );
}

/** Every sample, line by line. */
export function streamSamples(
  store: Store,
  request: MetricRequest,
  context: WorkContext = {},
): AsyncGenerator<MetricSample, void> {
  const sql = `${withSamples(request.split)} FROM samples ORDER BY pod, detail, time`;
  return store.stream(sql, paramsOf(request), sampleSchema, context);
}

function metricCatalog(store: Store, _input: null, context: WorkContext): Promise<MetricCatalog> {
  return store.one(
    `SELECT
       coalesce(list(DISTINCT pod ORDER BY pod), []) AS pods,
       coalesce(list(DISTINCT name ORDER BY name), []) AS names,
       (
         SELECT coalesce(list(owner ORDER BY pod), []) FROM (
           SELECT pod, list_sort(list_distinct(list(service))) AS services,
             list_sort(list(DISTINCT number)) AS names
           FROM (SELECT pod, service, dense_rank() OVER (ORDER BY name) - 1 AS number FROM series)
           GROUP BY pod
         ) owner
       ) AS owners,
       (
         SELECT quantile_disc(spacing, 0.5) FROM (
           SELECT time_ms - lag(time_ms) OVER (PARTITION BY series_id ORDER BY time_ms) AS spacing
           FROM points WHERE series_id IN (SELECT min(series_id) FROM series GROUP BY name)
         )
       ) AS step
     FROM series`,
    [],
    z.object({
      pods: z.array(z.string()),
      names: z.array(z.string()),
      owners: z.array(
        z.object({ pod: z.string(), services: z.array(z.string()), names: z.array(z.int()) }),
      ),
      step: z.number().transform(millis).nullable(),
    }),
    context,
  );
}

function lastTotals(
  store: Store,
  request: MetricRequest,
  context: WorkContext,
): Promise<MetricChart['totals']> {
  return store.all(
    `SELECT pod, if(side IS NULL, variant, owner || ' ' || full_name) AS detail,
       arg_max(value, time_ms) AS value
     FROM points JOIN (SELECT * ${CHOSEN_SERIES} AND is_counter) USING (series_id)
     WHERE time_ms BETWEEN $start AND $end AND value IS NOT NULL
     GROUP BY series_id, pod, detail ORDER BY pod, detail`,
    paramsOf(request),
    z.object({ pod: z.string(), detail: z.string(), value: z.number() }),
    context,
  );
}

/** Of each bucket: the first, last, lowest and highest value, and the first gap. */
async function metricChart(
  store: Store,
  request: MetricRequest,
  context: WorkContext,
): Promise<MetricChart> {
  const { kind, seriesCount, statedUnit } = await describeMetric(store, request, context);
  const rows = await store.all(
    `${withSamples(request.split)},
     kept AS (
       SELECT pod, detail, count(*) AS size, unnest(list_distinct([
         min(time) FILTER (value IS NOT NULL), max(time) FILTER (value IS NOT NULL),
         arg_min(time, value), arg_max(time, value), min(time) FILTER (value IS NULL)
       ])) AS time, floor((samples.time - $start) / $width) AS bucket
       FROM samples GROUP BY pod, detail, bucket
     )
     SELECT pod, detail, time, value, count(*) OVER (PARTITION BY pod, detail, bucket) < size AS thinned
     FROM kept JOIN samples USING (pod, detail, time)
     ORDER BY pod, detail, time`,
    { ...paramsOf(request), width: bucketWidth(request.range, seriesCount) },
    sampleSchema.extend({ thinned: z.boolean() }),
    context,
  );
  const lines: MetricLine[] = [];
  for (const { pod, detail, time, value } of rows) {
    const line = lines.at(-1);
    if (line?.pod === pod && line.detail === detail) line.points.push({ time, value });
    else lines.push({ pod, detail, points: [{ time, value }] });
  }
  const chart = { kind, statedUnit, lines, thinned: rows.some(({ thinned }) => thinned) };
  const lacksRates =
    kind === 'rate' && rows.length > 0 && rows.every(({ value }) => value === null);
  return lacksRates ? { ...chart, totals: await lastTotals(store, request, context) } : chart;
}

async function metricCsv(
  store: Store,
  { path, ...request }: MetricRequest & { path: string },
  context: WorkContext,
): Promise<void> {
  const { kind, statedUnit } = await describeMetric(store, request, context);
  const about = {
    name: request.name,
    unit: metricUnit(request.name, kind, statedUnit),
    simulated: store.summary.simulated,
  };
  await writeMetricCsv(path, about, streamSamples(store, request, context), context);
}

export const metricQueries = { metricCatalog, metricChart, metricCsv, metricGroups };
