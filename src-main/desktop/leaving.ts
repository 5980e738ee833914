import { describeFailure, toFailureData } from '@contract/failure';
import { stillInPlace, type StopReport } from '@contract/faults/gameDay';
import { app, type BrowserWindow } from 'electron';
import { STOP_SIGNALS } from '../jobs/stopSignals';
import { statusOf, watchedLabs, type WatchedLab } from './gameDay';
import type { Services } from './services';

interface ActiveFault {
  lab: WatchedLab;
  name: string;
}

async function activeFaults(labs: WatchedLab[]): Promise<ActiveFault[]> {
  const lists = labs.map(async (lab) =>
    ((await statusOf(lab))?.active ?? []).map(({ name }) => ({ lab, name })),
  );
  return (await Promise.all(lists)).flat();
}

/** By name, since Stop all would also end what other programs put into the same target. */
async function undo({ lab, name }: ActiveFault): Promise<StopReport['failed']> {
  try {
    return (await (await lab.client()).gameDay.stop(name)).failed;
  } catch (error) {
    return [{ name, failure: toFailureData(error) }];
  }
}

/** If any of these labs has an active fault, asks, and then undoes it. False if the user stays. */
async function confirmLeaving(services: Services, labs: WatchedLab[]): Promise<boolean> {
  const { dialogs, settings, text } = services;
  const active = await activeFaults(labs);
  if (active.length === 0) return true;
  // On a remote lab they may be a colleague's, and end by themselves.
  const mayLeave = active.every(({ lab }) => !lab.isLocal);
  const answer = await dialogs.ask(
    'faultsActive',
    active.map(({ lab, name }) => `${name} (${lab.labName ?? text('simulatedLab')})`).join('\n'),
    mayLeave ? ['stopFaults', 'leaveFaults'] : ['stopFaults'],
  );
  if (answer !== 'stopFaults') return answer !== null;

  const failed = (await Promise.all((await activeFaults(labs)).map(undo))).flat();
  if (failed.length === 0) return true;
  const reason = describeFailure(stillInPlace(failed), settings.content.preferences.language);
  return (await dialogs.ask('undoFailed', reason, ['continueAnyway'])) !== null;
}

/** For signing out of one lab, or stopping it. */
export const mayLeaveLab = (services: Services, id: string | undefined): Promise<boolean> =>
  confirmLeaving(
    services,
    watchedLabs(services).filter(({ profileId, mayStop }) => profileId === id && mayStop),
  );

/** Quitting closes the window first, so this guards both. */
export function guardQuitting(window: BrowserWindow, services: Services): void {
  let state: 'open' | 'asking' | 'leaving' = 'open';
  const quit = (): void => {
    // A second quit would not wait for the labs to close.
    if (state === 'leaving') return;
    state = 'leaving';
    app.quit();
  };
  window.on('close', (event) => {
    const labs = watchedLabs(services).filter(({ isLocal, mayStop }) => isLocal || mayStop);
    if (state === 'leaving' || labs.length === 0) return;
    event.preventDefault();
    if (state === 'asking') return;
    state = 'asking';
    confirmLeaving(services, labs).then((mayLeave) => {
      if (mayLeave) quit();
      else if (state === 'asking') state = 'open';
    }, quit);
  });
  // Nobody may be there to answer. A target's lab undoes its faults as it closes.
  // Only a signal's first listener takes it back from Electron, and a library has added one.
  for (const signal of STOP_SIGNALS) {
    process.removeAllListeners(signal).on(signal, quit);
  }
}
