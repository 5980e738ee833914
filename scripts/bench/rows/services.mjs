import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { openArchive, timeTab, visit, withApp } from '../app.mjs';
import { timeDuckdb } from '../duckdbQuery.mjs';
import { median, timeArena } from '../measure.mjs';
import { sqlText, TRACE_ENTRY } from '../peers.mjs';
import { amount } from '../report.mjs';

const RUNS = 3;
/** A tab that reads no telemetry. */
const NOTES = '/dataMonitor/notes';
const TREND_STEPS = 30;

const REQUESTS = `FROM spans WHERE type = 'request'`;
const COUNTS = `cmdb_id AS service, count(*) AS requests,
  count_if(status_code <> 0 AND status_code NOT BETWEEN 100 AND 399) AS errors`;
const FIGURES = `SELECT ${COUNTS}, quantile_disc(duration, [0.5, 0.95, 0.99]) AS cuts
  ${REQUESTS} GROUP BY ALL ORDER BY service`;
/** The tab's small charts. A second statement is quicker than GROUPING SETS. */
const trendsSql = (/** @type {number} */ start, /** @type {number} */ step) =>
  `SELECT ${COUNTS}, (timestamp - ${start}) // ${step}, quantile_disc(duration, 0.95) ${REQUESTS} GROUP BY ALL`;

/**
 * Loads the spans into a database file, and gives the statements for the tab's figures.
 * @param {string} database
 * @param {string} csv
 */
async function loadSpans(database, csv) {
  await timeDuckdb(database, `CREATE TABLE spans AS FROM read_csv(${sqlText(csv)})`);
  const { rows } = await timeDuckdb(
    database,
    `SELECT min(timestamp) AS start, (max(timestamp) - start) // ${TREND_STEPS} + 1 AS step FROM spans`,
  );
  return [FIGURES, trendsSql(Number(rows[0]?.start), Number(rows[0]?.step))];
}

/**
 * In a newly started app, so that nothing of the archive has been read.
 * @param {string} home
 * @param {string} zip
 */
const openTab = (home, zip) =>
  withApp(home, async (app) => {
    const { page } = app;
    await openArchive(app, zip);
    await visit(page, NOTES, '.tab-links');
    const ms = await timeTab(page, 'services', '.service-row .sparkline');
    const shown = page.locator('.service-row [data-figure=requests] .service-value');
    const counts = (await shown.allInnerTexts()).map((text) => Number(text.replace(/\D/g, '')));
    return { ms, counts };
  });

/** @type {import('../work.mjs').SizedWork} */
export async function services({ zip, home, extracted }) {
  const database = join(extracted, 'spans.duckdb');
  const statements = await loadSpans(database, join(extracted, TRACE_ENTRY));
  const runs = [];
  for (let run = 0; run < RUNS; run += 1) {
    runs.push({ peer: await timeDuckdb(database, ...statements), ...(await openTab(home, zip)) });
  }
  rmSync(database);

  // The screen rounds its percentiles, and the command line gives them whole.
  const printed = JSON.parse((await timeArena(home, ['services', zip, '--json'])).stdout);
  for (const { peer, counts } of runs) {
    const theirs = peer.rows.map(({ service, requests, errors, cuts }) => {
      const [p50Micros, p95Micros, p99Micros] = /** @type {bigint[]} */ (cuts).map(Number);
      const counted = { requests: Number(requests), errors: Number(errors) };
      return { service, ...counted, p50Micros, p95Micros, p99Micros };
    });
    const isShown = theirs.every(({ requests }) => counts.includes(requests));
    if (!isShown || !isDeepStrictEqual(printed, theirs)) {
      throw new Error(`The figures differ: ${JSON.stringify({ counts, printed, theirs })}`);
    }
  }
  const times = runs.map(({ ms }) => ms);
  return [
    {
      work: 'Services tab',
      ours: median(times),
      peer: { name: 'DuckDB GROUP BY', value: median(runs.map(({ peer }) => peer.ms)) },
      target: { timesPeer: 1 },
      note: `slowest ${amount(Math.max(...times))}; figures agree`,
    },
  ];
}
