import { join } from 'node:path';
import { openArchive, rest, TRACES, visit, withApp } from '../app.mjs';
import { traceIdsAt } from '../data.mjs';
import { median } from '../measure.mjs';
import { ripgrep, TRACE_ENTRY } from '../peers.mjs';
import { amount } from '../report.mjs';
import { stopwatch } from '../stopwatch.mjs';
import { visitLogs } from './search.mjs';

/** Shares of the data, far enough apart that nothing read for one serves the next. */
const PLACES = [0.9, 0.3, 0.7, 0.1, 0.5];
/** At every size. An answer within this time feels immediate. */
const MAX_MS = 100;

/**
 * Runs in the page.
 * @param {string} id
 */
const showsTrace = (id) =>
  document.querySelector('.trace-id')?.textContent === id &&
  document.querySelector('.span-row .span-bar') !== null;

/**
 * Runs in the page: the rows in view are near this share of the list, and all have their cells.
 * @param {number} share
 */
function showsRowsAt(share) {
  const list = document.querySelector('.log-scroller');
  const rows = [...(list?.querySelectorAll('[role=row]') ?? [])];
  const place = Number(rows[0]?.ariaRowIndex) / Number(list?.ariaRowCount);
  return Math.abs(place - share) < 0.01 && rows.every((row) => row.children.length > 1);
}

/**
 * Types a trace's id and times its waterfall.
 * @param {import('../app.mjs').Page} page
 * @param {string} id
 */
export async function openTrace(page, id) {
  await page.locator('.trace-id-field input').fill(id);
  await rest(page);
  const watch = await stopwatch(page, 'keydown', showsTrace, id);
  await page.keyboard.press('Enter');
  const ms = await watch.read();
  return { ms, spans: Number(await page.locator('.waterfall').getAttribute('aria-rowcount')) - 1 };
}

/** @param {number[]} times */
const summary = (times) => ({
  ours: median(times),
  target: { max: MAX_MS },
  note: `slowest ${amount(Math.max(...times))}`,
});

/** @type {import('../work.mjs').SizedWork} */
export async function traceById({ zip, home, extracted }) {
  const csv = join(extracted, TRACE_ENTRY);
  const ids = await traceIdsAt(csv, PLACES);
  return withApp(home, async (app) => {
    await openArchive(app, zip);
    await visit(app.page, TRACES, '.js-plotly-plot');
    const times = [];
    for (const id of ids) {
      const { count } = await ripgrep(id, csv, { ignoreCase: false });
      const { ms, spans } = await openTrace(app.page, id);
      if (spans !== count) throw new Error(`${id}: we show ${spans} spans, and ripgrep ${count}.`);
      times.push(ms);
    }
    return [{ work: 'Trace by id', ...summary(times) }];
  });
}

/** @type {import('../work.mjs').SizedWork} */
export function jump({ zip, home }) {
  return withApp(home, async (app) => {
    const { page } = app;
    await openArchive(app, zip);
    await visitLogs(page);
    const times = [];
    for (const share of PLACES) {
      const watch = await stopwatch(page, 'scroll', showsRowsAt, share);
      await page.locator('.log-scroller').evaluate((list, to) => {
        list.scrollTop = to * (list.scrollHeight - list.clientHeight);
      }, share);
      times.push(await watch.read());
      await rest(page);
    }
    return [{ work: 'Jump to a scroll position', ...summary(times) }];
  });
}
