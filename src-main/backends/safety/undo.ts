import { toResult } from '@contract/failure';
import { millis, type Clock } from '@contract/time';
import type { FaultDriver, FaultState } from '../parts';
import type { FaultOutcome, Observed } from './outcome';

/** Adds what the driver says now to what it said before. `end` stands in for an end not stated. */
export function mergeObserved(
  before: Observed | null,
  state: FaultState | null,
  end: (start: number) => number,
): Observed | null {
  const start = before?.start ?? state?.start;
  const pods = [...new Set([...(before?.pods ?? []), ...(state?.pods ?? [])])];
  if (start === undefined || pods.length === 0) return null;
  return { start, end: millis(Math.max(start, state?.end ?? end(start))), pods };
}

/** One attempt at undoing a fault, and its label as it then stands. */
export async function undo(
  { driver, now }: { driver: FaultDriver; now: Clock },
  handle: unknown,
  seen: Observed | null,
): Promise<Pick<FaultOutcome, 'observed' | 'undoFailure'>> {
  const stopped = await toResult(() => driver.stop(handle));
  if (!stopped.ok) {
    return { observed: mergeObserved(seen, null, now), undoFailure: stopped.failure };
  }
  // A system that has forgotten the fault ended it by its deadline.
  const end = (): number => Math.min(now(), seen?.end ?? Infinity);
  return { observed: mergeObserved(seen, stopped.value, end), undoFailure: null };
}
