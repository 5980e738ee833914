import type { CountedImpact } from '@contract/report/incident';
import { sum } from '@contract/sum';
import { SECOND, type TimeRange } from '@contract/time';
import type { Analysis } from '../diagnose';
import { countsFailures } from '../metrics/meanings';
import { hasGap, MESH_CALLS, type Series } from '../observe/series';
import { bestBy } from '../statistics';

/** What counters gained in the `seconds` up to `time`. */
interface Reading {
  time: number;
  seconds: number;
  requests: number;
  failed: number;
  isUsual: boolean;
}

function meshReadings({ mesh }: Analysis): Reading[] {
  return mesh.flatMap(({ sent }) =>
    [...sent.before, ...sent.during, ...sent.after].map((step) => ({
      ...step,
      requests: step.calls,
      failed: step.errors + step.timeouts,
      isUsual: sent.before.includes(step),
    })),
  );
}

const counterReadings = (series: Series): Reading[] =>
  series.points.map((point, index) => {
    const last = series.points[index - 1];
    const length = last && !hasGap(series, last, point) ? point.time - last.time : series.step;
    const requests = (point.value * length) / SECOND;
    const failed = countsFailures(series) ? requests : 0;
    const isUsual = series.before.includes(point);
    return { time: point.time, seconds: length / SECOND, requests, failed, isUsual };
  });

/** Of each service, one counter that tells failures apart: a second would count the same requests. */
function requestCounters({ observed: { series } }: Analysis): Series[] {
  return [...Map.groupBy(series, ({ ref }) => ref.service).values()].flatMap((own) => {
    // A counter of errors alone would say that every request failed.
    const withSuccesses = new Set(
      own.filter((one) => !countsFailures(one)).map(({ ref }) => ref.name),
    );
    const failures = own.filter((one) => countsFailures(one) && withSuccesses.has(one.ref.name));
    const name = bestBy(failures, ({ during }) => sum(during.map(({ value }) => value)))?.ref.name;
    return own.filter(({ ref }) => ref.name === name);
  });
}

/** Null when no counter of requests covers the period. */
export function countMetrics(analysis: Analysis, period: TimeRange): CountedImpact | null {
  const hasMesh = analysis.mesh.length > 0;
  const counters = hasMesh ? [] : requestCounters(analysis);
  const readings = hasMesh ? meshReadings(analysis) : counters.flatMap(counterReadings);
  const add = (some: Reading[]): CountedImpact['usual'] => {
    const requests = Math.round(sum(some.map((reading) => reading.requests)));
    return requests > 0
      ? { requests, failed: Math.round(sum(some.map(({ failed }) => failed))) }
      : null;
  };
  const during = add(
    readings.filter(
      ({ time, seconds }) => time > period.start && time - seconds * SECOND < period.end,
    ),
  );
  const names = hasMesh
    ? analysis.mesh.flatMap(({ series }) =>
        series.filter(({ ref }) => ref.name.startsWith(MESH_CALLS)),
      )
    : counters;
  return (
    during && {
      from: 'metrics',
      metrics: [...new Set(names.map(({ ref }) => ref.name))],
      during,
      usual: add(readings.filter(({ isUsual }) => isUsual)),
    }
  );
}
