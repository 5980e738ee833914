import type { ByPhase } from '@contract/evidence/evidence';
import { sum } from '@contract/sum';
import { SECOND, type TimeRange } from '@contract/time';
import { riseOf, sharesOf, type Finding, type Look } from '../finding';
import type { Observed } from '../observe';
import { MESH_CALLS, MESH_TIME, type Series } from '../observe/series';
import { byPhase, keyOf, mapPhases } from '../phases';
import { bestBy, magnitude, median } from '../statistics';
import { failureStrength } from './failures';
import { learnSpread } from './links';

const DEADLINE_EXCEEDED = 4;
/** Differences of less than this, in milliseconds, are jitter. */
const JITTER = 5;
const FULL_SLOWDOWN = 100;
/** Means by the minute are blunter than spans. */
const WEIGHT = 0.8;
const MIN_CALLS = 5;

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
const isTime = ({ ref }: Series): boolean => ref.name.startsWith(MESH_TIME);
const isAtCaller = ({ mesh }: Series): boolean => mesh?.side === 'source';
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
        if (isTime(series)) step.millis += amount;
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
    const atCaller = all.filter(isAtCaller);
    const served = trafficOf(all.filter((one) => !isAtCaller(one)));
    const sent = atCaller.length > 0 ? trafficOf(atCaller) : served;
    const isSlowAtCallee = addedMillis(served) > Math.max(JITTER, addedMillis(sent) / 2);
    return { caller: mesh.caller, callee: mesh.callee, sent, served, isSlowAtCallee, series: all };
  });
}

type Shown = Omit<Finding, 'service' | 'facts' | 'strength'>;

/** Links to the series that was highest in the window. */
function show(candidates: Series[], looks: ByPhase<Look[]>, range: TimeRange): Shown | null {
  const highest = bestBy(candidates, ({ during }) => sum(during.map(({ value }) => value)));
  if (!highest) return null;
  const link = { to: 'metric', series: highest.ref, range } as const;
  return { mayFollow: 'callee', link, spans: [], looks, isCoarse: true };
}

function findFailing({ caller, callee, sent, series }: MeshEdge, window: TimeRange): Finding[] {
  const shares = byPhase((phase) => ({
    hits: Math.round(total(sent[phase], 'errors')),
    of: Math.round(total(sent[phase], 'calls')),
  }));
  const rise = riseOf(shares.before, shares.during);
  const looks = mapPhases(sent, ({ time, calls, errors }) => ({
    time,
    odd: errors > (calls * rise.size) / 4,
  }));
  const shown = show(series.filter(isCalls).filter(isFailure), looks, window);
  if (!shown) return [];
  const facts = { kind: 'mesh-errors', caller, callee, ...sharesOf(rise) } as const;
  return [{ ...shown, service: callee, facts, strength: WEIGHT * failureStrength(rise) }];
}

/** A rise in the time of `outer` that `inner` does not account for. */
function findRemainder(
  outer: ByPhase<Traffic[]>,
  inner: ByPhase<Traffic[]>,
  series: Series[],
  window: TimeRange,
): { shown: Shown; strength: number; before: number; during: number } | null {
  const rest = byPhase((phase) => {
    const within = new Map(inner[phase].map(({ time, millis }) => [time, millis]));
    return outer[phase].map((step) => ({
      ...step,
      millis: step.millis - (within.get(step.time) ?? 0),
    }));
  });
  const before = Math.max(0, usualMillis(rest.before));
  const during = meanMillis(rest.during);
  const looks = mapPhases(rest, (step) => ({
    time: step.time,
    odd: meanMillis([step]) > (before + during) / 2,
  }));
  const shown = show(series.filter(isTime), looks, window);
  const calls = total(rest.during, 'calls');
  if (!shown || Math.min(total(rest.before, 'calls'), calls) < MIN_CALLS) return null;
  // A slow whole leaves a remainder even when the counters are only a little out of step.
  const unit = before + JITTER + total(inner.during, 'millis') / calls / 10;
  const strength = WEIGHT * magnitude(1 + (during - before) / unit, FULL_SLOWDOWN);
  return { shown, strength, before, during };
}

/** The mesh cannot tell which way was slow, so spans, which can, count for more. */
function findSlowLinks(edges: MeshEdge[], { window, baseline }: Observed): Finding[] {
  const links = edges.map(({ caller, callee, sent, served, series }) => {
    const slow = served.during.length > 0 ? findRemainder(sent, served, series, window) : null;
    return { caller, callee, slow, strength: slow?.strength ?? 0 };
  });
  const spreadOf = learnSpread(links);
  const weight = baseline.traces.length > 0 ? 0.5 : 1;
  return links.flatMap(({ slow, ...link }): Finding | [] => {
    if (!slow) return [];
    const { shown, strength, ...levels } = slow;
    const { caller, callee } = link;
    const spread = spreadOf(link);
    return {
      ...shown,
      service: spread.caller.share > spread.callee.share ? caller : callee,
      facts: { kind: 'mesh-slow-link', caller, callee, ...levels },
      strength: weight * strength,
    };
  });
}

function findSlowInside(
  service: string,
  incoming: Series[],
  outgoing: Series[],
  window: TimeRange,
): Finding[] {
  const served = trafficOf(incoming.filter((one) => !isAtCaller(one)));
  const slow = findRemainder(served, trafficOf(outgoing.filter(isAtCaller)), incoming, window);
  if (!slow) return [];
  const { shown, strength, ...levels } = slow;
  return [{ ...shown, service, facts: { kind: 'mesh-slow-inside', ...levels }, strength }];
}

export function findMeshChanges(observed: Observed, edges: MeshEdge[]): Finding[] {
  const { window } = observed;
  const seriesOf = (some: MeshEdge[] = []): Series[] => some.flatMap(({ series }) => series);
  const outgoing = Map.groupBy(edges, ({ caller }) => caller);
  return [
    ...edges.flatMap((edge) => findFailing(edge, window)),
    ...findSlowLinks(edges, observed),
    ...[...Map.groupBy(edges, ({ callee }) => callee)].flatMap(([service, incoming]) =>
      findSlowInside(service, seriesOf(incoming), seriesOf(outgoing.get(service)), window),
    ),
  ];
}
