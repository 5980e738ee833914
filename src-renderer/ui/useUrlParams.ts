import { useCallback } from 'react';
import { useNavigate, useSearchParams, type NavigateOptions } from 'react-router-dom';

/** Null removes a parameter. */
export type ParamChanges = Record<string, string | number | readonly string[] | null>;
export type ChangeParams = (
  changes: ParamChanges,
  options?: Pick<NavigateOptions, 'replace' | 'flushSync'>,
) => void;

/** The address is ahead of the last render when two changes come in quick succession. */
export const currentParams = (): URLSearchParams =>
  new URLSearchParams(window.location.hash.split('?')[1]);

export function changedParams(changes: ParamChanges): URLSearchParams {
  const next = currentParams();
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values ?? []].flat()) next.append(name, String(value));
  }
  return next;
}

/** Linkable choices live in the URL, so Back works. A change keeps the other parameters. */
export function useUrlParams(): [URLSearchParams, ChangeParams] {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const change = useCallback<ChangeParams>(
    (changes, options) => void navigate({ search: changedParams(changes).toString() }, options),
    [navigate],
  );
  return [params, change];
}
