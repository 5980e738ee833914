import type { ByPhase, EvidenceLink, ReasonFacts, Share } from '@contract/evidence/evidence';
import type { TimeRange } from '@contract/time';
import type { LogLine } from './observe/logs';
import type { Span } from './observe/spans';
import { clamp } from './statistics';

/** A finding at least this strong is a visible effect. */
export const VISIBLE = 0.3;
/** To account for a finding, another must be at least this strong beside it. */
export const COMPARABLE = 0.6;
export const NEGLIGIBLE = 0.02;

/** What a metric measures. */
export type Topic =
  | 'cpu'
  | 'memory'
  | 'disk'
  | 'network'
  | 'handles'
  | 'life'
  | 'errors'
  | 'latency'
  | 'waiting'
  | 'traffic'
  | 'side-effect'
  | 'unknown';

/** One look at something, which was either as usual or odd. */
export interface Look {
  time: number;
  odd: boolean;
}

/** Something that changed, and the service that it points to. */
export interface Finding {
  service: string;
  facts: ReasonFacts;
  strength: number;
  /** Where else the change may come from: a service that this one calls, its caller, or any other. */
  mayFollow: 'nothing' | 'callee' | 'caller' | 'any';
  /** For a link to logs, the line from which the search text is taken. */
  link: EvidenceLink | { to: 'line'; line: LogLine; pattern: string; range: TimeRange };
  /** The odd spans of the window. */
  spans: Span[];
  looks: ByPhase<Look[]>;
  /** The looks are metric readings, which place a change only to within a step. */
  isCoarse: boolean;
  /** Findings of one topic say much the same. Left out, it is the kind of the facts. */
  topic?: Topic;
  /** A further test of whether trouble in another service is enough to account for this. */
  mayFollowFrom?: (service: string) => boolean;
}

export const shareOf = (looks: Look[]): Share => ({
  hits: looks.reduce((hits, { odd }) => hits + Number(odd), 0),
  of: looks.length,
});

export const rate = ({ hits, of }: Share): number => hits / Math.max(1, of);

function logLikelihood({ hits, of }: Share): number {
  const part = (count: number): number => (count > 0 ? count * Math.log(count / of) : 0);
  return part(hits) + part(of - hits);
}

/** Among hundreds of comparisons, chance alone gives log-likelihood ratios of about this. */
const CHANCE = 3;

export interface Rise {
  before: Share;
  during: Share;
  /** The part of what used to be normal that is now odd. */
  size: number;
  /** 0 where chance explains the rise, nearing 1 as the evidence grows. */
  confidence: number;
}

export function riseOf(before: Share, during: Share): Rise {
  const pooled = { hits: before.hits + during.hits, of: before.of + during.of };
  const evidence = logLikelihood(before) + logLikelihood(during) - logLikelihood(pooled);
  const rose = rate(during) > rate(before);
  return {
    before,
    during,
    size: rose ? (rate(during) - rate(before)) / (1 - rate(before)) : 0,
    confidence: rose ? clamp((evidence - CHANCE) / (evidence + CHANCE)) : 0,
  };
}

const EXAMPLE_TRACES = 5;
/** Peers make a baseline worth at most this many runs. */
const BACKED_RUNS = 200;

export interface SpanTest extends Rise, Pick<Finding, 'spans' | 'looks' | 'isCoarse'> {
  link: EvidenceLink;
}

/**
 * Compares how often like spans are odd. Null unless that rose by more than chance. `peers` says
 * how often other spans are, which backs a baseline that has few runs and no odd one.
 */
export function testSpans(
  runs: ByPhase<Span[]>,
  isOdd: (span: Span) => boolean,
  window: TimeRange,
  peers?: () => Share,
): SpanTest | null {
  const spans = runs.during.filter(isOdd);
  const [first] = spans;
  if (!first) return null;
  const rise = riseOf(
    { hits: runs.before.filter(isOdd).length, of: runs.before.length },
    { hits: spans.length, of: runs.during.length },
  );
  if (peers && rise.before.hits === 0 && rise.before.of < BACKED_RUNS) {
    const others = peers();
    const of = Math.min(BACKED_RUNS, others.of);
    const backed = riseOf({ hits: rate(others) * of, of }, rise.during);
    rise.confidence = Math.max(rise.confidence, backed.confidence);
  }
  if (rise.confidence === 0) return null;
  const look = (span: Span): Look => ({ time: span.time, odd: isOdd(span) });
  const { service, operation } = first;
  const traceIds = [...new Set(spans.map(({ traceId }) => traceId))].slice(0, EXAMPLE_TRACES);
  return {
    ...rise,
    spans,
    looks: {
      before: runs.before.map(look),
      during: runs.during.map(look),
      after: runs.after.map(look),
    },
    isCoarse: false,
    link: { to: 'traces', range: window, service, operation, traceIds },
  };
}

export const evidenceOf = ({
  spans,
  looks,
  isCoarse,
  link,
}: SpanTest): Pick<Finding, 'spans' | 'looks' | 'isCoarse' | 'link'> => ({
  spans,
  looks,
  isCoarse,
  link,
});

export const sharesOf = ({ before, during }: Rise): Pick<Rise, 'before' | 'during'> => ({
  before,
  during,
});
