import { LATEST_START } from '@contract/faults/confirmation';
import type { CallName } from '@contract/calls';
import type { Fault } from '@contract/faults/faults';
import type { FiringOutcome } from '@contract/faults/gameDay';
import type { SavedFault } from '@contract/faults/savedFault';
import { millis, timeRange, type Millis, type TimeRange } from '@contract/time';
import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import { useCall } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { useDebounced } from '../../ui/useDebounced';
import { judge, lastExpected, reconcile, type Firing } from './firings';
import { touches } from './placeCards';

export const FAULT_READS: CallName[] = [
  'faults.history',
  'faults.planned',
  'faults.saved',
  'faults.serverPast',
];

/** Paging quickly through weeks asks only for the one where it stops. */
const PAGING_DEBOUNCE_MS = 300;

/** A firing near either end may be confirmed by a row just outside. */
const padded = ({ start, end }: TimeRange): TimeRange =>
  timeRange(Math.max(0, start - LATEST_START), Math.max(0, end + LATEST_START));

export function useSavedFaults(): UseQueryResult<SavedFault[]> {
  const { ref } = useSource();
  return useCall('faults.saved', { profileId: ref.id }, { enabled: ref.kind === 'live' });
}

function useOutcomes(range: TimeRange, isWanted = true): FiringOutcome[] | undefined {
  const { ref, can } = useSource();
  const enabled = isWanted && can('target');
  return useCall('gameDay.outcomes', { profileId: ref.id, range }, { enabled }).data;
}

interface Firings {
  firings: Firing[];
  isLoading: boolean;
  history: UseQueryResult<Fault[]>;
  /** The plan can fail on its own, and then hides nothing else. */
  planError: Error | null;
}

/** The firings on a span of days. Pending ones are asked for only `withPlan`. */
export function useFirings(days: TimeRange, now: Millis, withPlan = false): Firings {
  const { ref } = useSource();
  const range = useDebounced(days, PAGING_DEBOUNCE_MS);
  const history = useCall('faults.history', { source: ref, range: padded(range) });
  const saved = useSavedFaults().data;
  const outcomes = useOutcomes(padded(range));
  const plans = withPlan && range.end > now;
  const plan = useCall(
    'faults.planned',
    { profileId: ref.id, range: padded(range) },
    { enabled: plans },
  );
  const planned = plans && !plan.isError ? plan.data : undefined;
  const asOf = ref.kind === 'live' ? now : millis(Infinity);
  const { start, end } = days;
  const firings = useMemo(() => {
    if (!history.data) return [];
    const records = { history: history.data, outcomes, planned: planned ?? [], saved: saved ?? [] };
    return reconcile(records, range, asOf).filter((firing) => touches(firing, { start, end }));
  }, [history.data, outcomes, planned, saved, range, asOf, start, end]);
  const isSettled = range.start === start && range.end === end;
  return {
    firings,
    isLoading: !isSettled || history.isPending || (plans && plan.isPending && !plan.isFetched),
    history,
    planError: plans ? plan.error : null,
  };
}

/**
 * What became of the latest firing of each fault, by name. One that has not fired yet has no entry.
 * `isKnown` is false until ground truth has been read.
 */
export function useLatestFirings(
  faults: SavedFault[],
  now: Millis,
): { latest: Map<string | undefined, Firing>; isKnown: boolean } {
  const expected = faults.flatMap((fault) => lastExpected(fault, now) ?? []);
  const starts = expected.map(({ start }) => start);
  const enabled = starts.length > 0;
  const range = padded(
    enabled ? timeRange(Math.min(...starts), Math.max(...starts)) : timeRange(0, 0),
  );
  const history = useCall('faults.history', { source: useSource().ref, range }, { enabled }).data;
  const past = { history: history ?? [], outcomes: useOutcomes(range, enabled) };
  return {
    latest: new Map(expected.map((fault) => [fault.name, judge(fault, past, now)])),
    isKnown: history !== undefined,
  };
}
