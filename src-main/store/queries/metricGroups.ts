import { Failure } from '@contract/failure';
import {
  isPercentile,
  labelsText,
  type Aggregation,
  type LabelledLine,
  type MetricAnswer,
  type MetricLabels,
  type MetricNote,
  type MetricQuery,
} from '@contract/telemetry/metricQuery';
import { metricUnit, type MetricPoint } from '@contract/telemetry/metrics';
import { PERCENTILES } from '@contract/telemetry/services';
import { millis } from '@contract/time';
import { z } from 'zod';
import { BUCKET_SERIES, histogramQuantilesSql } from '../histograms';
import type { QueryOptions, Store } from '../store';
import { GRID_VALUES, planGrid, type Grid } from './metricGrid';
import { GAP_STEPS } from './metricSamples';
import {
  countSeries,
  findSeries,
  labelsOf,
  labelValues,
  passing,
  sharedUnit,
  withoutPodTotals,
  type FoundSeries,
} from './metricSeries';

const CHART_POINTS = 1500;
/** Of one label, for completion. Any other can still be typed. */
const MAX_LABEL_VALUES = 2000;
/** A bucket holds those below it, and a quantile is no amount. */
const NESTING_LABELS = ['le', 'quantile'];

type Grouping = Pick<MetricQuery, 'name' | 'range' | 'by' | 'aggregation' | 'step' | 'limit'>;

interface Group {
  labels: LabelledLine['labels'];
  series: FoundSeries[];
}

const isHistogram = (series: FoundSeries[]): boolean =>
  series.length > 0 && series.every(({ labels }) => 'le' in labels);

const varies = (series: FoundSeries[], of: (one: FoundSeries) => unknown): boolean =>
  new Set(series.map(of)).size > 1;

function groupsOf(series: FoundSeries[], by: string[]): Group[] {
  const groups = Map.groupBy(series, (one) => {
    const labels = labelsOf(one);
    return JSON.stringify(by.map((label) => [label, labels.get(label) ?? '']));
  });
  return Array.from(groups, ([key, members]) => ({
    labels: Object.fromEntries(JSON.parse(key) as [string, string][]),
    series: members,
  }));
}

/** The labels that tell lines apart, which may have to be more than were asked for. */
function lineLabels(series: FoundSeries[], by: string[], aggregation: Aggregation): string[] {
  if (isPercentile(aggregation)) return [...new Set(by)].filter((label) => label !== 'le');
  const wanted = aggregation === 'none' ? [...labelValues(series).keys()] : NESTING_LABELS;
  const needed = wanted.filter((label) => varies(series, (one) => labelsOf(one).get(label)));
  return [...new Set([...by, ...needed])];
}

/** SQL for `(line, part, time, value)`. A step of several ticks has their mean, or their extreme. */
function combinedSql(aggregation: Aggregation): string {
  const values = '(FROM grid_values JOIN lines USING (series_id))';
  if (isPercentile(aggregation)) {
    const gains = `(SELECT line, time, histogram_id, le, value AS gain
      FROM ${values} JOIN ${BUCKET_SERIES} USING (series_id))`;
    const parts = aggregation === 'percentiles' ? Object.keys(PERCENTILES) : [aggregation];
    return `SELECT line, part, time, value
      FROM (${histogramQuantilesSql(gains, ['line', 'time'], PERCENTILES)})
      UNPIVOT (value FOR part IN (${parts.join(', ')}))`;
  }
  const across = aggregation === 'none' ? 'sum' : aggregation;
  return `SELECT line, '' AS part, time, ${across === 'sum' ? 'avg' : across}(value) AS value
    FROM (SELECT line, tick, time, ${across}(value) AS value FROM ${values} GROUP BY line, tick, time)
    GROUP BY line, time`;
}

const rowSchema = z.object({
  line: z.int(),
  part: z.string(),
  lineCount: z.int(),
  points: z.array(z.object({ time: z.number().transform(millis), value: z.number() })),
});

const withGapPoints = (points: MetricPoint[], step: number): MetricPoint[] =>
  points.flatMap((point, index) =>
    (points[index + 1]?.time ?? 0) - point.time > GAP_STEPS * step
      ? [point, { time: millis(point.time + step), value: null }]
      : point,
  );

