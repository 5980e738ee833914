import { Failure } from '@contract/failure';
import type { Inventory } from '@contract/faults/inventory';
import { TELEMETRY_SIGNALS, type TelemetrySignal } from '@contract/telemetry/gaps';
import { SECOND, type TimeRange } from '@contract/time';
import type { Sample } from '../../formats/rows';
import { paced, type Batches } from '../../jobs/streams';
import type {
  AllMetricsFilter,
  Backend,
  MetricFilter,
  MetricSignal,
  ReadContext,
} from '../backend';
import type { LogSource, MetricSource, SpanSource } from '../parts';

const DEFAULT_MAX_ROWS = 2_000_000;
/** An estimate may be this many times too low before a read is stopped. */
const ESTIMATE_SLACK = 2;
const ESTIMATE_TIMEOUT_SECONDS = 30;
/** What one metric hardly exceeds: 4,500 series, each with a sample every 15 s. */
const BUSY_METRIC_ROWS_PER_SECOND = 300;

const ROW_WORDS = {
  logs: { en: 'log lines', zh: '行日志' },
  traces: { en: 'spans', zh: '个 Span' },
  metrics: { en: 'raw metric points', zh: '个原始指标数据点' },
};

export type Telemetry = Omit<Backend, 'faults'>;

export interface Sources {
  logs?: LogSource;
  traces?: SpanSource;
  metrics?: MetricSource;
}

interface Readable<Filter, Row> {
  estimate(range: TimeRange, filter: Filter, signal?: AbortSignal): Promise<number>;
  read(range: TimeRange, filter: Filter, context?: ReadContext): Batches<Row>;
}

const noRows = (): Batches<never> => paced([]);
const NO_METRICS = { read: noRows, names: () => Promise.resolve([]) };

/** 0 if the source cannot tell: its read may still give a part, and says why not the rest. */
async function estimated(
  ask: (signal: AbortSignal) => Promise<number>,
  cancel?: AbortSignal,
): Promise<number> {
  const timeout = AbortSignal.timeout(ESTIMATE_TIMEOUT_SECONDS * SECOND);
  try {
    return await ask(AbortSignal.any(cancel ? [cancel, timeout] : [timeout]));
  } catch {
    cancel?.throwIfAborted();
    if (!timeout.aborted) return 0;
    throw new Failure('target-check-timeout', { seconds: ESTIMATE_TIMEOUT_SECONDS });
  }
}

/** Refuses a range with too many rows before it is fetched. */
function limited<Filter, Row>(
  name: TelemetrySignal,
  source: Readable<Filter, Row>,
  maxRows: number,
): Readable<Filter, Row>['read'] {
  const limit = { ...ROW_WORDS[name], max: maxRows.toLocaleString('en') };
  return async function* (range, filter, context = {}) {
    const rows = await estimated((own) => source.estimate(range, filter, own), context.signal);
    if (rows > maxRows) {
      const about = Math.round(rows).toLocaleString('en');
      throw new Failure('range-too-large', { ...limit, rows: about, share: maxRows / rows });
    }
    let count = 0;
    for await (const batch of source.read(range, filter, context)) {
      if (count > maxRows * ESTIMATE_SLACK)
        throw new Failure('rows-over-limit', { ...limit, share: maxRows / count });
      count += batch.length;
      yield batch;
    }
  };
}

function logsOf(source: LogSource | undefined, maxRows: number): Telemetry['logs'] {
  if (!source) return { read: noRows, count: () => Promise.resolve(0) };
  const read = limited('logs', source, maxRows);
  return {
    read: (range, filter = {}, context) => read(range, filter, context),
    count: (start, end) => source.count(start, end),
  };
}

function spansOf(source: SpanSource | undefined, maxRows: number): Telemetry['spans'] {
  if (!source) return { read: noRows, trace: () => Promise.resolve([]) };
  const read = limited('traces', source, maxRows);
  return {
    read: (range, filter = {}, context) => read(range, filter, context),
    trace: (id) => source.trace(id),
  };
}

function metricsOf(
  source: MetricSource | undefined,
  maxRows: number,
): Pick<Telemetry, 'metrics' | 'podMetrics'> {
  if (!source) return { metrics: NO_METRICS, podMetrics: NO_METRICS };
  const all = {
    estimate: source.estimate.bind(source),
    read: (range: TimeRange, filter: AllMetricsFilter, context?: ReadContext) =>
      source.readAll(range, filter, context),
  };
  const { metrics, podMetrics } = source;

  /** Spares a short read of one metric the requests. */
  const estimate = async (
    range: TimeRange,
    filter: MetricFilter,
    signal?: AbortSignal,
  ): Promise<number> =>
    ((range.end - range.start) / SECOND) * BUSY_METRIC_ROWS_PER_SECOND <= maxRows
      ? 0
      : source.estimate(range, filter, signal);
  const byName = <Filter extends MetricFilter>(
    signal: MetricSignal<Filter>,
  ): MetricSignal<Filter> => ({
    read: limited<Filter, Sample>('metrics', { estimate, read: signal.read.bind(signal) }, maxRows),
    names: (range) => signal.names(range),
  });
  return {
    metrics: { ...byName(metrics), readAll: limited('metrics', all, maxRows) },
    podMetrics: byName(podMetrics),
  };
}

/** A section that the target lacks is a signal without rows. */
export function telemetryOf(
  sources: Sources,
  inventory: () => Promise<Inventory>,
  maxRows = DEFAULT_MAX_ROWS,
): Telemetry {
  return {
    simulated: null,
    absent: TELEMETRY_SIGNALS.filter((signal) => !sources[signal]),
    inventory,
    logs: logsOf(sources.logs, maxRows),
    spans: spansOf(sources.traces, maxRows),
    ...metricsOf(sources.metrics, maxRows),
  };
}
