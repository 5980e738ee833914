import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, isThere, rest, visit, withApp } from '../app.mjs';
import { median } from '../measure.mjs';
import { amount } from '../report.mjs';
import { stopwatch } from '../stopwatch.mjs';

const RUNS = 3;
/** The app starts on the evidence when a fault's card opens. */
const READING_MS = 3000;

/**
 * Enters a new lab, opens the card of one of its past faults, and asks for the evidence.
 * @param {import('../app.mjs').App} app
 * @param {number} age 0 for the latest fault
 * @param {number} readingMs how long the card is read first
 */
async function timeFault({ page }, age, readingMs) {
  await page.locator('.login button:has([data-icon=lab-test])').click();
  await page.locator('.login').waitFor({ state: 'detached' });
  const history = { source: { kind: 'live', id: 'lab' }, range: { start: 0, end: Date.now() } };
  const faults = /** @type {{ start: number }[]} */ (await call(page, 'faults.history', history));
  const start = faults.at(-1 - age)?.start ?? NaN;
  const card = `.fault-card[data-start="${start}"]`;
  await visit(
    page,
    `/dataMonitor/error/fault?day=${new Date(start).toLocaleDateString('sv')}`,
    card,
  );
  await page.locator(card).first().click();
  await Promise.all([rest(page), sleep(readingMs)]);
  const watch = await stopwatch(page, 'click', isThere, '.evidence .verdict');
  await page.locator('.firing-details a:has([data-icon=diagnosis])').click();
  const ms = await watch.read();
  if ((await page.locator('.evidence .service-map').count()) === 0) {
    throw new Error(`The page says: ${await page.locator('.verdict').innerText()}`);
  }
  return ms;
}

/** @type {import('../work.mjs').Work} */
export async function labEvidence(scratch) {
  /** @param {string} work @param {number} readingMs */
  async function measure(work, readingMs) {
    const times = [];
    for (let run = 0; run < RUNS; run += 1) {
      const home = join(scratch, `home-${readingMs}-${run}`);
      times.push(await withApp(home, (app) => timeFault(app, run, readingMs)));
    }
    const note = `slowest ${amount(Math.max(...times))}`;
    return { work, ours: median(times), target: { max: 3000 }, note };
  }
  return [
    await measure('Evidence for a fault in the lab, clicked at once', 0),
    await measure(`The same, after ${amount(READING_MS)} on its card`, READING_MS),
  ];
}
