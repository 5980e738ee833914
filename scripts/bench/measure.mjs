import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../lib/run.mjs';

export const ELECTRON = process.env.ARENA_TEST_ELECTRON ?? '';

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/**
 * Runs a program to its end, and throws if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export async function timeProgram(command, args, env) {
  const start = performance.now();
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${code}: ${stderr}`);
  return { ms: performance.now() - start, stdout };
}

export const CLI = join(ROOT, 'out/main/cli.js');

/** @param {string} home */
export const cliEnv = (home) => ({ ELECTRON_RUN_AS_NODE: '1', ARENA_HOME: home });

/**
 * The command line, started as the packaged `arena` starts it.
 * @param {string} home
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export const timeArena = (home, args, env) =>
  timeProgram(ELECTRON, [CLI, ...args], { ...cliEnv(home), ...env });

/** Otherwise the system writes out one side's gigabytes while the other side is timed. */
export const settleDisk = () => timeProgram('sync', []);
