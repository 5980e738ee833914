import { useEffect, useState, type Dispatch, type SetStateAction } from 'react';

const drafts = new Map<string, unknown>();

/**
 * State that outlives its component, so a half-filled form survives a closed panel or an expired
 * sign-in. Call the third member once the form has been submitted.
 */
export function useDraft<Draft>(
  key: string,
  initial: () => Draft,
): [Draft, Dispatch<SetStateAction<Draft>>, () => void] {
  const [draft, setDraft] = useState(() => (drafts.get(key) as Draft | undefined) ?? initial());
  useEffect(() => void drafts.set(key, draft), [key, draft]);
  return [draft, setDraft, () => drafts.delete(key)];
}
