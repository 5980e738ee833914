import { join } from 'node:path';
import { isThere, openArchive, rest, withApp } from '../app.mjs';
import { SAMPLE } from '../data.mjs';
import { median } from '../measure.mjs';
import { stopwatch } from '../stopwatch.mjs';

/** @type {import('../work.mjs').Work} */
export async function evidence(scratch) {
  /** @type {number[]} */
  const times = [];
  for (let run = 0; run < 3; run += 1) {
    await withApp(join(scratch, 'home'), async (app) => {
      const { page } = app;
      await openArchive(app, SAMPLE);
      await rest(page);
      const watch = await stopwatch(page, 'click', isThere, '.evidence .verdict');
      await page.locator('.archive-faults a').first().click();
      times.push(await watch.read());
    });
  }
  return [{ work: 'Evidence page of the sample', ours: median(times), target: { max: 2000 } }];
}
