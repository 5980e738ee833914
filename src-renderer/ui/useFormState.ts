import { useEffect, useState, type Dispatch, type SetStateAction } from 'react';
import { currentAppState } from './appState';

const rescued = new Map<string, unknown>();

/**
 * A field of a dialog. Cancelling forgets it; if the sign-in ends under the dialog, it is there
 * when the same user opens that again. `name` tells the form, its subject and the field.
 */
export function useFormState<Value>(
  name: readonly unknown[] | null,
  initial: Value,
): [Value, Dispatch<SetStateAction<Value>>] {
  const [key] = useState(() => {
    const { session } = currentAppState();
    return name && session && JSON.stringify([session.profileId, session.userName, ...name]);
  });
  const [value, setValue] = useState(
    key && rescued.has(key) ? (rescued.get(key) as Value) : initial,
  );
  useEffect(() => {
    if (!key) return;
    rescued.delete(key);
    return () => {
      if (!currentAppState().session) rescued.set(key, value);
    };
  }, [key, value]);
  return [value, setValue];
}
