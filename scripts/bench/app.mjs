import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { _electron } from '@playwright/test';
import { ROOT } from '../lib/run.mjs';
import { ELECTRON } from './measure.mjs';
import { stopwatch } from './stopwatch.mjs';

/** @typedef {import('@playwright/test').Page} Page */
/** @typedef {{ electron: import('@playwright/test').ElectronApplication, page: Page }} App */

/** A virtual display has no GPU, and emulating one would be most of what is measured. */
export const WINDOW_FLAGS = ['--disable-gpu'];
const IMPORT_TIMEOUT_MS = 900_000;
export const LOGS = '/dataMonitor/error/log';
export const TRACES = '/dataMonitor/error/trace';

/**
 * Starts the app for as long as `work` takes.
 * @template T
 * @param {string} home
 * @param {(app: App) => Promise<T>} work
 */
export async function withApp(home, work) {
  // The app would return to the last row's archive and filters.
  rmSync(join(home, 'views.json'), { force: true });
  const electron = await _electron.launch({
    executablePath: ELECTRON,
    args: [ROOT, ...WINDOW_FLAGS],
    env: { ...process.env, ARENA_HOME: home },
  });
  try {
    const page = await electron.firstWindow();
    page.setDefaultTimeout(120_000);
    await page.locator('.login').waitFor();
    return await work({ electron, page });
  } finally {
    await electron.close();
  }
}

/**
 * Asks main, as the window does.
 * @param {Page} page
 * @param {string} name
 * @param {unknown} input
 */
export async function call(page, name, input) {
  /** @type {{ ok: boolean, value?: unknown }} */
  const result = await page.evaluate(`arena.call(...${JSON.stringify([name, input])})`);
  if (!result.ok) throw new Error(`${name}: ${JSON.stringify(result)}`);
  return result.value;
}

/** @param {string} selector */
export const isThere = (selector) => document.querySelector(selector) !== null;

const TAB_TIMEOUT_MS = 300_000;

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} selector what the tab shows once it has its answer
 */
export async function timeTab(page, name, selector) {
  const watch = await stopwatch(page, 'click', isThere, selector, TAB_TIMEOUT_MS);
  await page.locator(`.tab-links a[href*="/${name}"]`).click();
  const ms = await watch.read();
  await rest(page);
  return ms;
}

/**
 * Opens a file from the login screen. Only the native dialog is stood in for.
 * @param {App} app
 * @param {string} path
 */
export async function pickFile({ electron, page }, path) {
  await electron.evaluate(({ dialog }, file) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] });
  }, path);
  await page.locator('.login button:has([data-icon=document-open])').click();
}

/**
 * @param {App} app
 * @param {string} path
 * @returns {Promise<number>} from the click until the archive's summary is on screen
 */
export async function openArchive(app, path) {
  const watch = await stopwatch(app.page, 'click', isThere, '.archive-figures', IMPORT_TIMEOUT_MS);
  await pickFile(app, path);
  return watch.read();
}

/**
 * Goes to a route, and waits until it shows `selector` and has nothing left to load.
 * @param {Page} page
 * @param {string} route
 * @param {string} selector
 */
export async function visit(page, route, selector) {
  await page.evaluate((hash) => (location.hash = hash), route);
  await page.locator(selector).first().waitFor({ state: 'attached' });
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true], .bp6-spinner'));
  await rest(page);
}

/**
 * Lets the page finish its last work, so that none of it counts towards the next.
 * @param {Page} page
 */
export async function rest(page) {
  await sleep(400);
  await page.evaluate(() => new Promise((idle) => requestIdleCallback(() => idle(null))));
}

/**
 * What a process holds, with the pages it shares counted in part, where the system says.
 * @param {Electron.ProcessMetric} process
 */
function usedKilobytes({ pid, memory }) {
  const path = `/proc/${pid}/smaps_rollup`;
  const share = existsSync(path) ? /^Pss: +(\d+)/m.exec(readFileSync(path, 'utf8')) : null;
  return share ? Number(share[1]) : memory.workingSetSize;
}

/**
 * The system's own high-water mark of the largest process, which misses no spike, and what all
 * the others hold now.
 * @param {App} app
 */
export async function peakMemory({ electron }) {
  const processes = await electron.evaluate(({ app }) => app.getAppMetrics());
  const [first, ...others] = processes.toSorted(
    (a, b) => b.memory.peakWorkingSetSize - a.memory.peakWorkingSetSize,
  );
  const largest = 1024 * (first?.memory.peakWorkingSetSize ?? NaN);
  const total = others.reduce((sum, other) => sum + 1024 * usedKilobytes(other), largest);
  return { largest, total };
}
