import type { ByPhase } from '@contract/evidence/evidence';
import { micros, type Micros, type TimeRange } from '@contract/time';
import { evidenceOf, sharesOf, testSpans, type Finding, type Rise } from '../finding';
import type { Observed } from '../observe';
import { endOf, selfTime, serverOf, type Span } from '../observe/spans';
import { filterPhases, groupPhases, keyOf } from '../phases';
import { bestBy, magnitude, median, quantile } from '../statistics';
import type { CalleeOf } from './calls';
import { learnSpread } from './links';
import type { MeshEdge } from './mesh';
import { isStall } from './stalls';

/** Differences of less than this, in microseconds, are jitter. */
const JITTER = 2000;
/** Several bars, since a fault may slow every call a little or a few calls a lot. */
const SLOW_FACTORS = [2, 8, 32];
const FULL_SLOWDOWN = 100;
const UNEVEN = 2;

interface Slowdown {
  figures: Pick<Rise, 'before' | 'during'> & { usual: Micros; slow: Micros };
  rest: Omit<Finding, 'service' | 'facts' | 'mayFollow'>;
}

function findSlowdown(
  runs: ByPhase<Span[]>,
  measure: (span: Span) => number,
  window: TimeRange,
  peers?: Span[],
): Slowdown | undefined {
  if (runs.before.length === 0) return undefined;
  const usual = median(runs.before.map(measure));
  // Clocks that disagree can make the usual time negative.
  const unit = Math.max(0, usual) + JITTER;
  const candidates = SLOW_FACTORS.flatMap((factor) => {
    const isSlow = (span: Span): boolean => measure(span) - usual > (factor - 1) * unit;
    const amongPeers = peers && (() => ({ hits: peers.filter(isSlow).length, of: peers.length }));
    const test = testSpans(runs, isSlow, window, amongPeers);
    if (!test) return [];
    const slow = median(test.spans.map(measure));
    const size = magnitude(1 + (slow - usual) / unit, FULL_SLOWDOWN) * test.size ** 0.25;
    return {
      figures: { ...sharesOf(test), usual: micros(usual), slow: micros(slow) },
      rest: { ...evidenceOf(test), strength: size * test.confidence },
    };
  });
  return bestBy(candidates, ({ rest }) => rest.strength);
}

/** Time spent in a service itself. A caller that only waits has none of it. */
export function findSlowWork({ spans, window }: Observed, calleeOf: CalleeOf): Finding[] {
  const work = filterPhases(spans, (span) => calleeOf(span) === null);
  const groups = groupPhases(work, ({ operationKey }) => operationKey);
  return groups.flatMap((runs): Finding | [] => {
    const slowdown = findSlowdown(runs, selfTime, window);
    if (!slowdown) return [];
    const { service, operation, type } = runs.first;
    const isCall = type === 'external';
    return {
      ...slowdown.rest,
      service,
      facts: {
        kind: isCall ? 'slow-untraced-call' : 'slow-inside',
        operation,
        ...slowdown.figures,
      },
      mayFollow: isCall ? 'callee' : 'nothing',
    };
  });
}

/** A call that was never served spent all its time on the way there. */
const wayThere = (call: Span): number => (serverOf(call)?.start ?? endOf(call)) - call.start;
const wayBack = (call: Span): number => endOf(call) - endOf(serverOf(call) ?? call);

/**
 * Time lost between a caller's span and its callee's. It points to the sender of the slow leg,
 * unless the other end's links share it.
 */
export function findSlowLinks(
  { spans, window }: Observed,
  calleeOf: CalleeOf,
  mesh: MeshEdge[],
): Finding[] {
  const calls = filterPhases(spans, (span) => calleeOf(span) !== null);
  const links = groupPhases(calls, (span) => keyOf(span.service, calleeOf(span))).map((runs) => ({
    ends: { caller: runs.first.service, callee: calleeOf(runs.first) ?? '' },
    isUsed: runs.during.length > 0,
    there: findSlowdown(runs, wayThere, window, calls.before),
    back: findSlowdown(runs, wayBack, window, calls.before),
  }));
  const spreadOn = (leg: 'there' | 'back'): ReturnType<typeof learnSpread> =>
    learnSpread(
      links.flatMap((link) =>
        link.isUsed ? { ...link.ends, strength: link[leg]?.rest.strength ?? 0 } : [],
      ),
    );
  const [spreadThere, spreadBack] = [spreadOn('there'), spreadOn('back')];
  const edges = new Map(mesh.map((edge) => [keyOf(edge.caller, edge.callee), edge]));

  return links.flatMap(({ ends, there, back }) => {
    const findings: Finding[] = [];
    if (there) {
      const { caller, callee } = spreadThere({ ...ends, strength: there.rest.strength });
      const isHeld =
        isStall(there.rest.spans, ends.callee, spans.during, window) ||
        (edges.get(keyOf(ends.caller, ends.callee))?.isSlowAtCallee ??
          (callee.share > caller.share && (callee.troubled > 1 || isQueue(there.rest.spans))));
      findings.push({
        ...there.rest,
        service: isHeld ? ends.callee : ends.caller,
        facts: { kind: isHeld ? 'slow-port' : 'slow-request', ...ends, ...there.figures },
        mayFollow: isHeld ? 'nothing' : 'callee',
      });
    }
    if (back) {
      const { caller, callee } = spreadBack({ ...ends, strength: back.rest.strength });
      const isCallerLate = caller.troubled > 1 && caller.share > callee.share;
      findings.push({
        ...back.rest,
        service: isCallerLate ? ends.caller : ends.callee,
        facts: { kind: 'slow-answer', ...ends, ...back.figures },
        mayFollow: isCallerLate ? 'nothing' : 'caller',
      });
    }
    return findings;
  });
}

/** A delay on the network makes each call about as late. Waits for a busy callee are uneven. */
function isQueue(late: Span[]): boolean {
  const waits = late.map(wayThere);
  return quantile(waits, 0.9) > UNEVEN * quantile(waits, 0.1);
}
