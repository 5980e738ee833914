import { z } from 'zod';
import type { TelemetrySignal } from '../telemetry/gaps';
import { MINUTE, timeRangeSchema, type Micros, type Millis, type TimeRange } from '../time';

/** How far the evidence looks before and after its window. */
export const EVIDENCE_MARGIN = 5 * MINUTE;

/** All that a diagnosis is told. The other windows are only left out of the baseline. */
export const evidenceInputSchema = z.object({
  window: timeRangeSchema,
  otherWindows: z.array(timeRangeSchema).max(100_000),
});
export type EvidenceInput = z.infer<typeof evidenceInputSchema>;

export type Verdict = 'effect' | 'no-effect' | 'no-data';

/** `before` stands for the baseline, which lies elsewhere when the minutes before are missing. */
export type Phase = 'before' | 'during' | 'after';
export type ByPhase<T> = Record<Phase, T>;

export interface SeriesRef {
  /** With `cmdbId`, the key of the series. */
  kpiName: string;
  cmdbId: string;
  name: string;
  /** Where `kpiName` spells out every label: the name with only those that tell the series apart. */
  shortName?: string;
  pod: string | null;
  service: string | null;
  /** A counter, given as its rate per second. */
  isRate: boolean;
}

/** The rows behind a reason. */
export type EvidenceLink = { range: TimeRange } & (
  | { to: 'logs'; service: string; /** Literal; may be empty. */ search: string }
  | { to: 'metric'; series: SeriesRef }
  | { to: 'traces'; service: string; operation: string; /** A few examples. */ traceIds: string[] }
);

/** How often something happened: `hits` times in `of` chances. */
export interface Share {
  hits: number;
  of: number;
}

interface Shares {
  before: Share;
  during: Share;
}

interface Levels {
  before: number;
  during: number;
}

/** The shares count the slow calls; `slow` is their median. */
interface Slowdown extends Shares {
  usual: Micros;
  slow: Micros;
}

interface Call {
  caller: string;
  callee: string;
}

export type ReasonFacts =
  | ({
      kind: 'metric-rose' | 'metric-fell';
      series: SeriesRef;
      /** The pod is new, so `before` is the level of its service's other pods. */
      isNewPod?: true;
    } & Levels)
  /** A metric of the calls between two services. */
  | ({ kind: 'link-changed'; series: SeriesRef } & Call & Levels)
  | { kind: 'metrics-stopped'; pod: string }
  | { kind: 'pod-started'; pod: string; replaces: string | null }
  | ({ kind: 'slow-inside' | 'slow-untraced-call'; operation: string } & Slowdown)
  /** Time lost on the way to the callee, at its port, or on the way back. */
  | ({ kind: 'slow-request' | 'slow-port' | 'slow-answer' } & Call & Slowdown)
  | ({ kind: 'unanswered' } & Call & Shares)
  | ({ kind: 'errors'; operation: string } & Shares)
  | ({ kind: 'mesh-errors' } & Call & Shares)
  /** Mean milliseconds for each request, by the service mesh. */
  | ({ kind: 'mesh-slow-inside' } & Levels)
  | ({ kind: 'mesh-slow-link' } & Call & Levels)
  /** The shares count the runs that lack the step, or that have the added one. */
  | ({
      kind: 'step-missing' | 'step-added';
      operation: string;
      step: string;
      /** The step is missing only from straight after this one. */ after?: string;
    } & Shares)
  /** Lines a minute. */
  | ({
      kind: 'log-appeared' | 'log-surged' | 'log-vanished';
      pattern: string;
      /** Only the pattern's error lines are counted. */
      isAsError?: true;
    } & Levels);

export type Reason = ReasonFacts & {
  /** From 0 to 1. */
  strength: number;
  /** The service further down whose trouble accounts for this, if there is one. */
  explainedBy: string | null;
  link: EvidenceLink;
};

/** What a suspect's reasons look like. `logic` is a change in what its code does. */
export type LikelyFault =
  'cpu' | 'memory' | 'disk' | 'network' | 'outage' | 'errors' | 'slowdown' | 'logic' | 'release';

