import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { guardedFolder, REAL_STACK } from '../../lib/realStack.mjs';
import { log } from '../../lib/run.mjs';
import { call, isThere, rest, withApp } from '../app.mjs';
import { SERVICES } from '../generate/traffic.mjs';
import {
  CAUSE,
  FAULT,
  LINES_PER_SECOND,
  linesAt,
  samplesFrom,
  SECONDS,
  spansAt,
} from '../generate/window.mjs';
import { withLab } from '../lab.mjs';
import { median, timeProgram } from '../measure.mjs';
import { amount } from '../report.mjs';
import { stopwatch } from '../stopwatch.mjs';

/** @typedef {Record<'prometheus' | 'jaeger' | 'opensearch', Record<string, string>>} Stack */

const RUNS = 3;
const MATCH = '{namespace="shop"}';
/** OpenSearch gives at most 10,000 lines at once. */
const PAGE_SECONDS = 9000 / LINES_PER_SECOND;
/** Jaeger drops what its queue has no room for. */
const SEED_SECONDS = 10;

/**
 * Runs servers of its own for as long as `work` takes. The guard also ends them if this process dies.
 * @template T
 * @param {(stack: Stack) => Promise<T>} work
 */
async function withStack(work) {
  const { folder, stop } = guardedFolder();
  try {
    await timeProgram(REAL_STACK, ['up', folder, 'prometheus', 'jaeger', 'opensearch']);
    return await work(JSON.parse(readFileSync(join(folder, 'stack.json'), 'utf8')));
  } finally {
    await stop();
  }
}

/** @param {string} url @param {string} type @param {string} body */
async function post(url, type, body) {
  const answer = await fetch(url, { method: 'POST', headers: { 'content-type': type }, body });
  const text = await answer.text();
  if (!answer.ok || text.includes('"errors":true'))
    throw new Error(`${url}: ${text.slice(0, 300)}`);
}

/** @param {Stack} stack @param {number} start @param {string} scratch */
async function seed({ prometheus, jaeger, opensearch }, start, scratch) {
  const samples = join(scratch, 'samples.txt');
  writeFileSync(samples, samplesFrom(start));
  const backfill = ['tsdb', 'create-blocks-from', 'openmetrics', samples, `${prometheus.dataDir}`];
  await timeProgram(`${prometheus.promtool}`, backfill);
  for (let first = 0; first < SECONDS; first += SEED_SECONDS) {
    const seconds = Array.from({ length: SEED_SECONDS }, (_, index) => first + index);
    const spans = seconds.flatMap((second) => spansAt(start, second));
    await post(`${jaeger.zipkinUrl}`, 'application/json', JSON.stringify(spans));
    const lines = seconds.map((second) => linesAt(start, second)).join('');
    await post(`${opensearch.url}/logs/_bulk`, 'application/x-ndjson', lines);
  }
  await post(`${opensearch.url}/logs/_refresh`, 'application/json', '');
  // Prometheus looks for new blocks once a minute.
  const query = `${prometheus.url}/api/v1/query?query=shop_level_0&time=${start + SECONDS}`;
  for (let tries = 0; (await (await fetch(query)).json()).data.result.length === 0; tries += 1) {
    if (tries === 180) throw new Error('Prometheus did not load the samples.');
    await sleep(1000);
  }
}

/**
 * The three servers are asked side by side, and the answers are thrown away unread.
 * @param {Stack} stack
 * @param {number} start
 * @param {string[]} services Jaeger must be asked for each
 */
