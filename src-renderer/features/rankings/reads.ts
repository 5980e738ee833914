import type { CallInput, CallName, CallOutput } from '@contract/calls';
import type { Dataset, EvaluationRecord } from '@contract/evaluation/leaderboard';
import { SECOND } from '@contract/time';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { callQuery } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { isActive } from '../evaluations';

export const RANKING_READS: CallName[] = ['rankings.overview', 'records.detail', 'datasets.list'];

/** AIOpsArena starts one task a minute, and scores all its results afresh for each read. */
const POLL_MS = {
  detailed: { busy: SECOND, quiet: 10 * SECOND },
  plain: { busy: 5 * SECOND, quiet: 30 * SECOND },
};

/** A read that renews itself, and more often while its answer shows unfinished work. */
export function usePolled<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  isBusy: (data: CallOutput<Name>) => boolean,
): UseQueryResult<CallOutput<Name>> {
  const pace = POLL_MS[useSource().can('run-details') ? 'detailed' : 'plain'];
  return useQuery({
    ...callQuery(name, input),
    staleTime: 0,
    refetchInterval: ({ state: { data } }) => (data && isBusy(data) ? pace.busy : pace.quiet),
  });
}

export const isCollecting = ({ status }: Dataset): boolean => isActive(status);

export const isRunning = ({ runs }: EvaluationRecord): boolean => Boolean(runs?.active);

export const useDatasets = (): UseQueryResult<Dataset[]> =>
  usePolled('datasets.list', null, (datasets) => datasets.some(isCollecting));
