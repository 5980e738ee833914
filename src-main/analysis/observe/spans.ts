import type { ByPhase, Phase } from '@contract/evidence/evidence';
import { MINUTE, timeRange } from '@contract/time';
import { z } from 'zod';
import { routesSql } from '../../store/routes';
import { LINK_ID, PARENT_LINK_ID, SPAN_TYPE } from '../../store/spanLinks';
import { memoize } from '../memoize';
import { keyOf } from '../phases';
import { hullOf, withinSql, type Sample, type BlindScope, type SignalTable } from './coverage';
import type { LogLine } from './logs';
import { manyRows } from './manyRows';

export const TRACE_TABLE: SignalTable = {
  table: 'traces',
  column: 'start_us',
  unitsPerMilli: 1000,
  weight: 'span_count',
  lookBack: 5 * MINUTE,
  enough: { rows: 600, cells: 12 },
  cellsToBorrow: 120,
};

export const MAX_TRACE_DURATION = 5 * MINUTE;
/** A larger trace is a batch job, and would crowd out the requests. */
const MAX_SPANS_IN_TRACE = 5000;

const COLUMNS = {
  shared: z.object({
    service: z.string(),
    pod: z.string().nullable(),
    node: z.string().nullable(),
    operation: z.string(),
    type: z.enum(['request', 'external']).nullable(),
    isError: z.boolean(),
  }),
  own: z.object({
    traceId: z.string(),
    id: z.string(),
    parentId: z.string().nullable(),
    start: z.number(),
    duration: z.number(),
  }),
  order: 'start, traceId, id',
};

/** `start` and `duration` are in microseconds, `time` in milliseconds. */
export interface Span extends z.infer<typeof COLUMNS.shared>, z.infer<typeof COLUMNS.own> {
  time: number;
  /** The same for the spans of one service, operation and type. */
  operationKey: string;
  parent: Span | null;
  /** In order of their start. */
  children: Span[];
  logs: LogLine[];
}

type Id = string | null;

interface LoadedSpans {
  spans: Span[];
  find: (traceId: Id, spanId: Id) => Span | undefined;
}

/** SQL for the ids of the sampled traces. */
export const sampledTracesSql = ({ coverage, stride }: Sample): string =>
  `SELECT trace_id FROM traces
   WHERE ${withinSql('start_us', coverage.ranges, 1000)}
     AND span_count <= ${MAX_SPANS_IN_TRACE} AND hash(trace_id) % ${stride} = 0`;

/** SQL for the spans that may belong to the samples' traces. */
function startsWithin(samples: Sample[]): string {
  const hulls = samples.flatMap(({ coverage: { ranges, cells } }) =>
    cells.length > 0 ? hullOf(ranges) : [],
  );
  const ranges = hulls.map(({ start, end }) => timeRange(start, end + MAX_TRACE_DURATION));
  return withinSql('start_us', ranges, 1000);
}

/**
 * The whole of each sampled trace that starts in the phase, in time order. Operations are grouped
 * into routes, alike in all phases.
 */
export async function loadSpans(
  scope: BlindScope,
  samples: ByPhase<Sample>,
  phase: Phase,
): Promise<LoadedSpans> {
  const sample = samples[phase];
  if (sample.coverage.cells.length === 0) return { spans: [], find: () => undefined };
  const allPhases = startsWithin(Object.values(samples));
  // The signals pass over every span many times, which is quicker when the spans share their texts.
  const shared = memoize((text) => text);
  const spans = await manyRows(
    scope,
    `SELECT trace_id AS traceId, ${LINK_ID} AS id, ${PARENT_LINK_ID} AS parentId, start_us AS start,
       duration_us AS duration, service, pod, node, route AS operation, is_error AS isError,
       if(kind IN ('server', 'client'), ${SPAN_TYPE}, NULL) AS type
     FROM spans JOIN (${routesSql(allPhases)}) USING (service, operation)
     WHERE ${startsWithin([sample])}
       AND trace_id IN (${sampledTracesSql(sample)})`,
    COLUMNS,
    ({ pod, node, type, isError, ...names }, { traceId, id, parentId, start, duration }) => {
      const [service, operation] = [shared(names.service), shared(names.operation)];
      const operationKey = shared(keyOf(service, operation, type));
      return (index): Span => ({
        traceId: shared(traceId[index] ?? ''),
        id: id[index] ?? '',
        parentId: parentId[index] ?? null,
        start: start[index] ?? 0,
        duration: duration[index] ?? 0,
        service,
        pod,
        node,
        operation,
        operationKey,
        type,
        isError,
        time: (start[index] ?? 0) / 1000,
        parent: null,
        children: [],
        logs: [],
      });
    },
  );
  const find = indexSpans(spans);
  for (const span of spans) {
    const parent = find(span.traceId, span.parentId);
    if (!parent || parent === span) continue;
    span.parent = parent;
    parent.children.push(span);
  }
  return { spans, find };
}

function indexSpans(spans: Span[]): LoadedSpans['find'] {
  const traces = new Map<Id, Map<Id, Span>>();
  for (const span of spans) {
    const trace = traces.get(span.traceId);
    if (trace) trace.set(span.id, span);
    else traces.set(span.traceId, new Map([[span.id, span]]));
  }
  return (traceId, spanId) => traces.get(traceId)?.get(spanId);
}

export const endOf = (span: Span): number => span.start + span.duration;

/** Whether a request enters the span's service here. */
export const isEntry = (span: Span): boolean => span.parent?.service !== span.service;

/** The other service's span that served this call, if the span is nothing but that call. */
export function serverOf(span: Span): Span | null {
  const child = span.children[0];
  return child && span.children.length === 1 && child.service !== span.service ? child : null;
}

/** The part of the span in which none of its children ran. */
export function selfTime(span: Span): number {
  let covered = 0;
  let reached = span.start;
  for (const child of span.children) {
    const end = Math.min(endOf(child), endOf(span));
    covered += Math.max(0, end - Math.max(reached, child.start));
    reached = Math.max(reached, end);
  }
  return span.duration - covered;
}
