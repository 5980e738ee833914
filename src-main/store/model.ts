// The rows that every format and backend gives, named as in OpenTelemetry. Set only what the source
// states: the store guesses the rest, each by one rule.
import type { FaultRow } from '@contract/faults/faults';
import type { Micros } from '@contract/time';

/** Who wrote a row. */
export interface Origin {
  service?: string;
  pod?: string;
  node?: string;
  namespace?: string;
}

/** Any JSON values. Screens show nested ones under their dotted paths. */
export type Attributes = Record<string, unknown>;

/** The leap year in which a time without a year is held until the store knows better. */
export const PLACEHOLDER_YEAR = 2000;

/** A clock's reading as if it were in UTC. One that lacks its year lacks its zone too. */
export interface PartialTime {
  micros: number;
  lacks: 'zone' | 'year';
}
export type Time = Micros | PartialTime;

export interface LogRow extends Origin {
  /** Left out, it is that of the row before it in its file, if any row there has one. Null is none. */
  time?: Time | null;
  body?: string;
  /** A word or number as the source spells it. */
  level?: string;
  /** The source's own. Rows that repeat it along with their time, pod and body are kept once. */
  id?: string;
  traceId?: string;
  spanId?: string;
  /** A structured line, as JSON text. Its usual fields supply whatever the row leaves out. */
  fields?: string;
  attributes?: Attributes;
}

/** In the order of OpenTelemetry's numbers for them, from 1 on. */
export const SPAN_KINDS = ['internal', 'server', 'client', 'producer', 'consumer'] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

export interface SpanEvent {
  name: string;
  time: Micros;
  attributes: Attributes;
}

export interface SpanRow extends Origin {
  traceId: string;
  spanId: string;
  parentId?: string;
  start: Time;
  duration: Micros;
  operation: string;
  kind?: SpanKind;
  /** An HTTP or gRPC status code. */
  status?: number;
  /** Left out, it follows from `status`. */
  failed?: boolean;
  attributes?: Attributes;
  /** The attributes of the process that reported the span. */
  resource?: Attributes;
  events?: SpanEvent[];
}

/**
 * A `histogram` series is a cumulative part of one: a bucket, the count or the sum. A `delta` gives
 * each step's increase, and is stored as a counter. A `rate` was worked out by its source.
 */
export const METRIC_TYPES = ['gauge', 'counter', 'histogram', 'delta', 'rate'] as const;
export type MetricType = (typeof METRIC_TYPES)[number];

export interface Series extends Origin {
  name: string;
  labels: Record<string, string>;
  type?: MetricType;
  unit?: string;
  /** For a source that packs its labels into two texts, by which users may also ask for it. */
  spelling?: { metric: string; owner: string };
  /** The folders around the file that gave the series its name, outermost first. */
  folders?: string[];
  /** The source dropped a label, so its rows of one time belong to different series. */
  isMerged?: boolean;
  /** Keeps apart series that agree in all else, where their file numbers them. */
  part?: string;
}

export interface Point {
  time: Time;
  /** Null, NaN and the infinities are gaps. */
  value: number | null;
  /** Comes from the same record as an earlier point, such as a bucket, and is not counted again. */
  isDerived?: boolean;
}

/** An edge of a graph that a file or a system states. */
export interface Call {
  caller: string;
  callee: string;
}

/** Without a duration, the fault lasts until the data in its file's folder ends. */
export type FaultLabel = Omit<FaultRow, 'duration'> & {
  duration?: FaultRow['duration'];
  /** Where the usual rule does not find it from the pod. */
  statedService?: string;
};

export type Signal = 'logs' | 'spans' | 'points';

/** What each signal's rows are called. */
export const ROW_NAMES = { logs: 'logs', traces: 'spans', metrics: 'points' } as const;
