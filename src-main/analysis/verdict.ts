import type { Confidence, Examined, Lack, Verdict } from '@contract/evidence/evidence';
import { TELEMETRY_SIGNALS, type TelemetrySignal } from '@contract/telemetry/gaps';
import { VISIBLE, type Finding } from './finding';
import type { CallGraph } from './graph';
import type { MetricChange } from './metrics/changes';
import type { Observed } from './observe';
import type { Ranked } from './rank';
import { median } from './statistics';

/** With less than this, only a drastic change would show. */
const ENOUGH = { readings: { before: 5, during: 2 }, requests: 20, logLines: 20 };
/** The first suspect's score over the second's. */
const LEAD = { high: 2, medium: 1.3 };

export function examine(
  { baseline, spans, spanSamples, logs, logSamples, series }: Observed,
  changes: MetricChange[],
  graph: CallGraph,
  services: Set<string>,
): Examined {
  const has = { logs: baseline.logs.length > 0, traces: baseline.traces.length > 0 };
  const inWindow = {
    traces: spans.during.length > 0,
    logs: logs.during.length > 0,
    metrics: series.some(({ during }) => during.length > 0),
  };
  const lacksBaseline = (signal: TelemetrySignal): boolean =>
    inWindow[signal] && baseline[signal].length === 0;
  const isShort = (phase: 'before' | 'during'): boolean =>
    median(changes.map(({ move }) => move.series[phase].length)) < ENOUGH.readings[phase];
  const isQuiet = (phase: 'before' | 'during'): boolean =>
    new Set(spans[phase].map(({ traceId }) => traceId)).size < ENOUGH.requests;
  const lacking: Record<Lack, boolean> = {
    traces: !inWindow.traces,
    logs: !inWindow.logs,
    metrics: changes.length === 0 && !lacksBaseline('metrics'),
    baseline: TELEMETRY_SIGNALS.some(lacksBaseline),
    'call-graph': services.size > 1 && graph.isEmpty,
    readings: changes.length > 0 && (isShort('before') || isShort('during')),
    requests: has.traces && (isQuiet('before') || isQuiet('during')),
  };
  return {
    services: services.size,
    spans: has.traces ? spans.during.length * spanSamples.during.stride : 0,
    logLines: has.logs ? logs.during.length * logSamples.during.stride : 0,
    series: changes.length,
    lacks: (Object.keys(lacking) as Lack[]).filter((lack) => lacking[lack]),
  };
}

/** An all-clear needs at least one signal with enough data to have shown trouble. */
export function verdictOf(findings: Finding[], examined: Examined): Verdict {
  if (findings.some(({ strength }) => strength >= VISIBLE)) return 'effect';
  const { series, spans, logLines, lacks } = examined;
  const isEnough =
    (series > 0 && !lacks.includes('readings')) ||
    (spans > 0 && !lacks.includes('requests')) ||
    logLines >= ENOUGH.logLines;
  return isEnough ? 'no-effect' : 'no-data';
}

/** By how far the first suspect leads, and whether more than side effects speak against it. */
export function confidenceIn([first, second]: Ranked[]): Confidence {
  const isDirect = first?.reasons.some(
    ({ finding, weight }) => finding.mayFollow !== 'any' && weight >= VISIBLE,
  );
  if (!first || !isDirect) return 'low';
  const lead = first.score / (second?.score ?? 0);
  return lead >= LEAD.high ? 'high' : lead >= LEAD.medium ? 'medium' : 'low';
}
