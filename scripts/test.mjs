// npm test                   runs every stage
// npm test -- STAGE [ARG…]   runs one, with arguments for its tool
import { join } from 'node:path';
import { ensureBuild } from './lib/build.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { ensureElectron } from './lib/electronRuntime.mjs';
import { checkPythonTypes, lintPython } from './lib/python.mjs';
import { foreground, ROOT, runScript, SetupError, tell } from './lib/run.mjs';
import { ALL_PACKAGES, ensureSystemPackages } from './lib/systemPackages.mjs';

/** @typedef {(args: string[], electron: string) => Promise<number>} Stage */

/** @param {string} path */
const tool = (path) => join(ROOT, 'node_modules', path);
/** @param {string[]} args */
const orEverything = (args) => (args.length > 0 ? args : ['.']);
/** @param {string[]} args */
const node = (...args) => foreground(process.execPath, args);

/** @type {Record<string, Stage>} */
const stages = {
  format: (args) => node(tool('prettier/bin/prettier.cjs'), '--check', ...orEverything(args)),
  lint: async (args) =>
    (await lintPython()) ||
    node(tool('eslint/bin/eslint.js'), '--max-warnings=0', ...orEverything(args)),
  // TypeScript 7 checks several times faster. The linter still needs the API of 6.
  types: async (args) =>
    (await node(tool('typescript-native/bin/tsc'), '--build', ...args)) || checkPythonTypes(),
  // On the Node that ships with the app: Node 20 has no node:sqlite.
  unit: (args, electron) =>
    foreground(electron, [tool('vitest/vitest.mjs'), 'run', ...args], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    }),
  e2e: (args, electron) => {
    ensureBuild();
    const playwright = [tool('@playwright/test/cli.js'), 'test', ...args];
    const options = { env: { ...process.env, ARENA_TEST_ELECTRON: electron } };
    return process.platform === 'linux'
      ? foreground('bash', ['scripts/in-desktop', process.execPath, ...playwright], options)
      : foreground(process.execPath, playwright, options);
  },
};

await runScript(async () => {
  const [only, ...args] = process.argv.slice(2);
  const chosen = Object.entries(stages).filter(([name]) => only === undefined || name === only);
  if (chosen.length === 0) throw new SetupError(`Stages: ${Object.keys(stages).join(', ')}`);

  ensureSystemPackages(ALL_PACKAGES);
  ensureDependencies();
  const electron = ensureElectron({ quiet: only !== undefined });
  for (const [name, stage] of chosen) {
    tell(`\n== ${name}`);
    const code = await stage(args, electron);
    if (code !== 0) return code;
  }
  return 0;
});
