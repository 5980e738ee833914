import type { CallInput, CallOutput } from '@contract/calls';
import type { LogSearch } from '@contract/telemetry/logs';
import {
  keepPreviousData,
  usePrefetchQuery,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useState } from 'react';
import { callQuery } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { viewKey } from '../../ui/viewKey';

/** Rows that have scrolled away are soon forgotten: there may be millions. */
const ROWS_KEPT_MS = 10_000;

export interface RowListProps {
  search: LogSearch;
  newestFirst: boolean;
  /** The fields that are shown as columns. */
  columns: string[];
  onOpen: (position: number) => void;
  onLeaveStart: () => void;
}

/** Rows are read in steps of this many, with one to spare above those in view and two below. */
export const READ_STEP = 25;
/** Enough for most windows, so that the first read need not be repeated once the list has a size. */
export const MIN_READ = 5 * READ_STEP;

export const rowsQuery = (
  input: CallInput<'logs.rows'>,
): ReturnType<typeof callQuery<'logs.rows'>> & { gcTime: number } => ({
  ...callQuery('logs.rows', input),
  gcTime: ROWS_KEPT_MS,
});

export function useRows(
  { search: { filter }, newestFirst, columns }: RowListProps,
  offset: number,
  limit: number,
): UseQueryResult<CallOutput<'logs.rows'>> {
  const source = useSource().ref;
  const query = rowsQuery({ source, filter, newestFirst, offset, limit, columns });
  // The engine then reads while the list renders, and not only afterwards.
  usePrefetchQuery(query);
  return useQuery({ ...query, placeholderData: keepPreviousData });
}

/** A place in the list, which goes back to the start when the list becomes another. */
export function usePlace<Place>(
  { search, newestFirst }: RowListProps,
  start: Place,
): [Place, (place: Place) => void] {
  const list = viewKey([search.filter, newestFirst]);
  const [state, setState] = useState({ list, place: start });
  if (state.list !== list) setState({ list, place: start });
  return [state.list === list ? state.place : start, (place) => setState({ list, place })];
}
