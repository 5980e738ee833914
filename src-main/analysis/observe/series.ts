import type { ByPhase, SeriesRef } from '@contract/evidence/evidence';
import { PROBE_METRICS } from '@contract/targets/probes';
import { MINUTE, SECOND, timeRange, type TimeRange } from '@contract/time';
import { z } from 'zod';
import type { Call } from '../../store/model';
import { withBirthsSql, withGainsSql } from '../../store/rates';
import { largest, median, stepOf } from '../statistics';
import {
  isWithin,
  phaseRanges,
  withinSql,
  type Coverage,
  type BlindScope,
  type SignalTable,
} from './coverage';

const POINT_TABLE: SignalTable = {
  table: 'points',
  column: 'time_ms',
  unitsPerMilli: 1,
  weight: '1',
  lookBack: 20 * MINUTE,
  enough: { rows: 0, cells: 4 },
  cellsToBorrow: 40,
};

/** Denser readings are averaged: less so around a short window, and more so inside a long one. */
const STEP = { min: 5 * SECOND, max: 15 * SECOND };
const MIN_POINTS_IN_WINDOW = 6;
const BASELINE_READINGS = 30;
const MAX_POINTS_IN_WINDOW = 60;
/** Readings further apart than this many steps have a gap between them. */
const GAP_STEPS = 2.5;

export const MESH_CALLS = 'istio_requests';
export const MESH_TIME = 'istio_request_duration';
/** These follow from the calls, and are most of a mesh's series. */
const MESH_EXTRAS = '_count$|bytes|messages|^istio_tcp_';

/** The labels by which tools other than istio name a call's two ends. */
const LINK_LABELS = [
  ['caller', 'callee'],
  ['client', 'server'],
  ['source', 'destination'],
  ['source_app', 'destination_app'],
  ['deployment', 'dst_deployment'],
] as const;

/** The driver takes far longer to hand over a list number by number. */
const jsonList = <Item>(): z.ZodType<Item[]> =>
  z.string().transform((json) => JSON.parse(json) as Item[]);

const rowSchema = z.object({
  kpiName: z.string(),
  cmdbId: z.string(),
  variant: z.string(),
  labels: z.string(),
  name: z.string(),
  pod: z.string().nullable(),
  service: z.string().nullable(),
  node: z.string().nullable(),
  isRate: z.boolean(),
  side: z.string().nullable(),
  caller: z.string().nullable(),
  callee: z.string().nullable(),
  httpStatus: z.number().nullable(),
  grpcStatus: z.number().nullable(),
  times: jsonList<number>(),
  /** A counter's are its rates since the time before. */
  values: jsonList<number | null>(),
});
type Row = z.infer<typeof rowSchema>;

export interface Point {
  time: number;
  value: number;
}

export interface Link extends Call {
  /** Measured by the callee, and so without the time on the network. */
  isAtCallee: boolean;
}

export interface Series extends ByPhase<Point[]> {
  ref: SeriesRef;
  node: string | null;
  labels: Record<string, string>;
  /** Null unless the series tells of the calls between two services. */
  link: Link | null;
  /** Null unless it is one of istio's counts of calls or sums of their time. */
  mesh: (Pick<Row, 'side' | 'httpStatus' | 'grpcStatus'> & Call) | null;
  /** All that were read, counters as rates per second. */
  points: Point[];
  /** The usual time between readings. */
  step: number;
}

/** Metrics that are read seldom need a longer baseline. */
export async function pointTable({ store, window, signal }: BlindScope): Promise<SignalTable> {
  const near = timeRange(window.start - POINT_TABLE.lookBack, window.end);
  const [found] = await store.all(
    `SELECT median(step) AS step FROM (
       SELECT time_ms - lag(time_ms) OVER (PARTITION BY series_id ORDER BY time_ms) AS step
       FROM points WHERE ${withinSql('time_ms', [near])}
     )`,
    [],
    z.object({ step: z.number().nullable() }),
    { signal },
  );
  const lookBack = Math.max(POINT_TABLE.lookBack, BASELINE_READINGS * (found?.step ?? 0));
  return { ...POINT_TABLE, lookBack };
}

