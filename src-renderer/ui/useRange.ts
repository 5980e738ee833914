import type { TimeRange } from '@contract/time';
import { createContext, use } from 'react';

/** The one range that logs, metrics, traces and topology share. It lives in the URL. */
export interface SharedRange {
  range: TimeRange;
  /** For logs, traces and topology: on a live source, the last 15 minutes of `range`. */
  searchRange: TimeRange;
  setRange: (range: TimeRange, options?: { replace?: boolean }) => void;
}

export const RangeContext = createContext<SharedRange | null>(null);

export function useRange(): SharedRange {
  const shared = use(RangeContext);
  if (!shared) throw new Error('This screen must sit inside the data monitor');
  return shared;
}
