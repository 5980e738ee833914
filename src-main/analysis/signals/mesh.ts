import type { ByPhase } from '@contract/evidence';
import { SECOND } from '@contract/time';
import { riseOf, sharesOf, type Finding, type Look } from '../finding';
import type { Observed } from '../observe';
import { MESH_CALLS, MESH_TIME, type Series } from '../observe/series';
import { byPhase, keyOf, mapPhases } from '../phases';
import { bestBy, magnitude, median, sum } from '../statistics';
import { failureStrength } from './failures';

const DEADLINE_EXCEEDED = 4;
/** Differences of less than this, in milliseconds, are jitter. */
const JITTER = 5;
const FULL_SLOWDOWN = 100;
/** Means by the minute are blunter than spans. */
const WEIGHT = 0.8;
const FEWEST_CALLS = 5;

/** What happened in one step of time. */
export interface Traffic {
  time: number;
  seconds: number;
  calls: number;
  errors: number;
  timeouts: number;
  millis: number;
}

/** An edge as the service mesh counted it. It knows services that have no spans. */
export interface MeshEdge {
  caller: string;
  callee: string;
  /** As the caller saw it, or else as the callee did. */
  sent: ByPhase<Traffic[]>;
  served: ByPhase<Traffic[]>;
  /** The callee's own proxy saw most of the time that the caller lost. */
  isSlowAtCallee: boolean;
  series: Series[];
}

const isCalls = ({ ref }: Series): boolean => ref.name.startsWith(MESH_CALLS);
const isFailure = ({ mesh }: Series): boolean =>
  (mesh?.grpcStatus ?? 0) !== 0 || (mesh?.httpStatus ?? 0) >= 500;

function trafficOf(all: Series[]): ByPhase<Traffic[]> {
  return byPhase((phase) => {
    const steps = new Map<number, Traffic>();
    for (const series of all) {
      const seconds = series.step / SECOND;
      for (const { time, value } of series[phase]) {
        const step = steps.get(time) ?? {
          time,
          seconds,
          calls: 0,
          errors: 0,
          timeouts: 0,
          millis: 0,
        };
        steps.set(time, step);
        const amount = series.ref.isRate ? value * seconds : value;
        if (series.ref.name.startsWith(MESH_TIME)) step.millis += amount;
        if (!isCalls(series)) continue;
        step.calls += amount;
        if (series.mesh?.grpcStatus === DEADLINE_EXCEEDED) step.timeouts += amount;
        else if (isFailure(series)) step.errors += amount;
      }
    }
    return [...steps.values()].sort((a, b) => a.time - b.time);
  });
}

export const total = (steps: Traffic[], field: keyof Traffic): number =>
  sum(steps.map((step) => step[field]));

export const meanMillis = (steps: Traffic[]): number =>
  total(steps, 'millis') / Math.max(1, total(steps, 'calls'));

const usualMillis = (steps: Traffic[]): number =>
  median(steps.filter(({ calls }) => calls > 0).map(({ millis, calls }) => millis / calls));

const addedMillis = ({ before, during }: ByPhase<Traffic[]>): number =>
  meanMillis(during) - usualMillis(before);

export function readMesh({ series, baseline }: Observed): MeshEdge[] {
  if (baseline.metrics.length === 0) return [];
  const groups = Map.groupBy(series, ({ mesh }) => mesh && keyOf(mesh.caller, mesh.callee));
  return [...groups.values()].flatMap((all) => {
    const mesh = all[0]?.mesh;
    if (!mesh || mesh.caller === mesh.callee) return [];
    const atCaller = all.filter((one) => one.mesh?.side === 'source');
    const served = trafficOf(all.filter((one) => one.mesh?.side !== 'source'));
    const sent = atCaller.length > 0 ? trafficOf(atCaller) : served;
    const isSlowAtCallee = addedMillis(served) > Math.max(JITTER, addedMillis(sent) / 2);
    return { caller: mesh.caller, callee: mesh.callee, sent, served, isSlowAtCallee, series: all };
  });
}

