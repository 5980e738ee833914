import { spanEnd } from '../telemetry/traces';
import type { SpanNode } from '../telemetry/traceTree';
import { micros } from '../time';
import type { Waterfall } from './evidencePage';

export const MAX_WATERFALL_ROWS = 30;

const stepOf = ({ span }: SpanNode): string => `${span.service}\0${span.operation}`;

/** The telling part of a trace that has spans. `other` is a trace to compare it with, or empty. */
export function toWaterfall(
  nodes: SpanNode[],
  other: SpanNode[],
  { isOfInterest, isUnserved }: Record<'isOfInterest' | 'isUnserved', (node: SpanNode) => boolean>,
): Waterfall {
  const otherSteps = new Set(other.map(stepOf));
  const isUnmatched = (node: SpanNode): boolean =>
    other.length > 0 && !otherSteps.has(stepOf(node));
  const start = nodes.reduce((first, { span }) => Math.min(first, span.start), Infinity);
  const duration = nodes.reduce((last, { span }) => Math.max(last, spanEnd(span)), start) - start;
  const interest = (node: SpanNode): number =>
    2 * Number(isOfInterest(node)) +
    Number(node.span.failed || isUnserved(node)) +
    Number(isUnmatched(node)) +
    (4 * node.selfTime) / Math.max(1, duration);
  return {
    spans: nodes.length,
    duration: micros(duration),
    rows: mostRelevant(nodes, interest).map((node) => ({
      service: node.span.service,
      operation: node.span.operation,
      spanId: node.span.id,
      depth: node.depth,
      offset: micros(node.span.start - start),
      duration: node.span.duration,
      failed: node.span.failed,
      unserved: isUnserved(node),
      unmatched: isUnmatched(node),
    })),
  };
}

/** Each span comes with the way to it, as far as there is room. A step's repeats come last. */
function mostRelevant(nodes: SpanNode[], interest: (node: SpanNode) => number): SpanNode[] {
  const sorted = nodes.toSorted((a, b) => interest(b) - interest(a));
  const firsts = [...Map.groupBy(sorted, stepOf).values()].flatMap(([first]) => first ?? []);
  const kept = new Set<SpanNode>();
  for (const wanted of [...firsts, ...sorted]) {
    let node: SpanNode | null = wanted;
    for (; node && !kept.has(node) && kept.size < MAX_WATERFALL_ROWS; node = node.parent) {
      kept.add(node);
    }
  }
  return nodes.filter((node) => kept.has(node));
}
