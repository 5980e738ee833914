import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';

export const ELECTRON = process.env.ARENA_TEST_ELECTRON;

/** The platform's real sample, or null where the shared material is absent. */
export const SAMPLE = [resolve('../shared/data/arena-sample.zip')].find(existsSync) ?? null;

/** Each test has a new data folder, in which every command would compile its code again. */
const COMPILED_CODE = resolve('node_modules/.cache/arena-tests');

/** Runs any program and returns its stdout. Throws if it fails. */
export const run = async (command, args, options) =>
  (await promisify(execFile)(command, args, options)).stdout;

/** Starts the built command line with its data in `home`. `through` is a command that runs it. */
export function startArena(args, { home, env = {}, through = [] }) {
  const [program, ...words] = [...through, ELECTRON, resolve('out/main/cli.js'), ...args];
  return spawn(program, words, {
    // Playwright forces colour, and Node warns on stderr when that meets NO_COLOR.
    env: {
      ...process.env,
      FORCE_COLOR: undefined,
      ELECTRON_RUN_AS_NODE: '1',
      ARENA_HOME: home,
      NODE_COMPILE_CACHE: COMPILED_CODE,
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

/** Runs the built command line to its end. */
export async function arena(args, options) {
  const child = startArena(args, options);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { code, stdout, stderr };
}
