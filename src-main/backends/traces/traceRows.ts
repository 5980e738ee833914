import type { TimeRange } from '@contract/time';
import type { TimedSpan } from '../../formats/rows';
import type { RowFilter } from '../backend';

export interface Trace {
  /** In start order, each once. */
  spans: TimedSpan[];
  /** How many spans were in no form that can be read. */
  unreadable: number;
}

export const isTraceId = (id: string): boolean => /^[\da-f]{1,32}$/i.test(id);

/** Servers leave out leading zeros. */
export const paddedId = (id: string): string => id.toLowerCase().padStart(32, '0');

/** A span that was sent twice is kept once. Both halves of a call may share an id, and stay. */
export function toTrace(parsed: (TimedSpan | null)[]): Trace {
  const spans = parsed.filter((span) => span !== null);
  const hasRepeats = new Set(spans.map(({ spanId }) => spanId)).size < spans.length;
  const keyOf = (span: TimedSpan): string =>
    `${span.spanId} ${span.start} ${span.kind ?? ''} ${span.service ?? ''}`;
  const distinct = hasRepeats ? new Map(spans.map((span) => [keyOf(span), span])) : spans;
  return {
    spans: [...distinct.values()].sort((a, b) => a.start - b.start),
    unreadable: parsed.length - spans.length,
  };
}

export const startsIn = ({ start, end }: TimeRange, span: TimedSpan): boolean =>
  span.start >= start * 1000 && span.start < (end + 1) * 1000;

/** The spans of a trace that start in the range, if the filter names the owner of one of them. */
export function spansWithin(
  { spans }: Trace,
  range: TimeRange,
  { services, pods }: RowFilter,
): TimedSpan[] {
  const within = spans.filter((span) => startsIn(range, span));
  const isNamed = ({ service = '', pod = service }: TimedSpan): boolean =>
    (services?.includes(service) ?? true) &&
    (!pods || pods.includes(pod) || pods.includes(service));
  return within.some(isNamed) ? within : [];
}
