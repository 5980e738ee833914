import { join } from 'node:path';
import { openArchive, rest, TRACES, visit, withApp } from '../app.mjs';
import { writeLargeTraces } from '../data.mjs';
import { median } from '../measure.mjs';
import { openTrace } from './lookUp.mjs';

const SPANS = 80_000;
const IDS = ['a', 'b', 'c'].map((digit) => digit.repeat(32));

/**
 * Runs in the page: scrolls by a wheel's step, then in leaps to the end, once in each frame. No
 * task can have taken longer than the longest wait between two turns of a timer.
 * @param {Element} list
 */
async function scrollThrough(list) {
  let [longest, last] = [0, performance.now()];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  });
  for (let step = 0; step < 120; step += 1) {
    list.scrollTop += step < 60 ? 120 : list.scrollHeight / 60;
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  }
  clearInterval(timer);
  return longest;
}

/** @type {import('../work.mjs').Work} */
export function waterfall(scratch) {
  const csv = join(scratch, 'trace.csv');
  writeLargeTraces(csv, IDS, SPANS);
  return withApp(join(scratch, 'home'), async (app) => {
    const { page } = app;
    await openArchive(app, csv);
    await visit(page, `${TRACES}?trace=${'0'.repeat(32)}`, '.js-plotly-plot');
    const [paints, tasks] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (const id of IDS) {
      const { ms, spans } = await openTrace(page, id);
      if (spans !== SPANS) throw new Error(`The waterfall has ${spans} spans of ${SPANS}.`);
      paints.push(ms);
      tasks.push(await page.locator('.waterfall').evaluate(scrollThrough));
      await page.locator(`.span-row[aria-rowindex="${SPANS + 1}"]`).waitFor();
      await rest(page);
    }
    return [
      { work: '80,000 spans, first paint', ours: median(paints), target: { max: 1000 } },
      {
        work: '80,000 spans, longest task in scrolling',
        ours: Math.max(...tasks),
        target: { max: 100 },
      },
    ];
  });
}
