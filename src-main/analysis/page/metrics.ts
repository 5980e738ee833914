import type { MovedMetric } from '@contract/evidence';
import { millis, type TimeRange } from '@contract/time';
import type { Analysis } from '../diagnose';
import { hasGap, type Series } from '../observe/series';
import { keyOf } from '../phases';
import type { Move } from '../signals/resources';
import { magnitude } from '../statistics';

const MOST_METRICS = 12;
const MOST_OF_ONE_SERVICE = 5;
const MOST_OF_ONE_RESOURCE = 2;
const LEAST_RATIO = 1.5;

/** The first word that says what is measured, such as `memory`. */
const resourceOf = (name: string): string =>
  /^(?:container_|istio_|Pod|Node)?([A-Z]?[a-z]+)/.exec(name)?.[1] ?? name;

/** Those that back a suspect come first. Replicas and near twins do not fill the list. */
export function describeMetrics(
  { moves, findings, diagnosis }: Analysis,
  axis: TimeRange,
): MovedMetric[] {
  const reasons = diagnosis.suspects.flatMap((suspect) => suspect.reasons);
  const quoted = new Set(reasons.flatMap((reason) => ('series' in reason ? reason.series : [])));
  const backing = new Map(
    findings.flatMap(({ facts, strength }) =>
      'series' in facts ? [[facts.series, strength * (quoted.has(facts.series) ? 1.5 : 1)]] : [],
    ),
  );
  // A latency has no reading without calls, so silence is news only when a whole pod falls silent.
  const silent = new Set(
    findings.flatMap(({ facts }) => (facts.kind === 'metrics-stopped' ? facts.pod : [])),
  );
  const hasMoved = (move: Move): boolean =>
    move.during === null ? silent.has(move.series.ref.pod ?? '') : sizeOf(move) >= LEAST_RATIO;
  const sizeOf = ({ ratio }: Move): number => Math.max(ratio, 1 / ratio);
  const interest = (move: Move): number =>
    (backing.get(move.series.ref) ?? 0) + magnitude(sizeOf(move), 100) / (move.series.mesh ? 4 : 2);
  const sorted = moves.filter(hasMoved).sort((a, b) => interest(b) - interest(a));
  const distinct = firstOfEach(sorted, 1, ({ series: { ref } }) => keyOf(ref.service, ref.name));
  const varied = firstOfEach(distinct, MOST_OF_ONE_RESOURCE, ({ series: { ref } }) =>
    keyOf(ref.service, resourceOf(ref.name)),
  );
  return firstOfEach(varied, MOST_OF_ONE_SERVICE, ({ series }) => series.ref.service)
    .slice(0, MOST_METRICS)
    .map(({ series, before, during }) => ({
      series: series.ref,
      before,
      during,
      points: pointsOn(axis, series),
    }));
}

function firstOfEach(moves: Move[], count: number, key: (move: Move) => string | null): Move[] {
  const groups = [...Map.groupBy(moves, key).values()];
  const kept = new Set(groups.flatMap((group) => group.slice(0, count)));
  return moves.filter((move) => kept.has(move));
}

function pointsOn(axis: TimeRange, series: Series): MovedMetric['points'] {
  const shown = series.points.filter(({ time }) => time >= axis.start && time <= axis.end);
  return shown.flatMap((point, index) => {
    const last = shown[index - 1];
    const own = { time: millis(point.time), value: point.value };
    return last && hasGap(series, last, point)
      ? [{ time: millis(last.time + series.step), value: null }, own]
      : [own];
  });
}
