import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { openArchive, peakMemory, withApp } from '../app.mjs';
import { logLines } from '../generate/logs.mjs';
import { spanLines } from '../generate/spans.mjs';
import { ensureLines } from '../generate/traffic.mjs';
import { median, settleDisk, timeArena } from '../measure.mjs';
import { plainJsonLoad } from '../peers.mjs';
import { memoryRow } from './opening.mjs';

const BYTES = 1e9;
/** One run varies by more than these rows' distance from their target. */
const CLOSE_RACE_RUNS = 5;

/** @param {string} dataFolder */
export function ensureJsonLogs(dataFolder) {
  const path = join(dataFolder, 'logs.jsonl');
  ensureLines(path, BYTES, logLines);
  return path;
}

/** SQL for how many rows a line holds, in the peer's table. */
const ROWS_IN_LINE = {
  logs: '1',
  spans: 'list_sum([list_sum([len(s.spans) FOR s IN r.scopeSpans]) FOR r IN resourceSpans])',
};

/** @typedef {{ work: string, path: string, signal: 'logs' | 'spans', lines: () => Iterable<string> }} File */

/**
 * @param {string} scratch
 * @param {File} file
 */
async function importBoth(scratch, { work, path, signal }) {
  await settleDisk();
  const load = await plainJsonLoad(path, scratch, ROWS_IN_LINE[signal]);
  await settleDisk();
  const home = join(scratch, 'home');
  const { ours, memory } = await withApp(home, async (app) => ({
    ours: await openArchive(app, path),
    memory: await peakMemory(app),
  }));

  const { stdout } = await timeArena(home, ['inspect', path, '--json']);
  const { kept } = JSON.parse(stdout)[signal];
  if (kept !== load.count) throw new Error(`${work}: kept ${kept} rows, but DuckDB ${load.count}`);
  rmSync(home, { recursive: true, maxRetries: 3 });
  return { ours, memory, load };
}

/**
 * @param {string} scratch
 * @param {File} file
 * @param {number} count how many times the two sides take turns
 * @returns {Promise<import('../report.mjs').Row[]>}
 */
async function importBesidePeer(scratch, file, count = 1) {
  const { work, path, lines } = file;
  ensureLines(path, BYTES, lines);
  const runs = [];
  for (let run = 0; run < count; run++) runs.push(await importBoth(scratch, file));
  const { memory, load } = runs.reduce((a, b) => (b.memory.total > a.memory.total ? b : a));
  const ratios = runs.map((run) => `${(run.ours / run.load.ms).toFixed(2)}×`);
  return [
    {
      work,
      ours: median(runs.map(({ ours }) => ours)),
      peer: { name: 'DuckDB read_json', value: median(runs.map((run) => run.load.ms)) },
      target: { timesPeer: 1.5 },
      note: `${load.count.toLocaleString('en')} rows; counts agree${count > 1 ? `; runs ${ratios.join(', ')}` : ''}`,
    },
    memoryRow(`${work}, peak memory`, memory, load.peakBytes),
  ];
}

/** @type {import('../work.mjs').Work} */
export const jsonLogs = (scratch, dataFolder) =>
  importBesidePeer(
    scratch,
    {
      work: '1 GB of JSON-lines logs',
      path: ensureJsonLogs(dataFolder),
      signal: 'logs',
      lines: logLines,
    },
    CLOSE_RACE_RUNS,
  );

/** @type {import('../work.mjs').Work} */
export const otlpSpans = async (scratch, dataFolder) => [
  ...(await importBesidePeer(scratch, {
    work: '1 GB of OTLP spans in batches',
    path: join(dataFolder, 'spans.jsonl'),
    signal: 'spans',
    lines: spanLines,
  })),
  ...(await importBesidePeer(
    scratch,
    {
      work: '1 GB of OTLP spans, one a line',
      path: join(dataFolder, 'single-spans.jsonl'),
      signal: 'spans',
      lines: () => spanLines(1),
    },
    CLOSE_RACE_RUNS,
  )),
];
