import type { Millis } from '@contract/time';
import { useMemo, useState, type JSX, type ReactNode } from 'react';
import { useRange } from '../../ui/useRange';
import { CursorContext, type Cursor } from './cursor';

/** Holds the cursor apart from the page, so that a moving pointer redraws no chart. */
export function CursorProvider({ children }: { children: ReactNode }): JSX.Element {
  const { range } = useRange();
  const [hovered, hover] = useState<Millis | null>(null);
  const [pinned, setPinned] = useState<Millis | null>(null);
  const cursor = useMemo((): Cursor => {
    const inRange = (time: Millis | null): Millis | null =>
      time !== null && time >= range.start && time <= range.end ? time : null;
    return {
      time: inRange(hovered) ?? inRange(pinned),
      pinned: inRange(pinned),
      hover,
      pin: (time) => {
        setPinned(time);
        hover(null);
      },
    };
  }, [hovered, pinned, range]);
  return <CursorContext value={cursor}>{children}</CursorContext>;
}
