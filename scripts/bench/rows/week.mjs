import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  isThere,
  LOGS,
  openArchive,
  peakMemory,
  rest,
  timeTab,
  TRACES,
  visit,
  withApp,
} from '../app.mjs';
import { ensureExport, SEARCH_TEXTS, traceIdsAt } from '../data.mjs';
import { median, settleDisk } from '../measure.mjs';
import { amount } from '../report.mjs';
import { stopwatch } from '../stopwatch.mjs';
import { openTrace } from './lookUp.mjs';
import { timeSearch } from './search.mjs';

const DAYS = 7;
/** Shares of the zip, whose second half is its span file, stored as it is. */
const TRACE_PLACES = [0.95, 0.65, 0.85, 0.55, 0.75];
const FAULTS = 3;

/**
 * Imports an export and then uses it, all in one run of the app.
 * @param {string} home
 * @param {string} zip
 */
async function useExport(home, zip) {
  const ids = await traceIdsAt(zip, TRACE_PLACES);
  await settleDisk();
  const figures = await withApp(home, async (app) => {
    const { page } = app;
    const importMs = await openArchive(app, zip);
    await settleDisk();
    const evidence = [];
    for (let fault = 1; fault <= FAULTS; fault += 1) {
      await visit(page, '/archives', '.archive-faults a');
      const watch = await stopwatch(page, 'click', isThere, '.evidence .verdict');
      await page.locator('.archive-faults a').nth(fault).click();
      evidence.push(await watch.read());
    }
    await visit(page, '/archives', '.archive-figures');
    await visit(page, `${LOGS}?from=0&to=${Date.now()}`, '.log-total');
    const searches = [];
    for (const text of SEARCH_TEXTS.sample) {
      searches.push(await timeSearch(page, text));
      await rest(page);
    }
    await visit(page, TRACES, '.trace-id-field input');
    const traces = [];
    for (const id of ids) traces.push((await openTrace(page, id)).ms);
    return {
      importMs,
      searchMs: median(searches.map(({ ms }) => ms)),
      counts: searches.map(({ count }) => count),
      traceMs: median(traces),
      evidenceMs: median(evidence),
      memory: await peakMemory(app),
      servicesMs: await timeTab(page, 'services', '.service-row .sparkline'),
      topologyMs: await timeTab(page, 'topology', '.graph-canvas canvas'),
      bytesWithTabs: (await peakMemory(app)).total,
    };
  });
  rmSync(home, { recursive: true, maxRetries: 3 });
  return figures;
}

/** @type {import('../work.mjs').Work} */
export async function week(scratch, folder) {
  /** @param {number} hours */
  const measure = async (hours) =>
    useExport(
      join(scratch, 'home'),
      await ensureExport({ hours, fromLab: false, folder, scratch }),
    );
  const [day, all] = [await measure(24), await measure(24 * DAYS)];
  if (all.counts.some((count, index) => count !== DAYS * (day.counts[index] ?? NaN))) {
    throw new Error(`A day counts ${day.counts.join()}, and the week ${all.counts.join()}.`);
  }
  /**
   * @param {string} work
   * @param {Exclude<keyof typeof day, 'counts' | 'memory'>} figure
   * @param {number} timesPeer
   */
  const row = (work, figure, timesPeer) => ({
    work: `Seven days: ${work}`,
    ours: all[figure],
    peer: { name: 'ours of one day', value: day[figure] },
    target: { timesPeer },
  });
  return [
    row('import', 'importMs', DAYS),
    { ...row('text search', 'searchMs', DAYS), note: 'counts agree' },
    row('trace by id', 'traceMs', 1.5),
    row('evidence', 'evidenceMs', 1.5),
    {
      work: 'Seven days: peak memory',
      ours: all.memory.total,
      unit: 'bytes',
      peer: { name: 'ours of one day', value: day.memory.total },
      target: { max: 2e9 },
      note: `largest process ${amount(all.memory.largest, 'bytes')}`,
    },
    row('Services tab', 'servicesMs', DAYS),
    {
      ...row('Topology tab', 'topologyMs', DAYS),
      note: `peak memory by then ${amount(all.bytesWithTabs, 'bytes')}`,
    },
  ];
}
