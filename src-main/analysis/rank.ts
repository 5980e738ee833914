import { sum } from '@contract/sum';
import { COMPARABLE, NEGLIGIBLE, VISIBLE, type Finding } from './finding';
import type { CallGraph } from './graph';
import type { Span } from './observe/spans';
import { keyOf } from './phases';
import { bestBy } from './statistics';

/** What is left of a finding that another service's trouble explains. */
const VICTIM_WEIGHT = 0.3;
/** Each further kind of reason counts this much less, so that many weak ones make no strong one. */
const DECAY = 0.25;
/** The part of a score that depends on how much of all the trouble the service can account for. */
const REACH_WEIGHT = 0.6;
const MAX_FINDINGS = 300;
/** One service's many like series must not crowd out the others. */
const MAX_ALIKE = 8;
const MAX_REASONS = 6;

export interface Weighed {
  finding: Finding;
  /** Every service whose trouble could account for it. */
  explainers: Set<string>;
  explainedBy: string | null;
  weight: number;
}

export interface Ranked {
  service: string;
  score: number;
  victimOf: string | null;
  /** The strongest of each kind, strongest first. */
  reasons: Weighed[];
  /** All that no other service accounts for, strongest first. */
  ownFindings: Finding[];
}

const kindOf = ({ topic, facts }: Finding): string => topic ?? facts.kind;

function withAncestors(spans: Span[]): Set<Span> {
  const found = new Set(spans);
  for (const { parent } of found) if (parent) found.add(parent);
  return found;
}

/** Tells causes from victims: a change that trouble further down accounts for weighs less. */
function weigh(findings: Finding[], graph: CallGraph): Weighed[] {
  const causes = findings
    .filter(({ strength, mayFollow }) => strength >= VISIBLE && mayFollow !== 'any')
    .map((cause) => ({ cause, above: withAncestors(cause.spans) }));

  const explainersOf = (finding: Finding): Finding[] => {
    const { service, spans, mayFollow, mayFollowFrom, strength, facts } = finding;
    if (mayFollow === 'caller' && 'caller' in facts) {
      // A caller that is short of resources is slow to pick up its answers.
      return causes.flatMap(({ cause }) =>
        cause.service === facts.caller &&
        cause.facts.kind === 'metric-rose' &&
        cause.mayFollow === 'nothing' &&
        cause.strength >= COMPARABLE * strength
          ? cause
          : [],
      );
    }
    if (mayFollow !== 'callee') return [];
    const below =
      'callee' in facts && facts.callee !== service
        ? new Set([facts.callee])
        : graph.dependenciesOf(service);
    return causes.flatMap(({ cause, above }) => {
      if (!below.has(cause.service) || cause.strength < COMPARABLE * strength) return [];
      if (mayFollowFrom?.(cause.service) === false) return [];
      // Where both are seen in traces, it must be in the same requests.
      if (spans.length === 0 || cause.spans.length === 0) return cause;
      return spans.filter((span) => above.has(span)).length >= spans.length / 2 ? cause : [];
    });
  };
  const explanations = new Map(findings.map((finding) => [finding, explainersOf(finding)]));
  const isRoot = (finding: Finding): boolean => explanations.get(finding)?.length === 0;
  const likeliest = (some: Finding[]): Finding | undefined =>
    bestBy(some, (finding) => finding.strength + Number(isRoot(finding)));
  const main = likeliest(causes.map(({ cause }) => cause));

  return [...explanations]
    .map(([finding, candidates]): Weighed => {
      const { service, strength, mayFollow } = finding;
      const followsMain = mayFollow === 'any' && main && main.strength >= COMPARABLE * strength;
      const cause = followsMain ? main : likeliest(candidates);
      const explainers = new Set(candidates.map((one) => one.service));
      return cause && cause.service !== service
        ? { finding, explainers, explainedBy: cause.service, weight: strength * VICTIM_WEIGHT }
        : { finding, explainers, explainedBy: null, weight: strength };
    })
    .sort((a, b) => b.weight - a.weight);
}

/** Each service's share of all services' trouble: its own, and what it could account for. */
function reachesOf(byService: Map<string, Weighed[]>): Map<string, number> {
  const troubles = [...byService.values()].flatMap((own) => {
    const direct = own.filter(({ finding }) => finding.mayFollow !== 'any');
    return bestBy(direct, ({ finding }) => finding.strength) ?? [];
  });
  const whole = sum(troubles.map(({ finding }) => finding.strength));
  const reaches = new Map<string, number>();
  for (const { finding, explainers } of troubles) {
    for (const service of [finding.service, ...explainers]) {
      reaches.set(service, (reaches.get(service) ?? 0) + finding.strength / whole);
    }
  }
  return reaches;
}

function notableOf(findings: Finding[]): Finding[] {
  const strongestFirst = (a: Finding, b: Finding): number => b.strength - a.strength;
  const sorted = findings.filter(({ strength }) => strength >= NEGLIGIBLE).sort(strongestFirst);
  const alike = Map.groupBy(sorted, (finding) => keyOf(finding.service, kindOf(finding)));
  // A crowd of loud victims must not push out a quieter cause before they are told apart.
  const precedence = ({ strength, mayFollow }: Finding, place: number): number =>
    place === 0 && strength >= VISIBLE ? 1 + Number(mayFollow === 'nothing') : 0;
  return [...alike.values()]
    .flatMap((some) =>
      some.slice(0, MAX_ALIKE).map((finding, place) => ({
        finding,
        priority: precedence(finding, place) + finding.strength,
      })),
    )
    .sort((a, b) => b.priority - a.priority)
    .slice(0, MAX_FINDINGS)
    .map(({ finding }) => finding);
}

export function rank(findings: Finding[], services: Set<string>, graph: CallGraph): Ranked[] {
  const byService = Map.groupBy(weigh(notableOf(findings), graph), (one) => one.finding.service);
  const reaches = reachesOf(byService);
  return [...new Set([...services, ...byService.keys()])]
    .map((service): Ranked => {
      const own = byService.get(service) ?? [];
      const byKind = Map.groupBy(own, ({ finding }) => kindOf(finding));
      const reasons = [...byKind.values()].flatMap(([first]) => first ?? []).slice(0, MAX_REASONS);
      const evidence = sum(reasons.map(({ weight }, place) => weight * DECAY ** place));
      const reach = 1 - REACH_WEIGHT + REACH_WEIGHT * (reaches.get(service) ?? 0);
      const loudest = bestBy(reasons, ({ finding }) => finding.strength);
      const isVictim = reasons.every(({ explainedBy, weight }) => explainedBy || weight < VISIBLE);
      return {
        service,
        score: (1 - DECAY) * evidence * reach,
        victimOf: (isVictim && loudest?.explainedBy) || null,
        reasons,
        ownFindings: own.flatMap(({ finding, explainedBy }) => (explainedBy ? [] : finding)),
      };
    })
    .sort((a, b) => b.score - a.score || a.service.localeCompare(b.service));
}
