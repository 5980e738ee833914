import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withLab } from '../lab.mjs';
import { median } from '../measure.mjs';
import { amount } from '../report.mjs';

/** @type {import('../work.mjs').Work} */
export function labExport(scratch) {
  const zip = join(scratch, 'hour.zip');
  return withLab(join(scratch, 'home'), async (lab) => {
    const [times, answers] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    await lab.ask();
    // Hours apart, so that the lab has simulated none of them before.
    for (const hoursAgo of [1, 9, 17]) {
      const saving = lab.save(1, hoursAgo, zip);
      let saved;
      while (!(saved = await Promise.race([saving, sleep(100)]))) answers.push(await lab.ask());
      times.push(saved.ms);
    }
    return [
      {
        work: 'The lab exports one hour',
        ours: median(times),
        target: { max: 10_000 },
        note: `${amount(statSync(zip).size, 'bytes')}; meanwhile ${answers.length} calls answered, the slowest in ${amount(Math.max(...answers))}`,
      },
    ];
  });
}