async function curl({ prometheus, jaeger, opensearch }, start, services) {
  const end = start + SECONDS;
  /** @param {string[][]} requests */
  const inTurn = (requests) =>
    timeProgram(
      'curl',
      requests
        .flatMap((words) => [
          '--next',
          '-sSf',
          '-o',
          '/dev/null',
          '-w',
          '%{size_download}\n',
          ...words,
        ])
        .slice(1),
    );
  const pages = Array.from({ length: SECONDS / PAGE_SECONDS }, (_, page) => {
    const gte = (start + page * PAGE_SECONDS) * 1000;
    const query = { range: { '@timestamp': { gte, lt: gte + PAGE_SECONDS * 1000 } } };
    const body = JSON.stringify({ size: 10_000, sort: ['@timestamp'], query });
    return ['-H', 'content-type: application/json', '-d', body, `${opensearch.url}/logs/_search`];
  });
  const window = `start=${start * 1e6}&end=${end * 1e6}&limit=100000`;
  const metrics = encodeURIComponent(`${MATCH}[${SECONDS}s]`);
  const answers = await Promise.all([
    inTurn([[`${prometheus.url}/api/v1/query?query=${metrics}&time=${end}`]]),
    inTurn(services.map((name) => [`${jaeger.url}/api/traces?service=${name}&${window}`])),
    inTurn(pages),
  ]);
  const sizes = answers.flatMap(({ stdout }) => stdout.trim().split('\n').map(Number));
  return {
    ms: Math.max(...answers.map(({ ms }) => ms)),
    bytes: sizes.reduce((sum, size) => sum + size),
  };
}

/**
 * The page reads five minutes on either side of the fault, and so the whole window.
 * @param {string} home
 * @param {import('../lab.mjs').Lab} lab
 * @param {number} start
 */
const timePage = (home, { url, apiKey: key }, start) =>
  withApp(home, async ({ page }) => {
    const profile = { id: null, name: 'Target', url, caFileId: null, useSystemProxy: false };
    const profileId = await call(page, 'profiles.save', profile);
    await call(page, 'session.signIn', { profileId, signIn: { by: 'apiKey', key } });
    await page.evaluate(() => (location.hash = '/dataMonitor/notes'));
    await page.locator('.monitor-bar').waitFor();
    await rest(page);
    const range = `from=${(start + FAULT.from) * 1000}&to=${(start + FAULT.to) * 1000}`;
    const watch = await stopwatch(page, 'popstate', isThere, '.evidence .verdict', 120_000);
    await page.evaluate((hash) => (location.hash = hash), `/dataMonitor/evidence?${range}`);
    const ms = await watch.read();
    const named = await page.locator('.verdict h2').innerText();
    const gaps = await page.locator('.evidence-gaps').allInnerTexts();
    if (named !== CAUSE || gaps.length > 0)
      throw new Error(`The page says: ${named} ${gaps.join()}`);
    return ms;
  });

/** @type {import('../work.mjs').Work} */
export function targetEvidence(scratch) {
  // Earlier than what Prometheus still holds in memory, which it would not take as a block.
  const start = Math.floor(Date.now() / 3_600_000 - 5) * 3600;
  return withStack(async (stack) => {
    log('  Filling the servers');
    await seed(stack, start, scratch);
    const file = join(scratch, 'target.yaml');
    const target = {
      version: 1,
      name: 'bench',
      metrics: { kind: 'prometheus', url: stack.prometheus.url, match: [MATCH] },
      traces: { kind: 'jaeger', url: stack.jaeger.url },
      logs: { kind: 'opensearch', url: stack.opensearch.url, index: 'logs' },
    };
    writeFileSync(file, JSON.stringify(target));
    // The first answers of a server that has just started are slow, whoever asks.
    await curl(stack, start, SERVICES);
    /** @type {{ ours: number, each: { ms: number, bytes: number }, once: { ms: number, bytes: number } }[]} */
    const runs = [];
    for (let run = 0; run < RUNS; run += 1) {
      log(`  Run ${run + 1} of ${RUNS}`);
      const home = join(scratch, `home-${run}`);
      runs.push({
        each: await curl(stack, start, SERVICES),
        once: await curl(stack, start, SERVICES.slice(0, 1)),
        ours: await withLab(`${home}-lab`, (lab) => timePage(home, lab, start), ['--target', file]),
      });
    }
    const [each, alone] = [
      median(runs.map((run) => run.each.ms)),
      median(runs.map((run) => run.once.ms)),
    ];
    return [
      {
        work: 'Evidence page of 15 minutes of a target',
        ours: median(runs.map(({ ours }) => ours)),
        peer: { name: 'curl', value: each },
        target: { max: 1.5 * each + 2000 },
        note: `curl asks Jaeger for each service, ${amount(runs[0]?.each.bytes ?? NaN, 'bytes')} in all. Asking only for the one that every trace passes takes ${amount(alone)}, for ${amount(runs[0]?.once.bytes ?? NaN, 'bytes')}`,
      },
    ];
  });
}
