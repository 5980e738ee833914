import { notifyManager, type QueryKey } from '@tanstack/react-query';
import { useSyncExternalStore, type JSX, type ReactNode } from 'react';
import { queryClient, readsSource } from '../../ui/bridge';
import { useDebounced } from '../../ui/useDebounced';
import { viewKey } from '../../ui/viewKey';

/** Dimming restyles and repaints the whole tab, which would hold up a quick answer. */
const DIM_AFTER_MS = 250;

/** The question that each reader last had an answer to. */
const answered = new WeakMap<object, QueryKey>();

/** Rows that scroll into view are of the same list. */
const questionOf = ([name, input]: QueryKey): string =>
  viewKey([name, { ...(input as object), offset: 0, limit: 0 }]);

/** Whether an answer to another question stands in for one that is awaited. A refresh is none. */
function showsOldAnswer(): boolean {
  let isOld = false;
  for (const query of queryClient.getQueryCache().getAll().filter(readsSource)) {
    for (const reader of query.observers) {
      const result = reader.getCurrentResult();
      if (result.isPlaceholderData) {
        const last = answered.get(reader);
        isOld ||= !last || questionOf(last) !== questionOf(query.queryKey);
      } else if (result.data !== undefined) answered.set(reader, query.queryKey);
    }
  }
  return isOld;
}

const watchReads = (onChange: () => void): (() => void) =>
  queryClient.getQueryCache().subscribe(notifyManager.batchCalls(onChange));

/** Dims a tab for as long as it shows the rows of an earlier range or filter. */
export function TabArea({ children }: { children: ReactNode }): JSX.Element {
  const isOutdated = useSyncExternalStore(watchReads, showsOldAnswer);
  const isDimmed = useDebounced(isOutdated, DIM_AFTER_MS) && isOutdated;
  return (
    <div className="monitor-tab" aria-busy={isOutdated} data-dimmed={isDimmed}>
      {children}
    </div>
  );
}
