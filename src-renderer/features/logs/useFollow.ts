import { MINUTE, SECOND, type TimeRange } from '@contract/time';
import { useCallback, useEffect, useMemo } from 'react';
import { lastOf, lengthOf, rangeToParams } from '../../ui/range';
import { serverNow, useSource } from '../../ui/source';
import { useUrlParams } from '../../ui/useUrlParams';

// A server sends a range whole, so following asks for a short one, and seldom.
export const FOLLOW_LENGTH = 2 * MINUTE;
export const FOLLOW_PAUSE = 10 * SECOND;

export interface Follow {
  isOn: boolean;
  start: () => void;
  stop: () => void;
}

/**
 * Moves the range up to now, a pause after each answer. The address holds the end that was
 * followed, so choosing any other range ends it.
 */
export function useFollow(range: TimeRange, isHeld: boolean): Follow {
  const isLive = useSource().ref.kind === 'live';
  const [params, changeParams] = useUrlParams();
  const isOn =
    isLive && params.get('follow') === String(range.end) && lengthOf(range) === FOLLOW_LENGTH;

  const advance = useCallback(
    (replace: boolean) => {
      const latest = lastOf(FOLLOW_LENGTH, serverNow());
      const changes = { ...rangeToParams(latest), follow: latest.end, order: 'newest' };
      changeParams(changes, { replace });
    },
    [changeParams],
  );
  useEffect(() => {
    if (!isOn || isHeld) return;
    const timer = setInterval(() => !document.hidden && advance(true), FOLLOW_PAUSE);
    return () => clearInterval(timer);
  }, [isOn, isHeld, advance, range.end]);

  return useMemo(
    () => ({
      isOn,
      start: () => advance(false),
      stop: () => isOn && changeParams({ follow: null }, { replace: true }),
    }),
    [isOn, advance, changeParams],
  );
}
