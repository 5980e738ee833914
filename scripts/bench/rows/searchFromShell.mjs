import { join } from 'node:path';
import { median, timeArena } from '../measure.mjs';
import { checkCount, LOG_ENTRY, ripgrep } from '../peers.mjs';
import { amount } from '../report.mjs';

/** @type {import('../work.mjs').SizedWork} */
export async function searchFromShell({ zip, home, extracted, texts }) {
  const csv = join(extracted, LOG_ENTRY);
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (const text of texts) {
    const peer = await ripgrep(text, csv, { ignoreCase: true });
    const { ms, stdout } = await timeArena(home, ['logs', zip, '--grep', text, '--count']);
    await checkCount(text, csv, Number(stdout), peer.count);
    ours.push(ms);
    theirs.push(peer.ms);
  }
  return [
    {
      work: 'Repeat search, command line',
      ours: median(ours),
      peer: { name: 'ripgrep', value: median(theirs) },
      target: { timesPeer: 1.3 },
      note: `slowest ${amount(Math.max(...ours))}; counts agree`,
    },
  ];
}