async function readLines(
  store: Store,
  groups: Group[],
  { grid, aggregation, limit }: { grid: Grid; aggregation: Aggregation; limit: number },
  options: QueryOptions,
): Promise<Pick<MetricAnswer, 'lines' | 'omitted'>> {
  const rows = await store.all(
    `WITH lines AS (SELECT unnest($ids) AS series_id, unnest($lines) AS line), ${GRID_VALUES},
     combined AS MATERIALIZED (FROM (${combinedSql(aggregation)}) WHERE isfinite(value)),
     kept AS (
       SELECT line, count(*) OVER () AS lineCount FROM combined
       GROUP BY line ORDER BY max(abs(value)) DESC, line LIMIT $limit
     )
     SELECT line, part, lineCount, list({'time': time::DOUBLE, 'value': value} ORDER BY time) AS points
     FROM combined JOIN kept USING (line) GROUP BY line, part, lineCount`,
    {
      ...grid,
      limit,
      ids: groups.flatMap(({ series }) => series.map(({ id }) => id)),
      lines: groups.flatMap(({ series }, line) => series.map(() => line)),
    },
    rowSchema,
    options,
  );
  const lines = rows.map(({ line, part, points }) => ({
    labels: { ...groups[line]?.labels, ...(aggregation === 'percentiles' && { percentile: part }) },
    points: withGapPoints(points, grid.step),
  }));
  // By name, so that a line keeps its colour when a refresh changes the peaks.
  const { compare } = new Intl.Collator('en', { numeric: true });
  lines.sort((a, b) => compare(labelsText(a.labels), labelsText(b.labels)));
  return { lines, omitted: Math.max(0, (rows[0]?.lineCount ?? 0) - limit) };
}

/** A bucket counts, so the unit of its bounds is that of its histogram's sum. */
async function unitOfBounds(store: Store, name: string): Promise<string> {
  const sum = name.replace(/_bucket$/, '_sum');
  return metricUnit(sum, 'gauge', sharedUnit(await findSeries(store, sum)));
}

/** Combines series of one metric into lines. Counters become rates first. */
export async function groupSeries(
  store: Store,
  chosen: FoundSeries[],
  { name, range, by, step, limit, ...query }: Grouping,
  { maxPoints, ...options }: QueryOptions & { maxPoints: number },
): Promise<MetricAnswer> {
  const hasBuckets = isHistogram(chosen) && varies(chosen, ({ labels }) => labels.le);
  const aggregation = query.aggregation ?? (hasBuckets ? 'p95' : 'sum');
  const ofBuckets = isPercentile(aggregation);
  if (ofBuckets && chosen.length > 0 && !hasBuckets)
    throw new Failure('metric-without-buckets', { name });

  const series = aggregation === 'none' ? chosen : withoutPodTotals(chosen);
  const labels = lineLabels(series, by, aggregation);
  const groups = groupsOf(series, labels);
  const grid = await planGrid(store, series, { range, step, maxPoints }, options);
  const adds = aggregation === 'sum' || aggregation === 'avg';
  const notes: Partial<Record<MetricNote, boolean>> = {
    'kept-apart': aggregation !== 'none' && labels.some((label) => !by.includes(label)),
    'quantiles-combined':
      adds && groups.some((group) => group.series.length > 1 && group.series[0]?.labels.quantile),
    'both-sides':
      aggregation === 'sum' && groups.some((group) => varies(group.series, ({ side }) => side)),
    'pod-totals': series.length < chosen.length,
  };
  const kind = !ofBuckets && series.some(({ type }) => type !== 'gauge') ? 'rate' : 'gauge';
  return {
    aggregation,
    kind,
    unit: ofBuckets ? await unitOfBounds(store, name) : metricUnit(name, kind, sharedUnit(series)),
    step: grid?.step ?? 0,
    seriesCount: countSeries(series),
    notes: (Object.keys(notes) as MetricNote[]).filter((note) => notes[note]),
    ...(grid
      ? await readLines(store, groups, { grid, aggregation, limit }, options)
      : { lines: [], omitted: 0 }),
  };
}

export async function metricGroups(
  store: Store,
  query: MetricQuery,
  { signal }: QueryOptions,
): Promise<MetricAnswer & MetricLabels> {
  const { name, where, only } = query;
  const all = await findSeries(store, name, { signal });
  const chosen = passing(all, where).filter(
    ({ fullName, owner }) => !only || (fullName === only.kpiName && owner === only.cmdbId),
  );
  return {
    ...(await groupSeries(store, chosen, query, { signal, maxPoints: CHART_POINTS })),
    isHistogram: isHistogram(all),
    labels: Array.from(labelValues(all), ([label, values]) => ({
      label,
      values: values.slice(0, MAX_LABEL_VALUES),
    })),
  };
}
