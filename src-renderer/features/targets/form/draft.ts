import { createContext, use } from 'react';
import type { Path } from './members';

/** What the fields of the form share. */
export interface Draft {
  id: string | null;
  get: (path: Path) => unknown;
  set: (path: Path, value: unknown) => void;
  /** The user has tried to test or save. Until then, `problems` is empty. */
  isValidated: boolean;
  /** The members that the file's schema refuses. */
  problems: PropertyKey[][];
  /** Typed in this form, by variable. A saved one never comes back to the window. */
  secrets: Record<string, string>;
  savedSecrets: string[];
  setSecret: (variable: string, value: string) => void;
  /** A name that nothing in the file uses yet, such as LOGS_TOKEN. */
  newVariable: (section: Path, purpose: string) => string;
}

export const DraftContext = createContext<Draft | null>(null);

export function useTargetDraft(): Draft {
  const draft = use(DraftContext);
  if (!draft) throw new Error('This field must sit in the target form');
  return draft;
}
