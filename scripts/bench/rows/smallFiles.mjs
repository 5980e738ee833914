import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openArchive, withApp } from '../app.mjs';
import { logLines } from '../generate/logs.mjs';
import { START_MS } from '../generate/traffic.mjs';
import { median, timeArena } from '../measure.mjs';

const FILES = 500;
const ROWS_IN_FILE = 100;
const RUNS = 5;

/** @param {number} row */
const timeOf = (row) => new Date(START_MS + 7 * row).toISOString();
const jsonLines = logLines();

/** @type {Record<string, { ending: string, header: string, line: (row: number) => string }>} */
const KINDS = {
  CSV: {
    ending: 'csv',
    header: 'log_id,timestamp,cmdb_id,message\n',
    line: (row) =>
      `id${row},${timeOf(row)},orders-${row % 3},"order ${row} placed, with ${row % 9} items"`,
  },
  JSON: { ending: 'jsonl', header: '', line: () => `${jsonLines.next().value}` },
  text: {
    ending: 'log',
    header: '',
    line: (row) => `${timeOf(row)} INFO [orders] order ${row} placed with ${row % 9} items`,
  },
};

/**
 * @param {string} home
 * @param {string} path
 * @param {boolean} isCounted
 */
async function timeImport(home, path, isCounted) {
  const ms = await withApp(home, (app) => openArchive(app, path));
  if (isCounted) {
    const { kept } = JSON.parse((await timeArena(home, ['inspect', path, '--json'])).stdout).logs;
    if (kept !== FILES * ROWS_IN_FILE) throw new Error(`${path}: kept ${kept} rows`);
  }
  rmSync(home, { recursive: true, maxRetries: 3 });
  return ms;
}

/** @type {import('../work.mjs').Work} */
export async function smallFiles(scratch) {
  const rows = [];
  for (const [kind, { ending, header, line }] of Object.entries(KINDS)) {
    const [folder, whole] = [join(scratch, kind), join(scratch, `whole.${ending}`)];
    const texts = Array.from({ length: FILES }, (_, file) =>
      Array.from({ length: ROWS_IN_FILE }, (_, row) => `${line(file * ROWS_IN_FILE + row)}\n`).join(
        '',
      ),
    );
    mkdirSync(folder);
    texts.forEach((text, file) =>
      writeFileSync(join(folder, `part-${file}.${ending}`), header + text),
    );
    writeFileSync(whole, header + texts.join(''));
    const [many, one] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (let run = 0; run < RUNS; run += 1) {
      one.push(await timeImport(join(scratch, 'home'), whole, run === 0));
      many.push(await timeImport(join(scratch, 'home'), folder, run === 0));
    }
    rows.push({
      work: `${FILES} small ${kind} log files`,
      ours: median(many),
      peer: { name: 'ours of one file', value: median(one) },
      target: { timesPeer: 1.5 },
      note: 'counts agree',
    });
  }
  return rows;
}
