import type {
  ByPhase,
  CallStats,
  Change,
  Evidence,
  OperationChange,
  ServiceEdge,
  ServiceNode,
} from '@contract/evidence/evidence';
import { edgesOf } from '@contract/evidence/neighbours';
import { micros } from '@contract/time';
import type { Analysis } from '../diagnose';
import { riseOf, VISIBLE } from '../finding';
import { perMinute } from '../observe/coverage';
import { isEntry, type Span } from '../observe/spans';
import { byPhase, filterPhases, groupPhases, keyOf, mapPhases } from '../phases';
import { meanMillis, total, type Traffic } from '../signals/mesh';
import { quantile } from '../statistics';

const MAX_NODES = 150;
const MAX_EDGES = 500;
const MAX_OPERATIONS = 100;
const MIN_CALLS = 5;
const SURE = 0.3;
/** In microseconds. */
const JITTER = 2000;
const NOTABLE_FIRST: Change[] = [
  'errors',
  'vanished',
  'slower',
  'appeared',
  'busier',
  'quieter',
  'none',
];

type Stats = ByPhase<CallStats>;

export const isUnserved = (span: Span, { calleeOf }: Analysis): boolean =>
  span.children.length === 0 && calleeOf(span) !== null;

/** A call that nobody served has failed, whatever its status says. */
export const hasFailed = (span: Span, analysis: Analysis): boolean =>
  span.isError || isUnserved(span, analysis);

/** The first suspect, if there is an effect to explain. */
export const causeOf = ({ diagnosis }: Analysis): string | undefined =>
  diagnosis.verdict === 'effect' ? diagnosis.suspects[0]?.service : undefined;

function spanStats(analysis: Analysis, runs: ByPhase<Span[]>): Stats {
  const failed = (span: Span): boolean => hasFailed(span, analysis);
  return byPhase((phase) => {
    const sample = analysis.observed.spanSamples[phase];
    const durations = runs[phase].map(({ duration }) => duration);
    const at = (share: number): CallStats['p50'] =>
      durations.length > 0 ? micros(quantile(durations, share)) : null;
    return {
      calls: durations.length * sample.stride,
      perMinute: perMinute(durations.length, sample),
      errors: runs[phase].filter(failed).length * sample.stride,
      p50: at(0.5),
      p95: at(0.95),
    };
  });
}

function meshStats(traffic: ByPhase<Traffic[]>): Stats {
  return byPhase((phase) => {
    const steps = traffic[phase];
    const calls = total(steps, 'calls');
    const seconds = total([...new Map(steps.map((step) => [step.time, step])).values()], 'seconds');
    return {
      calls: Math.round(calls),
      perMinute: seconds > 0 ? (60 * calls) / seconds : 0,
      errors: Math.round(total(steps, 'errors') + total(steps, 'timeouts')),
      p50: calls > 0 ? micros(Math.round(1000 * meanMillis(steps))) : null,
      p95: null,
    };
  });
}

const slowdownOf = ({ before, during }: Stats, at: 'p50' | 'p95'): number =>
  ((during[at] ?? 0) + JITTER) / ((before[at] ?? Infinity) + JITTER);

/** Whether more calls were slow than chance explains. A percentile of a few calls is erratic. */
function hasMoreSlowCalls(runs: ByPhase<Span[]>, { before }: Stats): boolean {
  const limit = Math.max(before.p95 ?? 0, 2 * (before.p50 ?? 0));
  const slow = byPhase((phase) => ({
    hits: runs[phase].filter(({ duration }) => duration > limit).length,
    of: runs[phase].length,
  }));
  return riseOf(slow.before, slow.during).confidence >= SURE;
}

function changeOf(stats: Stats, mayBeSlower: boolean): Change {
  const { before, during } = stats;
  const errors = riseOf(
    { hits: before.errors, of: before.calls },
    { hits: during.errors, of: during.calls },
  );
  if (errors.confidence > 0) return 'errors';
  if (before.calls === 0) return during.calls >= MIN_CALLS ? 'appeared' : 'none';
  const isSlower = slowdownOf(stats, 'p50') >= 2 || slowdownOf(stats, 'p95') >= 5;
  if (isSlower && mayBeSlower && during.calls >= MIN_CALLS) return 'slower';
  // Calls that are rare at the best of times come and go by chance.
  if (Math.max(before.perMinute, during.perMinute) < 2 * MIN_CALLS) return 'none';
  if (during.calls === 0) return 'vanished';
  if (during.perMinute >= 2 * before.perMinute) return 'busier';
  return during.perMinute <= before.perMinute / 2 ? 'quieter' : 'none';
}

