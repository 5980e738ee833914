import type { TimeRange } from '@contract/time';
import { endOf, serverOf, type Span } from '../observe/spans';
import { largest, quantile, smallest } from '../statistics';

/** The share of the late calls that must fit the pattern. */
const MIN_SHARE = 0.8;
/** A shorter wait, in microseconds, may be a single lost packet. */
const MIN_STALL = 1_000_000;

/**
 * Whether late calls waited for a callee that stood still, as a frozen process does. A slow link
 * delivers calls one by one, each late by about as much. A callee that wakes takes up all that are
 * waiting at once, or has dropped them. `spans` are all those of the window.
 */
export function isStall(late: Span[], callee: string, spans: Span[], window: TimeRange): boolean {
  const served = late.flatMap((call) => {
    const server = serverOf(call);
    return server ? { sent: call.start, begun: server.start } : [];
  });
  const firstSent = smallest(late.map(({ start }) => start));
  if (served.length === 0) {
    const lastGivenUp = Math.min(largest(late.map(endOf)), window.end * 1000);
    const isAtWork = ({ service, start }: Span): boolean =>
      service === callee && start > firstSent && start < lastGivenUp - MIN_STALL;
    return lastGivenUp - firstSent >= 2 * MIN_STALL && !spans.some(isAtWork);
  }
  const begins = served.map(({ begun }) => begun);
  const woke = smallest(begins);
  const stall = woke - firstSent;
  const sentMeanwhile = late.map(({ start }) => start).filter((start) => start < woke);
  if (stall < MIN_STALL || sentMeanwhile.length < MIN_SHARE * late.length) return false;
  const wakingTime = quantile(begins, MIN_SHARE) - woke;
  // Calls that were sent together arrive together over any link. Then only the length tells.
  const wereSentApart = largest(served.map(({ sent }) => sent)) - firstSent > stall / 2;
  const fillsWindow = stall > ((window.end - window.start) * 1000) / 2;
  return wakingTime < stall / 4 && (wereSentApart || fillsWindow);
}
