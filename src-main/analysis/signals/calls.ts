import type { ByPhase } from '@contract/evidence';
import { serverOf, type Span } from '../observe/spans';
import { keyOf } from '../phases';
import { bestBy, tally } from '../statistics';

/** The share of its baseline runs in which one service must have served a call. */
const USUALLY = 0.7;

export type CalleeOf = (span: Span) => string | null;

// A name such as "HTTP GET" says little without the work that it is part of.
const siteOf = (span: Span): string =>
  keyOf(span.service, span.operation, span.type ? null : (span.parent?.operation ?? null));

/** Learns who serves each call, so that a call that nobody served still names its callee. */
export function learnCallees(spans: ByPhase<Span[]>): CalleeOf {
  const usual = new Map<string, string>();
  for (const [site, runs] of Map.groupBy(spans.before, siteOf)) {
    const servers = tally(runs.flatMap((span) => serverOf(span)?.service ?? []));
    const [callee, count = 0] = bestBy(servers, ([, served]) => served) ?? [];
    if (callee !== undefined && count >= USUALLY * runs.length) usual.set(site, callee);
  }
  return (span) => {
    if (span.type === 'request') return null;
    if (span.children.length > 0) return serverOf(span)?.service ?? null;
    return usual.get(siteOf(span)) ?? null;
  };
}
