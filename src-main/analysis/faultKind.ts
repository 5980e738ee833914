import type { LikelyFault, ReasonFacts } from '@contract/evidence/evidence';
import { VISIBLE, type Finding, type Topic } from './finding';

/** Causes, each before what it also brings about: filling memory takes CPU, and both slow calls. */
const CAUSES: LikelyFault[] = ['release', 'outage', 'memory', 'cpu', 'disk', 'network'];
/** Any busy process takes somewhat more memory. */
const MIN_MEMORY_GROWTH = 1.5;

const BY_FACTS: Partial<Record<ReasonFacts['kind'], LikelyFault>> = {
  'metrics-stopped': 'outage',
  unanswered: 'outage',
  'slow-request': 'network',
  'slow-answer': 'network',
  'mesh-slow-link': 'network',
  'slow-inside': 'slowdown',
  'slow-port': 'slowdown',
  'slow-untraced-call': 'slowdown',
  'mesh-slow-inside': 'slowdown',
  errors: 'errors',
  'mesh-errors': 'errors',
  'step-missing': 'logic',
  'step-added': 'logic',
};

const BY_TOPIC: Partial<Record<Topic, LikelyFault>> = {
  life: 'outage',
  cpu: 'cpu',
  memory: 'memory',
  disk: 'disk',
  network: 'network',
  errors: 'errors',
  latency: 'slowdown',
};

const kindOf = ({ facts, topic }: Finding): LikelyFault | undefined =>
  topic ? BY_TOPIC[topic] : BY_FACTS[facts.kind];

const isSlightGrowth = ({ facts, topic }: Finding): boolean =>
  topic === 'memory' &&
  facts.kind === 'metric-rose' &&
  facts.during < MIN_MEMORY_GROWTH * facts.before;

/** What a service's own findings, strongest first, look like together. */
export function likelyFaultKind(findings: Finding[]): LikelyFault | null {
  const least = Math.max(VISIBLE, (findings[0]?.strength ?? 0) / 2);
  const telling = findings.filter(({ strength }) => strength >= least);
  const kinds = telling.flatMap((finding) =>
    isSlightGrowth(finding) ? [] : (kindOf(finding) ?? []),
  );
  const isReplaced = findings.some(({ facts }) => facts.kind === 'pod-started' && facts.replaces);
  // A pod that was killed is replaced too.
  if (isReplaced && telling.length > 0 && !kinds.includes('outage')) kinds.push('release');
  return (
    CAUSES.find((kind) => kinds.includes(kind)) ??
    telling.flatMap((one) => kindOf(one) ?? [])[0] ??
    null
  );
}
