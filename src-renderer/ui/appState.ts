import type { AppState } from '@contract/app/appState';
import type { SourceRef } from '@contract/telemetry/source';
import { systemTimeZone } from '@contract/time';
import type { QueryFilters } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { queryClient } from './bridge';

let state: AppState;
const subscribers = new Set<() => void>();

const whoIsSignedIn = ({ session }: AppState): string =>
  JSON.stringify([session?.profileId, session?.roles]);

const stateOfLabs = ({ lab, targets, session }: AppState): string =>
  JSON.stringify([lab.state, targets.find(({ id }) => id === session?.profileId)?.lab.state]);

function adopt(next: AppState): void {
  const previous = state;
  state = next;
  // What one account fetched is never shown to the next.
  if (whoIsSignedIn(previous) !== whoIsSignedIn(next)) queryClient.clear();
  else if (stateOfLabs(previous) !== stateOfLabs(next)) void queryClient.invalidateQueries();
  // An archive that was imported again keeps its id, but not its rows.
  const { archive } = next;
  const ofArchive: QueryFilters = {
    predicate: ({ queryKey: [, input] }) =>
      (input as { source?: SourceRef } | null)?.source?.id === archive?.id,
  };
  if (archive && archive.openedAt !== previous.archive?.openedAt) {
    void queryClient.resetQueries(ofArchive);
  } else if (archive && archive.awaited?.length !== previous.archive?.awaited?.length) {
    // Its range and its faults are known only as the import goes on.
    void queryClient.invalidateQueries(ofArchive);
  }
  for (const notify of subscribers) notify();
}

/** Call once, before the first render. */
export function followAppState(first: AppState): void {
  state = first;
  window.arena.listen((event) => {
    if (event.type === 'state') adopt(event.state);
  });
}

export const currentAppState = (): AppState => state;

export function watchAppState(onChange: () => void): () => void {
  subscribers.add(onChange);
  return () => subscribers.delete(onChange);
}

export function useAppState(): AppState {
  return useSyncExternalStore(watchAppState, currentAppState);
}

let knownZone: string | undefined;
/** Not asked for at the start, where it would load the data of every time zone. */
const systemZone = (): string => (knownZone ??= systemTimeZone());

/** The IANA zone in which every time is shown. */
export function useTimeZone(): string {
  return useAppState().preferences.timeZone ?? systemZone();
}

const systemIsDark = window.matchMedia('(prefers-color-scheme: dark)');

function watchSystemTheme(onChange: () => void): () => void {
  systemIsDark.addEventListener('change', onChange);
  return () => systemIsDark.removeEventListener('change', onChange);
}

export function useIsDark(): boolean {
  const { theme } = useAppState().preferences;
  const bySystem = useSyncExternalStore(watchSystemTheme, () => systemIsDark.matches);
  return theme === 'system' ? bySystem : theme === 'dark';
}
