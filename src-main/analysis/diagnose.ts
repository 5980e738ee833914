import type { Diagnosis, EvidenceInput, Reason } from '@contract/evidence/evidence';
import type { WorkContext } from '../jobs/work';
import { likelyFaultKind } from './faultKind';
import type { Finding } from './finding';
import { observe, type Observed } from './observe';
import type { BlindScope } from './observe/coverage';
import { loadExamples, searchTextOf } from './observe/logs';
import { ownerOf } from './observe/series';
import { rank, type Weighed } from './rank';
import { callsOf, learnCallees, untracedCallsOf, type CalleeOf } from './signals/calls';
import { findErrors, findUnanswered } from './signals/failures';
import { findSlowLinks, findSlowWork } from './signals/latency';
import { findChangedPatterns, toLogFinding, type ChangedPattern } from './signals/logs';
import { findMeshChanges, readMesh, type MeshEdge } from './signals/mesh';
import { findMetricChanges } from './signals/metrics';
import { findPodChanges } from './signals/pods';
import { CallGraph } from './graph';
import { weighMoves, type MetricChange } from './metrics/changes';
import { findMoves } from './metrics/moves';
import { findChangedSteps } from './signals/steps';
import { timeEffect } from './timing';
import { confidenceIn, examine, verdictOf } from './verdict';
import { suspectLocator } from './location';

/** A diagnosis, and the workings that the evidence page also shows. */
export interface Analysis {
  diagnosis: Diagnosis;
  observed: Observed;
  findings: Finding[];
  calleeOf: CalleeOf;
  mesh: MeshEdge[];
  changes: MetricChange[];
  patterns: ChangedPattern[];
}

/** Ranks the services by the telemetry in and around a window. It reads no label. */
export async function diagnose(
  store: BlindScope['store'],
  input: EvidenceInput,
  { signal }: WorkContext = {},
): Promise<Diagnosis> {
  return (await analyse({ ...input, store, signal })).diagnosis;
}

export async function analyse(scope: BlindScope): Promise<Analysis> {
  const observed = await observe(scope);
  const calleeOf = learnCallees(observed.spans);
  const mesh = readMesh(observed);
  const changes = weighMoves(observed, findMoves(observed));
  const patterns = findChangedPatterns(observed);
  const findings = [
    ...findMetricChanges(observed, changes),
    ...findPodChanges(observed),
    ...findMeshChanges(observed, mesh),
    ...patterns.map((pattern) => toLogFinding(pattern, observed)),
    ...(observed.baseline.traces.length > 0 ? findInTraces(observed, calleeOf, mesh) : []),
  ];
  const diagnosis = await conclude(scope, { observed, findings, calleeOf, changes });
  return { diagnosis, observed, findings, calleeOf, mesh, changes, patterns };
}

const findInTraces = (observed: Observed, calleeOf: CalleeOf, mesh: MeshEdge[]): Finding[] => [
  ...findSlowWork(observed, calleeOf),
  ...findSlowLinks(observed, calleeOf, mesh),
  ...findUnanswered(observed, calleeOf),
  ...findErrors(observed, calleeOf),
  ...findChangedSteps(observed, calleeOf),
];

async function conclude(
  scope: BlindScope,
  { observed, findings, calleeOf, changes }: Omit<Analysis, 'diagnosis' | 'mesh' | 'patterns'>,
): Promise<Diagnosis> {
  const services = servicesOf(observed);
  const graph = new CallGraph([
    ...observed.stated,
    ...observed.series.flatMap(({ link }) => link ?? []),
    ...callsOf(observed),
    ...untracedCallsOf(observed, calleeOf),
  ]);
  const ranked = rank(findings, services, graph);
  const examples = await loadExamples(
    scope,
    ranked.flatMap(({ reasons }) =>
      reasons.flatMap(({ finding: { link } }) => (link.to === 'line' ? link.line : [])),
    ),
  );
  const toReason = ({ finding: { facts, strength, link }, explainedBy }: Weighed): Reason => ({
    ...facts,
    strength,
    explainedBy,
    link:
      link.to === 'line'
        ? {
            to: 'logs',
            range: link.range,
            service: link.line.service,
            search: searchTextOf(link.pattern, examples.get(link.line.messageId) ?? ''),
          }
        : link,
  });
  const examined = examine(observed, changes, graph, services);
  const verdict = verdictOf(findings, examined);
  const locationOf = suspectLocator(observed, ranked);
  return {
    verdict,
    confidence: verdict === 'effect' ? confidenceIn(ranked) : null,
    examined,
    suspects: ranked.map((suspect) => ({
      service: suspect.service,
      score: suspect.score,
      victimOf: suspect.victimOf,
      ...locationOf(suspect),
      faultKind: likelyFaultKind(suspect.ownFindings),
      reasons: suspect.reasons.map(toReason),
    })),
    ...timeEffect(findings, observed.window),
  };
}

/** Those with data in the window or, if anything has, in the baseline. */
function servicesOf({ spans, logs, series }: Observed): Set<string> {
  const namesIn = (phase: 'before' | 'during'): string[] => [
    ...[...spans[phase], ...logs[phase]].map(({ service }) => service),
    ...series.flatMap((one) => (one[phase].length > 0 ? ownerOf(one.ref) : [])),
  ];
  const present = namesIn('during');
  return new Set(present.length > 0 ? [...present, ...namesIn('before')] : []);
}
