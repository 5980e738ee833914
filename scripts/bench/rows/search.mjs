import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LOGS, openArchive, rest, visit, withApp } from '../app.mjs';
import { writeUniqueLogs } from '../data.mjs';
import { median, timeArena } from '../measure.mjs';
import { checkCount, LOG_ENTRY, ripgrep } from '../peers.mjs';
import { amount } from '../report.mjs';
import { stopwatch } from '../stopwatch.mjs';

/**
 * Runs in the page: the rows mark this text, and the bars add up to the count.
 * @param {string} text
 */
function showsAnswer(text) {
  const list = document.querySelector('.log-body[aria-busy=false] [role=grid][aria-busy=false]');
  if (list?.querySelector('mark')?.textContent.toLowerCase() !== text) return false;
  /** @type {Element & { calcdata?: { s: number }[][] } | null} */
  const plot = document.querySelector('.log-chart .js-plotly-plot');
  const inBars = plot?.calcdata?.flat().reduce((sum, bar) => sum + bar.s, 0);
  return inBars === Number(list.getAttribute('aria-rowcount'));
}

/**
 * Types a text on the Logs tab, and times its answer.
 * @param {import('../app.mjs').Page} page
 * @param {string} text
 */
export async function timeSearch(page, text) {
  await page.locator('.log-field-text input').fill(text);
  const watch = await stopwatch(page, 'keydown', showsAnswer, text);
  await page.keyboard.press('Enter');
  const ms = await watch.read();
  return { ms, count: Number((await page.locator('.log-total').innerText()).replace(/\D/g, '')) };
}

/**
 * Each text is searched for once in a newly started app, so no answer comes from a cache.
 * @param {{ home: string, archive: string, csv: string, texts: string[] }} where
 */
function searchOnScreen({ home, archive, csv, texts }) {
  return withApp(home, async (app) => {
    const { page } = app;
    await openArchive(app, archive);
    await visit(page, LOGS, '.log-chart .bars');
    const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (const text of texts) {
      const peer = await ripgrep(text, csv, { ignoreCase: true });
      const { ms, count } = await timeSearch(page, text);
      ours.push(ms);
      theirs.push(peer.ms);
      await checkCount(text, csv, count, peer.count);
      await rest(page);
    }
    return {
      ours: median(ours),
      peer: { name: 'ripgrep', value: median(theirs) },
      note: `slowest ${amount(Math.max(...ours))}; counts agree`,
    };
  });
}

/** @type {import('../main.mjs').SizedWork} */
export async function search({ zip, home, extracted, texts }) {
  const found = await searchOnScreen({
    home,
    archive: zip,
    csv: join(extracted, LOG_ENTRY),
    texts,
  });
  return [{ work: 'Text search', ...found, target: { timesPeer: 1 } }];
}

/** @type {import('../main.mjs').SizedWork} */
export async function searchUnique({ extracted, texts }) {
  const [csv, home] = [join(extracted, 'unique-log.csv'), join(extracted, 'unique-home')];
  await writeUniqueLogs(join(extracted, LOG_ENTRY), csv);
  await timeArena(home, ['inspect', csv]);
  const found = await searchOnScreen({ home, archive: csv, csv, texts });
  for (const path of [csv, home]) rmSync(path, { recursive: true });
  return [{ work: 'Text search, every message unique', ...found, target: { timesPeer: 3 } }];
}
