import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isThere, openArchive, peakMemory, pickFile, withApp } from '../app.mjs';
import { median, settleDisk } from '../measure.mjs';
import { checkCount, LOG_ENTRY, plainLoad, ripgrep } from '../peers.mjs';
import { amount } from '../report.mjs';
import { stopwatch } from '../stopwatch.mjs';
import { timeSearch } from './search.mjs';

export const IMPORT_TIME = 'Import';
export const IMPORT_MEMORY = 'Import, peak memory';

/**
 * @param {string} work
 * @param {Awaited<ReturnType<typeof peakMemory>>} memory
 * @param {number} peerBytes
 * @returns {import('../report.mjs').Row}
 */
export const memoryRow = (work, { total, largest }, peerBytes) => ({
  work,
  ours: total,
  unit: 'bytes',
  peer: { name: 'DuckDB', value: peerBytes },
  target: { max: 1.5e9 },
  note: `largest process ${amount(largest, 'bytes')}`,
});

/**
 * Opens the zip in a new home, goes to its logs, and searches as soon as they are there.
 * @param {import('../work.mjs').Export} data
 */
async function timeFirstSearch({ zip, extracted, texts: [text = ''] }) {
  const home = join(extracted, 'early-home');
  const { ms, count } = await withApp(home, async (app) => {
    const start = performance.now();
    await pickFile(app, zip);
    await app.page.locator('.archive-early [data-signal=logs]').click();
    const found = await timeSearch(app.page, text);
    return { ...found, ms: performance.now() - start };
  });
  rmSync(home, { recursive: true, maxRetries: 3 });
  const csv = join(extracted, LOG_ENTRY);
  await checkCount(text, csv, count, (await ripgrep(text, csv, { ignoreCase: true })).count);
  return ms;
}

/** @type {import('../work.mjs').SizedWork} */
export async function firstImport(data) {
  const { zip, home, extracted, unzipMs } = data;
  const load = await plainLoad(extracted);
  const peer = { name: 'unzip, then DuckDB', value: unzipMs + load.ms };
  await settleDisk();
  const firstSearch = await timeFirstSearch(data);
  await settleDisk();
  return withApp(home, async (app) => {
    // An import that ends before it shows a preview has all its rows one click away.
    const rowsOrEnd = '.archive-first-logs tbody tr, .archive-figures';
    const firstRows = await stopwatch(app.page, 'click', isThere, rowsOrEnd);
    const ours = await openArchive(app, zip);
    const memory = await peakMemory(app);
    return [
      {
        work: 'From opening to a log search',
        ours: firstSearch,
        peer,
        target: { timesPeer: 0.4 },
        note: 'counts agree',
      },
      {
        work: IMPORT_TIME,
        ours,
        peer,
        target: { timesPeer: 0.8 },
        note: `unzip ${amount(unzipMs)}, load ${amount(load.ms)}`,
      },
      memoryRow(IMPORT_MEMORY, memory, load.peakBytes),
      { work: 'First log rows in an import', ours: await firstRows.read(), target: { max: 3000 } },
    ];
  });
}

/** @type {import('../work.mjs').SizedWork} */
export async function reopen({ zip, home }) {
  const times = [];
  for (let run = 0; run < 3; run += 1) {
    times.push(await withApp(home, (app) => openArchive(app, zip)));
  }
  return [{ work: 'Open it again', ours: median(times), target: { max: 1000 } }];
}
