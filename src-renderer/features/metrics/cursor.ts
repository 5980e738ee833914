import type { Millis } from '@contract/time';
import { createContext } from 'react';

/** The cursor follows the pointer, and rests at the pinned moment. */
export interface Cursor {
  time: Millis | null;
  pinned: Millis | null;
  hover: (time: Millis | null) => void;
  pin: (time: Millis | null) => void;
}

export const CursorContext = createContext<Cursor>({
  time: null,
  pinned: null,
  hover: () => undefined,
  pin: () => undefined,
});
