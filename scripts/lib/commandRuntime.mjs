import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder, installFromConda } from './condaCache.mjs';
import { ensureElectron, installedElectron } from './electronRuntime.mjs';
import { capture, log, SetupError } from './run.mjs';
import { ELECTRON_PACKAGES, installCommand } from './systemPackages.mjs';

/** The build's target. Older ones lack node:sqlite and zstd. */
const NODE_MAJOR = 24;

/**
 * On Linux, Electron loads GTK and the rest even when it only acts as Node.
 * @param {string} electron
 * @returns {string | null} why it does not start, if it does not
 */
function whyNotStarting(electron) {
  if (process.platform !== 'linux') return null;
  const { status, stderr, error } = spawnSync(electron, ['--version'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
  return status === 0 ? null : (error?.message ?? stderr.trim());
}

/**
 * Trying Electron takes a tenth of a short command, so a success is remembered until the program
 * or the system's libraries change.
 * @param {string} electron
 */
function starts(electron) {
  const note = cacheFolder('electron-that-starts');
  const changed = [electron, '/etc/ld.so.cache'].map(
    (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs,
  );
  const setting = JSON.stringify([electron, changed, process.env.LD_LIBRARY_PATH]);
  if (existsSync(note) && readFileSync(note, 'utf8') === setting) return true;
  if (whyNotStarting(electron) !== null) return false;
  try {
    mkdirSync(dirname(note), { recursive: true });
    writeFileSync(note, setting);
  } catch {
    // Where the cache cannot be written, Electron is tried each time.
  }
  return true;
}

/** @returns {string | null} */
function nodeFromConda() {
  if (process.platform !== 'linux') return null;
  const folder = cacheFolder(`node-${NODE_MAJOR}`);
  if (!existsSync(folder)) {
    if (capture('micromamba', ['--version']) === null) return null;
    log(`Commands need Node ${NODE_MAJOR}. Fetching it from conda-forge into ${folder}`);
    const spec = ['--override-channels', '-c', 'conda-forge', `nodejs=${NODE_MAJOR}`];
    if (!installFromConda(folder, spec)) return null;
  }
  return join(folder, 'bin', 'node');
}

/**
 * Commands need only a recent Node, so they install no system package. Electron's comes first
 * where it is at hand, so that commands and the window run on the same one.
 * @returns {string} a program that runs the command line
 */
export function ensureCommandRuntime() {
  const installed = installedElectron();
  if (installed && starts(installed)) return installed;
  if (Number.parseInt(process.versions.node) >= NODE_MAJOR) return process.execPath;
  const node = nodeFromConda();
  if (node) return node;

  const electron = installed ?? ensureElectron({ quiet: true });
  const reason = whyNotStarting(electron);
  if (reason === null) return electron;
  throw new SetupError(
    [
      `Node ${process.versions.node} is too old for the command line, and Electron does not start:`,
      `  ${reason}`,
      `Run it with Node ${NODE_MAJOR} or later, or put micromamba on the PATH to have that fetched.`,
      "Neither needs root. The window needs Electron's libraries; on Debian or Ubuntu:",
      `  ${installCommand(ELECTRON_PACKAGES)}`,
    ].join('\n'),
  );
}
