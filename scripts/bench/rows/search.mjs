import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LOGS, openArchive, rest, visit, withApp } from '../app.mjs';
import { writeUniqueLogs } from '../data.mjs';
import { ensureSpecimenLogs } from '../generate/specimenLogs.mjs';
import { median, settleDisk, timeArena } from '../measure.mjs';
import { checkCount, LOG_ENTRY, ripgrep } from '../peers.mjs';
import { amount } from '../report.mjs';
import { stopwatch } from '../stopwatch.mjs';

const SPECIMEN_BYTES = 400e6;
/** Found only in messages, and in files of several kinds. */
const SPECIMEN_TEXTS = [
  'handled request',
  'log segment',
  'pending status checks',
  '/api/users',
  'expanding isr',
];

/** @typedef {{ text: string } | { count: number }} Answer what the rows mark, or how many they are */

/**
 * Runs in the page: the rows are there, and the bars add up to their count.
 * @param {Answer} answer
 */
function showsAnswer(answer) {
  const list = document.querySelector('.log-body[aria-busy=false] [role=grid][aria-busy=false]');
  const count = Number(list?.ariaRowCount);
  const isAwaited =
    'text' in answer
      ? list?.querySelector('mark')?.textContent.toLowerCase() === answer.text
      : count === answer.count;
  if (!isAwaited) return false;
  const bars = [...document.querySelectorAll('.log-chart .time-bar')];
  return bars.reduce((sum, bar) => sum + Number(bar.getAttribute('data-count')), 0) === count;
}

/** @param {import('../app.mjs').Page} page */
export const visitLogs = (page) => visit(page, LOGS, '.log-chart .time-bar');

/**
 * Presses Enter, and times the first rows, the count and the histogram.
 * @param {import('../app.mjs').Page} page
 * @param {Answer} answer
 */
export async function timeAnswer(page, answer) {
  const watch = await stopwatch(page, 'keydown', showsAnswer, answer);
  await page.keyboard.press('Enter');
  return watch.read();
}

/**
 * Types a text and times its search.
 * @param {import('../app.mjs').Page} page
 * @param {string} text
 */
export async function timeSearch(page, text) {
  await page.locator('.log-field-text input').fill(text);
  const ms = await timeAnswer(page, { text });
  return { ms, count: Number((await page.locator('.log-total').innerText()).replace(/\D/g, '')) };
}

/**
 * Each text is searched for once in a newly started app, so no answer comes from a cache.
 * @param {{ home: string, archive: string, plain: string, texts: string[] }} where `plain` is what ripgrep reads
 */
function searchOnScreen({ home, archive, plain, texts }) {
  return withApp(home, async (app) => {
    const { page } = app;
    await openArchive(app, archive);
    await visitLogs(page);
    const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (const text of texts) {
      const peer = await ripgrep(text, plain, { ignoreCase: true });
      const { ms, count } = await timeSearch(page, text);
      await checkCount(text, plain, count, peer.count);
      ours.push(ms);
      theirs.push(peer.ms);
      await rest(page);
    }
    return {
      ours: median(ours),
      peer: { name: 'ripgrep', value: median(theirs) },
      note: `slowest ${amount(Math.max(...ours))}; counts agree`,
    };
  });
}

/** @type {import('../work.mjs').SizedWork} */
export async function search({ zip, home, extracted, texts }) {
  const found = await searchOnScreen({
    home,
    archive: zip,
    plain: join(extracted, LOG_ENTRY),
    texts,
  });
  return [{ work: 'Text search', ...found, target: { timesPeer: 0.33 } }];
}

/** @type {import('../work.mjs').SizedWork} */
export async function searchUnique({ extracted, texts }) {
  const [csv, home] = [join(extracted, 'unique-log.csv'), join(extracted, 'unique-home')];
  await writeUniqueLogs(join(extracted, LOG_ENTRY), csv);
  await timeArena(home, ['inspect', csv]);
  const found = await searchOnScreen({ home, archive: csv, plain: csv, texts });
  for (const path of [csv, home]) rmSync(path, { recursive: true });
  return [{ work: 'Text search, every message unique', ...found, target: { timesPeer: 0.75 } }];
}

/** @type {import('../work.mjs').Work} */
export async function searchSpecimens(scratch, dataFolder) {
  const [folder, home] = [join(dataFolder, 'specimen-logs'), join(scratch, 'home')];
  ensureSpecimenLogs(folder, SPECIMEN_BYTES);
  await timeArena(home, ['inspect', folder]);
  await settleDisk();
  const found = await searchOnScreen({
    home,
    archive: folder,
    plain: folder,
    texts: SPECIMEN_TEXTS,
  });
  return [{ work: 'Text search, 400 MB of real shapes', ...found, target: { timesPeer: 0.75 } }];
}
