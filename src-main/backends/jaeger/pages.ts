import { hasCode } from '@contract/failure';
import { sum } from '@contract/sum';
import { SECOND, type TimeRange } from '@contract/time';

import { MIB } from '../../store/limits';
import type { ReceiveBuffer } from '../http/ReceiveBuffer';
import { Windows } from '../paging/windows';
import { startsIn } from '../traces/traceRows';
import type { FoundTrace, JaegerClient, Page, Search } from './client';

export const PAGE_LIMIT = 1500;
/** For a window whose length follows from an answer. Each search costs the server a scan. */
const LATER_PAGE_LIMIT = 4 * PAGE_LIMIT;
const FIRST_WINDOW = 10 * SECOND;
const WANTED_TRACES = LATER_PAGE_LIMIT / 4;
/** Well below the size at which a page must be parsed to tell whether it is full. */
const WANTED_SIZE = 6 * MIB;
/** With Cassandra, Jaeger stops at this many spans of the service for each trace of the limit. */
const SPANS_PER_TRACE = 3;

/** By trace id, so that a trace which several searches repeat has its spans counted once. */
export type SpanCounts = Map<string, { size: number; maxSpans: number }>;

interface Walk {
  service: string;
  range: TimeRange;
  counts: SpanCounts;
  into: ReceiveBuffer;
}

function maxSpansOf({ id, size, maxSpans }: FoundTrace, counts: SpanCounts): number {
  let known = counts.get(id);
  if (size === 0 || known?.size !== size) counts.set(id, (known = { size, maxSpans: maxSpans() }));
  return known.maxSpans;
}

/** Jaeger never says that it left traces out. */
function isFull({ traces }: Page, { service, window, limit }: Search, maxSpans: number): boolean {
  if (traces.length >= limit) return true;
  if (maxSpans < SPANS_PER_TRACE * limit) return false;
  const spans = traces.flatMap(({ parse }) => parse().spans);
  return (
    spans.filter((span) => span.service === service && startsIn(window, span)).length >=
    SPANS_PER_TRACE * limit
  );
}

/**
 * Pages that together hold every trace in which a span of the service starts in the range. Each
 * overwrites the one before.
 */
export async function* pagesOf(
  client: JaegerClient,
  { service, range, counts, into }: Walk,
  signal: AbortSignal,
): AsyncGenerator<Page> {
  let limit = PAGE_LIMIT;
  for (const windows = new Windows(range, FIRST_WINDOW); !windows.isDone;) {
    const search = { service, window: windows.current, limit, into };
    const page = await client.search(search, signal).catch((error: unknown) => {
      if (hasCode(error, 'api-answer-too-large') && windows.shrink()) return null;
      throw error;
    });
    if (!page) continue;
    const { traces, size } = page;
    const maxSpans = sum(traces.map((trace) => maxSpansOf(trace, counts)));
    if (isFull(page, search, maxSpans)) {
      // No window parts traces that start together.
      if (!windows.shrink(SECOND)) limit *= 4;
      continue;
    }
    yield page;
    limit = LATER_PAGE_LIMIT;
    windows.advance(Math.max(traces.length / WANTED_TRACES, size / WANTED_SIZE), SECOND);
  }
}