export function findMeshChanges({ window }: Observed, edges: MeshEdge[]): Finding[] {
  const evidence = (
    candidates: Series[],
    looks: ByPhase<Look[]>,
  ): Omit<Finding, 'service' | 'facts' | 'strength'> | null => {
    const shown = bestBy(candidates, ({ during }) => sum(during.map(({ value }) => value)));
    if (!shown) return null;
    const link = { to: 'metric', series: shown.ref, range: window } as const;
    return { mayFollow: 'callee', link, spans: [], looks, isCoarse: true };
  };

  const failing = edges.flatMap(({ caller, callee, sent, series }): Finding | [] => {
    const shares = byPhase((phase) => ({
      hits: Math.round(total(sent[phase], 'errors')),
      of: Math.round(total(sent[phase], 'calls')),
    }));
    const rise = riseOf(shares.before, shares.during);
    const looks = mapPhases(sent, ({ time, calls, errors }) => ({
      time,
      odd: errors > (calls * rise.size) / 4,
    }));
    const shown = evidence(series.filter(isCalls).filter(isFailure), looks);
    if (!shown) return [];
    return {
      ...shown,
      service: callee,
      facts: { kind: 'mesh-errors', caller, callee, ...sharesOf(rise) },
      strength: WEIGHT * failureStrength(rise),
    };
  });

  /** The time of `outer` that `inner` does not account for. */
  const slowdown = (outer: ByPhase<Traffic[]>[], inner: ByPhase<Traffic[]>[], all: Series[]) => {
    const rest = byPhase((phase) => {
      const within = Map.groupBy(
        inner.flatMap((one) => one[phase]),
        ({ time }) => time,
      );
      const steps = Map.groupBy(
        outer.flatMap((one) => one[phase]),
        ({ time }) => time,
      );
      return [...steps].map(([time, parts]) => ({
        ...(parts[0] as Traffic),
        calls: total(parts, 'calls'),
        millis: total(parts, 'millis') - total(within.get(time) ?? [], 'millis'),
      }));
    });
    const before = Math.max(0, usualMillis(rest.before));
    const during = meanMillis(rest.during);
    const looks = mapPhases(rest, (step) => ({
      time: step.time,
      odd: meanMillis([step]) > (before + during) / 2,
    }));
    const shown = evidence(
      all.filter((one) => !isCalls(one)),
      looks,
    );
    const fewest = Math.min(total(rest.before, 'calls'), total(rest.during, 'calls'));
    if (!shown || fewest < FEWEST_CALLS) return null;
    // A slow whole leaves a remainder even when the counters are only a little out of step.
    const unit = before + JITTER + meanMillis(inner.flatMap((one) => one.during)) / 10;
    const strength = WEIGHT * magnitude(1 + (during - before) / unit, FULL_SLOWDOWN);
    return { rest: { ...shown, strength }, levels: { before, during } };
  };

  const links = edges.flatMap(({ caller, callee, sent, served, series }): Finding | [] => {
    const slow = served.during.length > 0 && slowdown([sent], [served], series);
    if (!slow) return [];
    const facts = { kind: 'mesh-slow-link', caller, callee, ...slow.levels } as const;
    // The mesh cannot tell which way was slow.
    return { ...slow.rest, strength: slow.rest.strength / 2, service: caller, facts };
  });

  const inside = [...Map.groupBy(edges, ({ callee }) => callee)].flatMap(
    ([service, incoming]): Finding | [] => {
      const slow = slowdown(
        incoming.map(({ served }) => served),
        edges.filter(({ caller }) => caller === service).map(({ sent }) => sent),
        incoming.flatMap(({ series }) => series),
      );
      if (!slow) return [];
      return { ...slow.rest, service, facts: { kind: 'mesh-slow-inside', ...slow.levels } };
    },
  );
  return [...failing, ...links, ...inside];
}