export const CONFIDENCES = ['high', 'medium', 'low'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** Something whose lack limits a diagnosis. */
export type Lack = TelemetrySignal | 'baseline' | 'call-graph' | 'readings' | 'requests';

/** What a diagnosis could compare with a baseline. */
export interface Examined {
  services: number;
  /** In the window. */
  spans: number;
  logLines: number;
  series: number;
  lacks: Lack[];
}

export interface Suspect {
  service: string;
  /** From 0 to 1. It orders the suspects, and is no probability. */
  score: number;
  /** Set when the service looks like a victim of another. */
  victimOf: string | null;
  /** The one replica that is affected, of several. */
  pod: string | null;
  /** Its node, where the pods of other services there share the trouble. */
  node: string | null;
  faultKind: LikelyFault | null;
  /** Strongest first. Empty for a service in which nothing changed. */
  reasons: Reason[];
}

export interface Diagnosis {
  verdict: Verdict;
  /** In the first suspect. Null without an effect. */
  confidence: Confidence | null;
  examined: Examined;
  /** Every service with data, likeliest cause first. */
  suspects: Suspect[];
  /** From the start of the window. Null without an effect. */
  timeToEffect: Millis | null;
  /** From the end of the window; 0 when it was over by then. Null when the data shows no end. */
  timeToRecovery: Millis | null;
}

export interface CallStats {
  calls: number;
  perMinute: number;
  errors: number;
  /** Null without calls. For an edge known only from mesh metrics, `p50` is the mean. */
  p50: Micros | null;
  p95: Micros | null;
}

/** The most notable difference between the baseline and the window. */
export type Change = 'errors' | 'vanished' | 'slower' | 'appeared' | 'busier' | 'quieter' | 'none';

export interface ServiceNode {
  service: string;
  score: number;
  role: 'cause' | 'affected' | 'normal';
  change: Change;
  /** Of the calls that it served. */
  stats: ByPhase<CallStats>;
}

export interface ServiceEdge {
  caller: string;
  callee: string;
  change: Change;
  /** As the caller saw them. */
  stats: ByPhase<CallStats>;
}

export interface OperationChange {
  service: string;
  operation: string;
  /** Whether the service served the operation or called it, where the spans say. */
  type: 'request' | 'external' | null;
  change: Change;
  stats: ByPhase<CallStats>;
}

export interface MovedMetric {
  series: SeriesRef;
  before: number;
  /** Null when the series stopped. */
  during: number | null;
  /** Over `Evidence.axis`, in time order. A null value is a gap. */
  points: { time: Millis; value: number | null }[];
}

export interface PatternChange {
  service: string;
  pattern: string;
  /** Literal text that every line of the pattern holds; may be empty. */
  search: string;
  example: string;
  level: string | null;
  change: 'appeared' | 'vanished' | 'surged';
  counts: ByPhase<number>;
  perMinute: ByPhase<number>;
}

export interface TraceRef {
  traceId: string;
  start: Millis;
  duration: Micros;
  service: string;
  operation: string;
}

/** Everything that the evidence page shows. Each list is bounded, with the most changed first. */
export interface Evidence extends Diagnosis {
  /** The stretches of the axis. `before` and `after` may be empty, with `start` equal to `end`. */
  ranges: ByPhase<TimeRange>;
  /** From the start of `ranges.before` to the end of `ranges.after`. */
  axis: TimeRange;
  /** What each signal was compared with. Empty for a signal that could not be compared. */
  baseline: Record<TelemetrySignal, TimeRange[]>;
  /** Some of the baseline comes from outside `ranges.before`. */
  baselineBorrowed: boolean;
  /** There were too many traces or logs to read all, so counts are estimated from an even sample. */
  sampled: boolean;
  nodes: ServiceNode[];
  edges: ServiceEdge[];
  metrics: MovedMetric[];
  operations: OperationChange[];
  patterns: PatternChange[];
  /** A typical trace of the baseline, and one of the same request from the window. */
  traces: { before: TraceRef | null; during: TraceRef | null };
}
