// Measures the diagnosis on real faults in HotROD. docs/reference/diagnosis.md has the method and the result.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { ensureBuild } from '../lib/build.mjs';
import { ensureDependencies } from '../lib/dependencies.mjs';
import { ensureElectron } from '../lib/electronRuntime.mjs';
import { whyNoRealStack } from '../lib/realStack.mjs';
import { log, ROOT, runScript, SetupError } from '../lib/run.mjs';
import { CPU_CGROUPS, SERVICES, startSystem, TEMPLATES } from './system.mjs';

const USAGE = `Usage: npm run hotrod-campaign -- --out DIR [--trial | --score-only]
  --trial       each fault once and briefly, to check the set-up
  --score-only  score the campaign that DIR already holds`;
/** In seconds. The minute after a fault is no baseline, so the warm-up serves every fault. */
const FULL = { rounds: 3, warmUp: 180, fault: 20, calm: 30 };
const TRIAL = { rounds: 1, warmUp: 20, fault: 6, calm: 6 };
const CUSTOMERS = [123, 392, 731, 567];
const CLI = join(ROOT, 'out/main/cli.js');

/** @type {(() => unknown)[]} */
const undoSteps = [];
const stopping = new AbortController();
/** @type {NodeJS.ProcessEnv} */
const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
let electron = '';

/** @param {string[]} args */
async function arena(...args) {
  const options = { env, signal: stopping.signal, maxBuffer: 2 ** 26 };
  const { stdout, stderr } = await promisify(execFile)(electron, [CLI, ...args], options);
  process.stderr.write(stderr);
  return stdout;
}

/**
 * Orders a ride each second, and records what the user met and how busy the machine was.
 * @param {string} url
 * @param {string} path
 */
async function startLoad(url, path) {
  await writeFile(path, 'time,status,millis,loadAverage\n');
  let turn = 0;
  async function order() {
    const [began, customer] = [Date.now(), CUSTOMERS[turn++ % CUSTOMERS.length]];
    const signal = AbortSignal.timeout(5000);
    const status = await fetch(`${url}/dispatch?customer=${customer}`, { signal })
      .then((answer) => answer.arrayBuffer().then(() => answer.status))
      .catch(() => 0);
    const row = [new Date(began).toISOString(), status, Date.now() - began, loadavg()[0]];
    appendFileSync(path, `${row.join()}\n`);
  }
  const timer = setInterval(() => void order(), 1000);
  undoSteps.push(() => clearInterval(timer));
}

/**
 * @param {string} targetPath
 * @returns {Promise<string>} its URL
 */
async function startLab(targetPath) {
  const args = [CLI, 'lab', '--target', targetPath, '--port', '0'];
  const lab = spawn(electron, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exit = once(lab, 'exit');
  // The lab undoes its active fault before it ends.
  undoSteps.push(() => lab.kill() && exit);
  for await (const line of createInterface(lab.stdout)) {
    const { url, apiKey } = JSON.parse(line);
    env.ARENA_API_KEY = apiKey;
    return url;
  }
  throw new SetupError('The lab did not start.');
}

/**
 * Each round has every kind on every service, and no kind comes twice in a row.
 * @param {number} rounds
 */
function planFaults(rounds) {
  const kinds = Object.keys(TEMPLATES);
  return Array.from({ length: rounds }, (_, round) =>
    SERVICES.flatMap((_, shift) =>
      kinds.map((kind, place) => {
        const service = SERVICES[(round + shift + place) % SERVICES.length];
        return [`--name=${kind}-${service}-${round + 1}`, `--app=${service}`, `--template=${kind}`];
      }),
    ),
  ).flat();
}

/**
 * @param {string} archive
 * @param {string} out
 * @param {typeof FULL} plan
 */
async function record(archive, out, { rounds, warmUp, fault, calm }) {
  const reason = whyNoRealStack();
  if (reason !== null) throw new SetupError(`${reason}.`);
  if (!existsSync(CPU_CGROUPS)) throw new SetupError(`The CPU quota needs ${CPU_CGROUPS}.`);
  if (existsSync(archive)) throw new SetupError(`${archive} exists. Choose another folder.`);
  await mkdir(out, { recursive: true });
  const { url, target } = await startSystem((undo) => undoSteps.push(undo));
  const targetPath = join(out, 'target.yaml');
  await writeFile(targetPath, JSON.stringify(target, null, 2));
  await startLoad(url, join(out, 'requests.csv'));
  const server = `--server=${await startLab(targetPath)}`;

  const began = new Date();
  /** @param {number} slot */
  const waitFor = (slot) => {
    const due = began.getTime() + (warmUp + slot * (fault + calm)) * 1000;
    return sleep(Math.max(0, due - Date.now()), null, { signal: stopping.signal });
  };
  const faults = planFaults(rounds);
  log(`${faults.length} faults follow ${warmUp} s of calm.`);
  for (const [slot, flags] of faults.entries()) {
    await waitFor(slot);
    await arena('inject', server, ...flags, `--duration=${fault}s`, '--at=now');
  }
  await waitFor(faults.length);
  const range = [`--from=${began.toISOString()}`, `--to=${new Date().toISOString()}`];
  await arena('export', server, ...range, `--out=${archive}`);
}

/**
 * Only faults that took hold are labelled, and so counted.
 * @param {string} archive
 */
async function score(archive) {
  process.stdout.write(await arena('accuracy', archive));
  /** @type {{ faults: { start: string, seconds: number }[] }} */
  const { faults } = JSON.parse(await arena('inspect', archive, '--json'));
  const verdicts = [];
  let calmSince = 0;
  for (const { start, seconds } of faults) {
    // It ends early enough that none of its requests meets the next fault.
    const at = Date.parse(start) - (FULL.fault + 2) * 1000;
    if (at >= calmSince) {
      const window = [`--at=${new Date(at).toISOString()}`, `--for=${FULL.fault}s`];
      verdicts.push(JSON.parse(await arena('diagnose', archive, ...window, '--json'))[0].verdict);
    }
    calmSince = Date.parse(start) + seconds * 1000;
  }
  const quiet = verdicts.filter((verdict) => verdict === 'no-effect').length;
  process.stdout.write(
    `\nNo visible effect in ${quiet} of ${verdicts.length} fault-free windows.\n`,
  );
}

function readFlags() {
  const flag = /** @type {const} */ ({ type: 'boolean' });
  try {
    return parseArgs({ options: { out: { type: 'string' }, trial: flag, 'score-only': flag } });
  } catch {
    throw new SetupError(USAGE);
  }
}

async function clearUp() {
  for (const undo of undoSteps.splice(0).reverse()) await undo();
}

await runScript(async () => {
  const { values } = readFlags();
  if (!values.out) throw new SetupError(USAGE);
  const out = resolve(process.env.INIT_CWD ?? '', values.out);
  const archive = join(out, 'campaign.zip');
  ensureDependencies();
  electron = ensureElectron({ quiet: true });
  ensureBuild();

  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());
  const home = await mkdtemp(join(tmpdir(), 'arena-campaign-'));
  env.ARENA_HOME = home;
  try {
    if (!values['score-only']) {
      await record(archive, out, values.trial ? TRIAL : FULL).finally(clearUp);
    }
    await score(archive);
    return 0;
  } catch (error) {
    throw stopping.signal.aborted ? new SetupError('Stopped.') : error;
  } finally {
    await rm(home, { recursive: true, force: true });
  }
});
