import type { Micros, Millis, Seconds, TimeRange } from '@contract/time';
import type { Firing } from '../backend';

export type ShopFault = Omit<Firing, 'name'>;

export interface ShopIdentity {
  seed: number;
  /** When the shop opened: counters start here and there is no telemetry before it. */
  origin: Millis;
}

export interface ShopOptions extends ShopIdentity {
  /** The firings that overlap a range. What lies in the past never changes. */
  faults: (range: TimeRange) => ShopFault[];
}

export interface ShopLog {
  id: string;
  time: Millis;
  pod: string;
  /** The line as the pod wrote it, often JSON. */
  line: string;
}

export interface ShopSpan {
  traceId: string;
  id: string;
  /** Empty for a root. */
  parent: string;
  service: string;
  operation: string;
  type: 'request' | 'external';
  time: Micros;
  duration: Micros;
  statusCode: number;
}

/** A row of a metric export. Counters are cumulative. */
export interface ShopMetricRow {
  time: Seconds;
  cmdbId: string;
  kpiName: string;
  value: number;
}

/**
 * Telemetry as a function of seed, time and faults. It has no clock: the caller never asks past
 * now. Ranges include both ends. Iterables are lazy and work in small steps, so the caller can
 * stream them and let other requests run in between.
 */
export interface Shop {
  /** In time order. */
  logs(range: TimeRange): Iterable<ShopLog>;
  /** For each trace with spans that start in the range, those spans in start order. */
  traces(range: TimeRange): Iterable<ShopSpan[]>;
  /** Empty for an unknown id. */
  trace(id: string): ShopSpan[];
  /** How many logs lie from `start` until just before `end`, without making them. */
  logCount(start: Millis, end: Millis): number;
  /** What `/metric` shows: gauges as they are, `_total` names as rates per second. */
  liveMetric(
    pod: string,
    name: string,
    range: TimeRange,
    step: Seconds,
  ): { time: Seconds; value: number }[];
  /** The export rows of one container or istio metric, in time order. */
  metricRows(name: string, range: TimeRange, step: Seconds): Iterable<ShopMetricRow>;
  /** The same for every metric at once. */
  allMetricRows(range: TimeRange, step: Seconds): Iterable<ShopMetricRow>;
}
