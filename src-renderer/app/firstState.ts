// main.tsx imports this file first, so that main answers while the rest of the script starts.
import type { AppState } from '@contract/app/appState';
import type { Result } from '@contract/failure';

/** An event may overtake the answer, so the state is asked for again if one came meanwhile. */
async function askForState(): Promise<Result<AppState>> {
  const kinds: string[] = [];
  const stopListening = window.arena.listen(({ type }) => kinds.push(type));
  const answer = await window.arena.call('app.state', null);
  stopListening();
  return kinds.includes('state') ? askForState() : answer;
}

export const firstState = askForState();
