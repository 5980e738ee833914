import type { ByPhase } from '@contract/evidence/evidence';
import type { TelemetrySignal } from '@contract/telemetry/gaps';
import type { TimeRange } from '@contract/time';
import type { Call } from '../../store/model';
import { statedCalls } from '../../store/queries/topology';
import { byPhase, loadPhases } from '../phases';
import { findCoverage, sampleOf, type Coverage, type Sample, type BlindScope } from './coverage';
import { loadLogs, LOG_TABLE, type LogLine } from './logs';
import { withMeans } from './means';
import { loadSeries, pointTable, type Series } from './series';
import { loadSpanLogs } from './spanLogs';
import { loadSpans, TRACE_TABLE, type Span } from './spans';

/** The most rows read, so that the work does not grow with the traffic. */
const SPAN_BUDGET = { before: 60_000, during: 40_000, after: 12_000 };
const LOG_BUDGET = { before: 30_000, during: 40_000, after: 30_000 };
const MIN_BASELINE_CELLS = 3;

/** The telemetry around a window. */
export interface Observed {
  window: TimeRange;
  spans: ByPhase<Span[]>;
  spanSamples: ByPhase<Sample>;
  logs: ByPhase<LogLine[]>;
  logSamples: ByPhase<Sample>;
  series: Series[];
  /** The calls that the source states. */
  stated: Call[];
  /** Empty for a signal that lacks a baseline or has nothing in the window. */
  baseline: Record<TelemetrySignal, TimeRange[]>;
}

export async function observe(scope: BlindScope): Promise<Observed> {
  const [traceCoverage, logCoverage, pointCoverage] = await Promise.all([
    findCoverage(scope, TRACE_TABLE),
    findCoverage(scope, LOG_TABLE),
    pointTable(scope).then((table) => findCoverage(scope, table)),
  ]);
  const spanSamples = byPhase((phase) => sampleOf(traceCoverage[phase], SPAN_BUDGET[phase]));
  const logSamples = byPhase((phase) => sampleOf(logCoverage[phase], LOG_BUDGET[phase]));
  const [spans, logs, series, stated] = await Promise.all([
    loadPhases(async (phase) => {
      const [loaded, lines] = await Promise.all([
        loadSpans(scope, spanSamples, phase),
        loadSpanLogs(scope, spanSamples[phase]),
      ]);
      for (const line of lines) loaded.find(line.traceId, line.spanId)?.logs.push(line);
      return loaded.spans;
    }),
    loadPhases((phase) => loadLogs(scope, logSamples[phase])),
    loadSeries(scope, pointCoverage).then(withMeans),
    statedCalls(scope.store, { signal: scope.signal }),
  ]);
  const usable = ({ before }: ByPhase<Coverage>, hasWindow: boolean): TimeRange[] =>
    hasWindow && before.cells.length >= MIN_BASELINE_CELLS ? before.ranges : [];
  const baseline = {
    traces: usable(traceCoverage, spans.during.length > 0),
    logs: usable(logCoverage, logs.during.length > 0),
    metrics: usable(
      pointCoverage,
      series.some(({ during }) => during.length > 0),
    ),
  };
  return { window: scope.window, spans, spanSamples, logs, logSamples, series, stated, baseline };
}
