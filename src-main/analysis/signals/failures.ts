import { evidenceOf, sharesOf, testSpans, type Finding, type Rise } from '../finding';
import type { Observed } from '../observe';
import type { Span } from '../observe/spans';
import { filterPhases, groupPhases, keyOf } from '../phases';
import { median } from '../statistics';
import type { CalleeOf } from './calls';

/** A call that waited this many times its usual length was given up, not refused. */
const TIMED_OUT = 50;

/** One broken replica of several is a fault too, so a small share weighs more than its size. */
export const failureStrength = ({ size, confidence }: Rise): number => size ** 0.25 * confidence;

/** Calls that their usual callee never served. */
export function findUnanswered({ spans, window }: Observed, calleeOf: CalleeOf): Finding[] {
  const calls = filterPhases(spans, (span) => calleeOf(span) !== null);
  const groups = groupPhases(calls, (span) => keyOf(span.service, calleeOf(span)));
  return groups.flatMap((runs): Finding | [] => {
    const test = testSpans(runs, ({ children }) => children.length === 0, window);
    if (!test) return [];
    const length = (some: Span[]): number => median(some.map(({ duration }) => duration));
    // The network or the callee may be behind a time-out, so it says half as much.
    const weight = length(test.spans) > TIMED_OUT * length(runs.before) ? 0.5 : 1;
    const callee = calleeOf(runs.first) ?? '';
    return {
      ...evidenceOf(test),
      service: callee,
      facts: { kind: 'unanswered', caller: runs.first.service, callee, ...sharesOf(test) },
      strength: weight * failureStrength(test),
      mayFollow: 'nothing',
    };
  });
}

/** Errors where they begin: in a span with no failed child. */
export function findErrors({ spans, window }: Observed, calleeOf: CalleeOf): Finding[] {
  const work = filterPhases(spans, (span) => calleeOf(span) === null);
  const begins = (span: Span): boolean =>
    span.isError && !span.children.some(({ isError }) => isError);
  const groups = groupPhases(work, ({ operationKey }) => operationKey);
  return groups.flatMap((runs): Finding | [] => {
    const test = testSpans(runs, begins, window);
    if (!test) return [];
    const { service, operation } = runs.first;
    return {
      ...evidenceOf(test),
      service,
      facts: { kind: 'errors', operation, ...sharesOf(test) },
      strength: failureStrength(test),
      mayFollow: 'callee',
    };
  });
}
