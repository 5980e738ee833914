// What other data says about the spans of the open trace.
import type { MaybeIncomplete } from '@contract/telemetry/gaps';
import type { PodStay, TraceLog, TraceLogs } from '@contract/telemetry/traceLogs';
import { spanEnd, type TraceFilter, type UnservedCall } from '@contract/telemetry/traces';
import type { SpanNode } from '@contract/telemetry/traceTree';
import { timeRange, type TimeRange } from '@contract/time';
import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use, useMemo } from 'react';
import { useCall } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { extentOf } from './outline';

export interface Joins {
  range: TimeRange;
  /** Null where the source has no logs. */
  logs: UseQueryResult<TraceLogs & MaybeIncomplete> | null;
  logsOf: ReadonlyMap<SpanNode, TraceLog[]>;
  spanOf: ReadonlyMap<TraceLog, SpanNode>;
  unserved: ReadonlyMap<SpanNode, UnservedCall>;
}

/** One for all traces, so that an empty answer draws nothing again. */
const NO_CALLS: UnservedCall[] = [];

/** Logs are timed to the millisecond. */
const inMillis = (from: number, to: number): TimeRange =>
  timeRange(Math.floor(from / 1000), Math.floor(to / 1000) + 1);

/** From each pod's first span to the end of its last. */
export function staysOf(nodes: SpanNode[]): PodStay[] {
  const byPod = Map.groupBy(nodes, ({ span }) => JSON.stringify([span.pod, span.service]));
  return [...byPod.values()].flatMap((own) => {
    const { from, to } = extentOf(own);
    const span = own[0]?.span;
    return span ? { pod: span.pod, service: span.service, range: inMillis(from, to) } : [];
  });
}

/** Of the spans that share a row's id, the row belongs to one of its own pod, or else of its time. */
function placeLogs(rows: TraceLog[], nodes: SpanNode[]): Map<TraceLog, SpanNode> {
  if (rows.length === 0) return new Map();
  const byId = Map.groupBy<string | null, SpanNode>(nodes, ({ span }) => span.id);
  return new Map(
    rows.flatMap((row) => {
      const named = byId.get(row.spanId) ?? [];
      const node =
        named.find(({ span }) => row.pod === span.pod || row.service === span.service) ??
        named.find(({ span }) => (row.time ?? 0) * 1000 <= spanEnd(span)) ??
        named[0];
      return node ? [[row, node] as const] : [];
    }),
  );
}

export function useJoinsOf(id: string, nodes: SpanNode[], filter: TraceFilter): Joins {
  const { ref: source, archive, can } = useSource();
  const hasLogs = archive
    ? archive.summary.logs.kept > 0 || archive.awaited?.includes('logs') === true
    : !can('no-logs');
  const range = useMemo(() => {
    const { from, to } = extentOf(nodes);
    return inMillis(from, to);
  }, [nodes]);
  const logs = useCall('traces.logs', { source, id, range }, { enabled: hasLogs });
  const { data } = useCall('traces.unserved', { source, id, filter }, { keepPrevious: true });
  const calls = data?.length ? data : NO_CALLS;

  const placed = useMemo(() => {
    const spanOf = placeLogs(logs.data?.rows ?? [], nodes);
    const logsOf = Map.groupBy(spanOf.keys(), (row) => spanOf.get(row) as SpanNode);
    return { spanOf, logsOf };
  }, [logs.data, nodes]);
  const unserved = useMemo(() => {
    const byId = new Map(calls.map((call) => [call.spanId, call]));
    // A live source may have the answer by now.
    return new Map(
      nodes.flatMap((node) => {
        const call = node.children.length === 0 && byId.get(node.span.id);
        return call ? [[node, call] as const] : [];
      }),
    );
  }, [calls, nodes]);
  return { range, logs: hasLogs ? logs : null, ...placed, unserved };
}

export const JoinsContext = createContext<Joins | null>(null);

export function useJoins(): Joins {
  const joins = use(JoinsContext);
  if (!joins) throw new Error('This must be inside an open trace');
  return joins;
}