export async function loadSeries(
  scope: BlindScope,
  coverage: ByPhase<Coverage>,
): Promise<Series[]> {
  const { store, window, signal } = scope;
  const { before, after } = phaseRanges(scope);
  const ranges = [...coverage.before.ranges, timeRange(before.start - MINUTE, after.end + 1)];
  const length = window.end - window.start;
  const fine = Math.max(STEP.min, Math.min(STEP.max, length / MIN_POINTS_IN_WINDOW));
  const coarse = Math.max(fine, length / MAX_POINTS_IN_WINDOW);
  const rows = await store.all(
    `WITH thinned AS MATERIALIZED (
       SELECT series_id, max(time_ms) AS time_ms, 
         if(is_counter, arg_max(value, time_ms), avg(value)) AS value
       FROM points JOIN series USING (series_id)
       WHERE value IS NOT NULL AND ${withinSql('time_ms', ranges)}
         AND (family <> 'istio' OR side IS NULL OR NOT regexp_matches(name, '${MESH_EXTRAS}'))
         -- A bucket repeats what its histogram's count and sum say.
         AND NOT suffix(name, '_bucket')
         -- A probe sees the system from outside, and so points at no part of it.
         AND NOT list_contains($probes, name)
       GROUP BY series_id, is_counter,
         ceil((time_ms - $start) / if(time_ms BETWEEN $start AND $end, $coarse, $fine))
     )
     SELECT series_id, full_name AS kpiName, owner AS cmdbId, name, pod, service, node,
       is_counter AS isRate, variant, labels, side, caller, callee, response_code AS httpStatus, grpc_status AS grpcStatus,
       to_json(list(time_ms ORDER BY time_ms)) AS times,
       to_json(list(if(isfinite(reading), reading, NULL) ORDER BY time_ms)) AS "values"
     FROM (
       SELECT *, if(is_counter, gain * ${SECOND} / (time_ms - last_ms), value) AS reading
       FROM (${withGainsSql(withBirthsSql('thinned'))}) JOIN series USING (series_id)
     )
     GROUP BY ALL ORDER BY kpiName, cmdbId, series_id`,
    { ...window, coarse, fine, probes: Object.values(PROBE_METRICS) },
    rowSchema,
    { signal },
  );
  const usualStep = median(rows.flatMap(({ times }) => (times.length > 1 ? stepOf(times) : [])));
  const counted = new Set(
    rows.flatMap(({ name, callee }) => (name.startsWith(MESH_CALLS) ? callee : [])),
  );
  return rows.map((row): Series => {
    const { kpiName, cmdbId, name, pod, service, node, isRate, caller, callee, times } = row;
    const { side, httpStatus, grpcStatus, variant } = row;
    const labels = JSON.parse(row.labels) as Record<string, string>;
    const isMesh =
      counted.has(callee) && [MESH_CALLS, MESH_TIME].some((one) => name.startsWith(one));
    const short = kpiName.startsWith(`${name}{`) && {
      shortName: variant ? `${name}{${variant}}` : name,
    };
    const step = times.length > 1 ? stepOf(times) : usualStep || MINUTE;
    const maxStep = isRate ? GAP_STEPS * largest([step, coarse]) : Infinity;
    const points = times.flatMap((time, index) => {
      const value = row.values[index] ?? null;
      return value === null || time - (times[index - 1] ?? time) > maxStep ? [] : { time, value };
    });
    return {
      ref: { kpiName, cmdbId, name, pod, service, isRate, ...short },
      node,
      labels,
      link: linkOf(row, labels),
      mesh:
        isMesh && caller !== null && callee !== null
          ? { side, caller, callee, httpStatus, grpcStatus }
          : null,
      points,
      step,
      before: points.filter(({ time }) => isWithin(time, coverage.before.ranges)),
      ...splitAtEnd(points, window, step),
    };
  });
}

function linkOf({ caller, callee, side }: Row, labels: Record<string, string>): Link | null {
  const ends = LINK_LABELS.map((pair) => pair.map((label) => labels[label]));
  const [from, to] = [[caller, callee], ...ends].find((pair) => pair.every(Boolean)) ?? [];
  return from && to ? { caller: from, callee: to, isAtCallee: side === 'destination' } : null;
}

/** A reading tells of the time before it. A window shorter than a step gets the next one. */
function splitAtEnd(
  points: Point[],
  window: TimeRange,
  step: number,
): Pick<Series, 'during' | 'after'> {
  const end = Math.max(window.end, window.start + step);
  return {
    during: points.filter(({ time }) => time > window.start && time <= end),
    after: points.filter(({ time }) => time > end && time <= window.end + 10 * MINUTE),
  };
}

/** A series that names no service stands for whatever reports it, such as a machine. */
export const ownerOf = ({ service, pod, cmdbId }: SeriesRef): string => service ?? pod ?? cmdbId;

export const valuesOf = (points: Point[]): number[] => points.map(({ value }) => value);

export const hasGap = (series: Series, from: Point, to: Point): boolean =>
  to.time - from.time > 1.5 * series.step;