const notableFirst = <T extends { change: Change; stats: Stats }>(items: T[]): T[] =>
  items.toSorted(
    (a, b) =>
      NOTABLE_FIRST.indexOf(a.change) - NOTABLE_FIRST.indexOf(b.change) ||
      b.stats.during.errors - a.stats.during.errors ||
      slowdownOf(b.stats, 'p50') - slowdownOf(a.stats, 'p50'),
  );

function fromSpans(analysis: Analysis, runs: ByPhase<Span[]>): { change: Change; stats: Stats } {
  const stats = spanStats(analysis, runs);
  if (analysis.observed.baseline.traces.length === 0) return { stats, change: 'none' };
  return { stats, change: changeOf(stats, hasMoreSlowCalls(runs, stats)) };
}

function fromMesh(traffic: ByPhase<Traffic[]>): { change: Change; stats: Stats } {
  const stats = meshStats(traffic);
  return { stats, change: changeOf(stats, true) };
}

export function describeOperations(analysis: Analysis): OperationChange[] {
  const { spans } = analysis.observed;
  const groups = groupPhases(spans, ({ operationKey }) => operationKey);
  return notableFirst(
    groups.map((runs) => {
      const { service, operation, type } = runs.first;
      return { service, operation, type, ...fromSpans(analysis, runs) };
    }),
  ).slice(0, MAX_OPERATIONS);
}

function describeNodes(analysis: Analysis, shown: Set<string>): ServiceNode[] {
  const { diagnosis, observed, mesh, findings } = analysis;
  const entries = filterPhases(observed.spans, isEntry);
  const served = new Map(
    groupPhases(entries, ({ service }) => service).map((runs) => [runs.first.service, runs]),
  );
  const scores = new Map(diagnosis.suspects.map(({ service, score }) => [service, score]));
  const cause = causeOf(analysis);
  return Array.from(shown, (service) => {
    const score = scores.get(service) ?? 0;
    const runs = served.get(service);
    const incoming = mesh.filter(({ callee }) => callee === service);
    const traffic = runs
      ? fromSpans(analysis, runs)
      : fromMesh(byPhase((phase) => incoming.flatMap(({ sent }) => sent[phase])));
    const isAffected =
      traffic.change !== 'none' ||
      findings.some((finding) => finding.service === service && finding.strength >= VISIBLE);
    const role = service === cause ? 'cause' : isAffected ? 'affected' : 'normal';
    return { service, score, role: diagnosis.verdict === 'effect' ? role : 'normal', ...traffic };
  });
}

function describeEdges(analysis: Analysis): ServiceEdge[] {
  const { observed, calleeOf, mesh } = analysis;
  const edges = new Map<string, ServiceEdge>();
  for (const { caller, callee, sent } of mesh) {
    edges.set(keyOf(caller, callee), { caller, callee, ...fromMesh(sent) });
  }
  const calls = byPhase((phase) =>
    observed.spans[phase].flatMap((span) => {
      const callee = calleeOf(span);
      if (callee !== null) return { caller: span.service, callee, span };
      // Without a span of the caller's for the call, the callee's stands in.
      return span.children
        .filter(({ service }) => service !== span.service)
        .map((child) => ({ caller: span.service, callee: child.service, span: child }));
    }),
  );
  for (const group of groupPhases(calls, ({ caller, callee }) => keyOf(caller, callee))) {
    const { caller, callee } = group.first;
    const runs = mapPhases(group, ({ span }) => span);
    edges.set(keyOf(caller, callee), { caller, callee, ...fromSpans(analysis, runs) });
  }
  return notableFirst([...edges.values()]);
}

/** Of a large system: the cause with its callers and callees, then what changed, then the rest. */
export function describeGraph(analysis: Analysis): Pick<Evidence, 'nodes' | 'edges'> {
  const { suspects } = analysis.diagnosis;
  const known = new Set(suspects.map(({ service }) => service));
  const all = describeEdges(analysis).filter(
    ({ caller, callee }) => known.has(caller) && known.has(callee),
  );
  const cause = causeOf(analysis);
  const ofCause = cause === undefined ? [] : edgesOf(cause, all);
  const ends = (edges: ServiceEdge[]): string[] =>
    edges.flatMap(({ caller, callee }) => [caller, callee]);
  const wanted = new Set([
    ...(cause === undefined ? [] : [cause]),
    ...ends(ofCause).slice(0, MAX_NODES),
    ...suspects.flatMap(({ service, reasons }) => (reasons.length > 0 ? service : [])),
    ...ends(all),
    ...known,
  ]);
  const shown = new Set([...wanted].slice(0, MAX_NODES));
  const edges = [...new Set([...ofCause, ...all])]
    .filter(({ caller, callee }) => shown.has(caller) && shown.has(callee))
    .slice(0, MAX_EDGES);
  return { nodes: describeNodes(analysis, shown), edges: notableFirst(edges) };
}
