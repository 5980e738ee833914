import { micros, seconds, type Micros, type Millis, type TimeRange } from '@contract/time';
import { z } from 'zod';
import { ENDPOINTS } from './endpoints';
import type { Transport } from './http/transport';
import { orEmpty, rangeQuery, textTime } from './wire';

export interface LivePoint {
  time: Millis;
  /** Null for a gap. */
  value: number | null;
}

export interface LiveLogCount {
  /** The start of an hour, or of a UTC day. */
  time: Millis;
  count: number;
}

export interface LiveTrace {
  id: string;
  operation: string;
  start: Micros;
  duration: Micros;
  failed: boolean;
}

export interface LiveSpan {
  id: string;
  /** Null for a root. It may name a span that is absent. */
  parent: string | null;
  service: string;
  operation: string;
  type: string;
  start: Micros;
  duration: Micros;
  /** The HTTP status, or 0. */
  status: number;
}

const LOG_COUNT_WINDOWS = { day: 1, week: 2, 'two-weeks': 3 } as const;

/** `/metric` has no other. */
export const CHART_STEP = seconds(60);
/** Prometheus refuses more than 11,000 points. */
const METRIC_SLICE_SECONDS = 10_000 * CHART_STEP;

const names = z.array(z.string());
const microseconds = z.number().transform(micros);
const points = z.array(z.object({ time: textTime, value: z.number().nullable().catch(null) }));

const logCount = z
  .object({ date: textTime, log_count: z.number() })
  .transform((row): LiveLogCount => ({ time: row.date, count: row.log_count }));

const timed = { operation_name: z.string(), timestamp: microseconds, duration: microseconds };

const trace = z
  .object({ ...timed, trace_id: z.string(), status: z.string() })
  .transform((row): LiveTrace => ({
    id: row.trace_id,
    operation: row.operation_name,
    start: row.timestamp,
    duration: row.duration,
    failed: row.status === 'Error',
  }));

const span = z
  .object({
    ...timed,
    span_id: z.string(),
    parent_span: z.string().nullish(),
    cmdb_id: z.string(),
    type: z.string().catch(''),
    status_code: z.number().catch(0),
  })
  .transform((row): LiveSpan => ({
    id: row.span_id,
    parent: row.parent_span || null,
    service: row.cmdb_id,
    operation: row.operation_name,
    type: row.type,
    start: row.timestamp,
    duration: row.duration,
    status: row.status_code,
  }));

/** No rows is an empty list, never a failure. */
export class Monitoring {
  constructor(private readonly transport: Transport) {}

  pods(): Promise<string[]> {
    return orEmpty(this.transport.data(ENDPOINTS.pods, names));
  }

  metricNames(): Promise<string[]> {
    return orEmpty(this.transport.data(ENDPOINTS.metricNames, names));
  }

  /** A point a minute; counters come as rates per second. */
  async metricPoints(pod: string, name: string, range: TimeRange): Promise<LivePoint[]> {
    const { start_time: start, end_time: end } = rangeQuery(range);
    const slices: LivePoint[][] = [];
    for (let from: number = start; from <= end; from += METRIC_SLICE_SECONDS) {
      const to = Math.min(end, from + METRIC_SLICE_SECONDS - CHART_STEP);
      const query = { pod, metric_name: name, start_time: from, end_time: to };
      slices.push(await orEmpty(this.transport.data(ENDPOINTS.metric, points, { query })));
    }
    return slices.flat();
  }

  /** Hourly for a day, else daily. AIOpsArena's daily figure counts only one hour of the day. */
  async logCounts(window: keyof typeof LOG_COUNT_WINDOWS): Promise<LiveLogCount[]> {
    const query = { time_select: LOG_COUNT_WINDOWS[window] };
    const counts = this.transport.data(ENDPOINTS.logCounts, z.array(logCount), { query });
    return (await orEmpty(counts)).sort((a, b) => a.time - b.time);
  }

  async traces(range: TimeRange): Promise<LiveTrace[]> {
    const query = rangeQuery(range);
    return orEmpty(this.transport.data(ENDPOINTS.traces, z.array(trace), { query }));
  }

  spans(traceId: string): Promise<LiveSpan[]> {
    const query = { trace_id: traceId };
    return orEmpty(this.transport.data(ENDPOINTS.spans, z.array(span), { query }));
  }
}
