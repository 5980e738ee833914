import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../../lib/run.mjs';
import { WINDOW_FLAGS } from '../app.mjs';
import { ELECTRON, median } from '../measure.mjs';
import { amount } from '../report.mjs';

const PROBE = join(import.meta.dirname, '../launchProbe.mjs');
const BLANK = join(import.meta.dirname, '../blank');
/** After the first. Single launches differ by a quarter. */
const RUNS = 15;

/**
 * No debugger is attached: its start would add the same to both sides, and flatter the ratio.
 * @param {string} folder the app's
 * @param {NodeJS.ProcessEnv} env
 */
async function timeLaunch(folder, env) {
  // Chromium refuses to start as root with its sandbox on.
  const flags = [...WINDOW_FLAGS, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const start = performance.now();
  const child = spawn(ELECTRON, ['-r', PROBE, folder, ...flags], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 60_000,
  });
  const ended = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    if (line !== 'ready') continue;
    const ms = performance.now() - start;
    await ended;
    return ms;
  }
  throw new Error(`The window of ${folder} never became ready.`);
}

/** @type {import('../work.mjs').Work} */
export async function launch(scratch) {
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let run = 0; run <= RUNS; run += 1) {
    theirs.push(await timeLaunch(BLANK, { BENCH_PROFILE: join(scratch, 'blank') }));
    const field = '.login input[type=password]';
    ours.push(await timeLaunch(ROOT, { ARENA_HOME: join(scratch, 'home'), BENCH_FIELD: field }));
  }
  return [
    {
      work: 'Launch until the login screen takes typing',
      ours: median(ours.slice(1)),
      peer: { name: 'blank window', value: median(theirs.slice(1)) },
      target: { timesPeer: 1.5 },
      note: `first launch ${amount(ours[0] ?? NaN)}, against ${amount(theirs[0] ?? NaN)}`,
    },
  ];
}
