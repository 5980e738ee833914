import { LIVE_HISTORY, LIVE_SEARCH_LIMIT } from '@contract/telemetry/source';
import { MINUTE, SECOND, timeRange, type Millis, type TimeRange } from '@contract/time';

/** Fetched on both sides of each end of the window. */
const MARGIN = 5 * MINUTE;
/** A baseline keeps this far from the end of a fault. */
const SETTLING = MINUTE;
const MIN_BASELINE_DURATION = 2 * MINUTE;

export interface LivePlan {
  /** The part of the window that has happened. */
  window: TimeRange;
  ongoing: boolean;
  /** In time order, none longer than a live search may be. */
  fetched: TimeRange[];
  skipped: TimeRange | null;
}

/** The latest stretch before `time` that no fault touches. */
function baselineBefore(time: number, faults: TimeRange[]): TimeRange {
  const earlier = faults.filter(({ start }) => start < time);
  const calmUntil = (end: number): TimeRange => {
    const ends = earlier.filter(({ start }) => start < end).map((fault) => fault.end + SETTLING);
    return timeRange(
      ends.reduce((latest, one) => Math.max(latest, one), end - MARGIN),
      end,
    );
  };
  const ends = [time, ...earlier.map(({ start }) => start).sort((a, b) => b - a)];
  const found = ends.find((end) => end - calmUntil(end).start >= MIN_BASELINE_DURATION);
  return calmUntil(found ?? time);
}

/** What to fetch from a live source to explain a window. It does not grow with the window. */
export function planFetch(asked: TimeRange, faults: TimeRange[], exactNow: Millis): LivePlan {
  const now = Math.floor(exactNow / SECOND) * SECOND;
  const window = timeRange(asked.start, Math.max(asked.start, Math.min(asked.end, now)));
  const { start, end } = window;
  const first = start - MARGIN;
  const head = timeRange(first, Math.min(first + LIVE_SEARCH_LIMIT, end + MARGIN));
  const tail = timeRange(Math.max(head.end, end - MARGIN), end + MARGIN);
  const calm = baselineBefore(start, faults);
  const wanted = [timeRange(calm.start, Math.min(calm.end, first)), head, tail];
  return {
    window,
    ongoing: asked.start <= now && asked.end > now,
    fetched: wanted
      .map((range) =>
        timeRange(Math.max(range.start, now - LIVE_HISTORY), Math.min(range.end, now)),
      )
      .filter((range) => range.start < range.end),
    skipped: tail.start > head.end ? timeRange(head.end, tail.start) : null,
  };
}
