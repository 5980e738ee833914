import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt, capture, log, ROOT } from './run.mjs';

export const REAL_STACK = join(ROOT, 'scripts', 'real-stack');

/** @returns {string | null} why this machine cannot run the real servers, if it cannot */
export function whyNoRealStack() {
  if (process.platform !== 'linux') return 'The real servers need Linux';
  if (process.getuid?.() !== 0) return 'The real servers need root';
  const missing = ['micromamba', 'apt-get'].find((name) => capture(name, ['--version']) === null);
  return missing === undefined ? null : `The real servers need ${missing}`;
}

/** Done before the tests, since a first download outlasts their time limits. */
export function installRealStack() {
  const reason = whyNoRealStack();
  if (reason !== null) log(`${reason}, so their tests are skipped.`);
  else if (!attempt(REAL_STACK, ['install'])) log('The tests of the real servers will fail.');
}

/** A folder for a stack that ends with `stop`, or else with this process, however that ends. */
export function guardedFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'arena-stack-'));
  // The guard deletes only a folder that has a stack's lock.
  writeFileSync(join(folder, 'real-stack.lock'), '');
  const guard = spawn(REAL_STACK, ['guard', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exit = once(guard, 'exit');
  guard.unref();
  const stop = async () => {
    guard.ref();
    guard.stdin.end();
    const [code] = await exit;
    if (code !== 0) throw new Error(`The stack in ${folder} did not stop`);
  };
  return { folder, stop };
}
