import { useEffect, useState, type Dispatch, type SetStateAction } from 'react';
import { currentAppState } from './appState';

const drafts = new Map<string, unknown>();

/**
 * State that outlives its component, so a half-filled form survives a closed panel or an expired
 * sign-in. Each user has their own. Call the third member once the form has been submitted.
 */
export function useDraft<Draft>(
  name: string,
  initial: () => Draft,
): [Draft, Dispatch<SetStateAction<Draft>>, () => void] {
  const [user] = useState(() => currentAppState().session?.userName);
  const key = JSON.stringify([user, name]);
  const [draft, setDraft] = useState(() => (drafts.get(key) as Draft | undefined) ?? initial());
  useEffect(() => void drafts.set(key, draft), [key, draft]);
  return [draft, setDraft, () => drafts.delete(key)];
}
