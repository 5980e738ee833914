import type { TimeRange } from '@contract/time';
import { noop } from '@tanstack/react-query';
import { callQuery, queryClient } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { changedParams, useUrlParams, type ParamChanges } from '../../ui/useUrlParams';
import { filterFromParams, listFromParams } from './params';
import { MIN_READ, rowsQuery } from './rowList';
import { useFields } from './useFields';

/**
 * Changes the search. The engine finds it and its first rows while the screen follows the address,
 * and not only afterwards. The screen shows a failure.
 */
export function useSubmitSearch(range: TimeRange): (changes: ParamChanges) => void {
  const { ref: source, archive } = useSource();
  const [, changeParams] = useUrlParams();
  const columns = useFields().cols;
  return (changes) => {
    const params = changedParams(changes);
    const filter = filterFromParams(params, range);
    const { view, newestFirst } = listFromParams(params);
    // A live source's rows must wait for the search, which may fetch them anew.
    const readsAhead = archive !== null && view === 'scroll';
    if (readsAhead) {
      const first = { source, filter, newestFirst, offset: 0, limit: MIN_READ, columns };
      queryClient.query(callQuery('logs.search', { source, filter })).catch(noop);
      queryClient.query(rowsQuery(first)).catch(noop);
    }
    // As a transition, the render would start over with each answer that comes in.
    changeParams(changes, { flushSync: readsAhead });
  };
}
