// The process that runs one fault's commands, and outlives the app: guard FOLDER.
// One process runs both steps, so that the undo runs once and never overtakes the start.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { STOP_SIGNALS } from '../../jobs/stopSignals.ts';
import { identify, isAlive } from '../safety/processId.ts';
import { GuardFolder, type CommandPlan, type Progress } from './guardFolder.ts';
import { killStep, runStep } from './runStep.ts';

const POLL_MILLIS = 50;
/** A start that is under way gets this long to finish, once it is no longer wanted. */
const START_GRACE_MILLIS = 2000;
const UNDO_RETRY_SECONDS = [1, 2, 4, 8, 15, 30, 60, 60, 60, 60];

const [, script = '', path = '', role] = process.argv;
const folder = new GuardFolder(path);

function tryTo(write: () => void): void {
  try {
    write();
  } catch {
    // The undo matters more than its record.
  }
}

/** Starts the guard proper and leaves, so that killing the app's whole process tree misses it. */
async function detach(): Promise<void> {
  const child = spawn(process.execPath, [script, path, 'detached'], {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
  });
  await Promise.race([once(child.stdout, 'data'), once(child, 'close')]);
  process.exit(child.exitCode ?? 0);
}

async function guard(plan: CommandPlan): Promise<void> {
  let progress = folder.progress;
  const signalled = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => signalled.abort());
  const isWanted = (): boolean => folder.isHeld && !signalled.signal.aborted;

  function note(change: Progress): void {
    progress = { ...progress, ...change };
    tryTo(() => folder.saveProgress(progress));
  }

  async function start(): Promise<void> {
    // If this cannot be written, nothing starts.
    folder.saveProgress((progress = { attempted: true }));
    const cut = new AbortController();
    const watch = setInterval(() => {
      if (isWanted()) return;
      clearInterval(watch);
      void setTimeout(START_GRACE_MILLIS, undefined, { ref: false }).then(() => cut.abort());
    }, POLL_MILLIS);
    const errorFile = join(path, 'start.log');
    const onSpawn = (pid: number): void => note({ starter: identify(pid) });
    const options = { ...plan, errorFile, signal: cut.signal, onSpawn };
    const startError = await runStep(plan.start, options);
    clearInterval(watch);
    note(startError === null ? { started: Date.now() } : { startError });
  }

  /** Nobody can learn how the start of a dead guard ends, so it counts as failed. */
  async function abandonStart(): Promise<void> {
    const { starter } = progress;
    const began = performance.now();
    while (starter && isAlive(starter) && performance.now() < began + plan.timeout) {
      // Without its birth, the pid may be another's by now.
      if (starter.birth !== null && performance.now() > began + START_GRACE_MILLIS) {
        killStep(starter.pid);
      }
      await setTimeout(POLL_MILLIS);
    }
    note({ startError: `The guard was ended while ${plan.start[0] ?? ''} ran.` });
  }

  async function waitForDeadline(): Promise<void> {
    if (progress.started === undefined) return;
    const deadline = progress.started + plan.duration;
    // Two clocks: one can be set back, and the other stands still while the machine sleeps.
    const steadyDeadline = performance.now() + Math.min(plan.duration, deadline - Date.now());
    for (;;) {
      const left = Math.min(deadline - Date.now(), steadyDeadline - performance.now());
      if (left <= 0 || !isWanted()) return;
      await setTimeout(Math.min(left, POLL_MILLIS));
    }
  }

  async function undo(): Promise<boolean> {
    // A process that has gone took its fault with it, and its pid may now be another's.
    const gone = plan.signalled.filter((one) => !isAlive(one)).map(({ pid }) => String(pid));
    const isMoot = gone.length > 0 && gone.length === plan.signalled.length;
    const argv = plan.stop.filter((argument) => !gone.includes(argument));
    // Without its folder, a program on the PATH can still do its work.
    const cwd = existsSync(plan.cwd) ? plan.cwd : path;
    const options = { cwd, timeout: plan.timeout, errorFile: join(path, 'stop.log') };
    const undoError = isMoot ? null : await runStep(argv, options);
    if (undoError === null) note({ ended: Date.now() });
    else {
      // Before the failure is told, so that whoever then asks again is heard.
      tryTo(() => folder.rest());
      note({ undoError, undoFailures: (progress.undoFailures ?? 0) + 1 });
    }
    return undoError === null;
  }

  if (progress.ended !== undefined) return;
  if (!progress.attempted) {
    if (!isWanted()) return;
    const gone = plan.aimedAt?.find((one) => !isAlive(one));
    if (gone) {
      note({ startError: `The process ${gone.pid} has ended.` });
      return;
    }
    await start();
  } else if ((progress.started ?? progress.startError) === undefined) await abandonStart();
  await waitForDeadline();
  // The first guard may be alone by now. A later one was sent by someone who can send another.
  const rests = progress.undoFailures ? [] : UNDO_RETRY_SECONDS;
  if (await undo()) return;
  for (const seconds of rests) {
    const due = performance.now() + seconds * 1000;
    do await setTimeout(POLL_MILLIS);
    while (performance.now() < due && folder.isResting && !signalled.signal.aborted);
    // Without its plan, the fault has been given up.
    if (signalled.signal.aborted || !folder.plan || (await undo())) return;
  }
}

if (role !== 'detached') void detach();
else {
  const { plan } = folder;
  if (plan && folder.claim()) {
    process.stdout.on('error', () => undefined).write('ready');
    void guard(plan);
  }
}
