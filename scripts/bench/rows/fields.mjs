import { join } from 'node:path';
import { openArchive, rest, withApp } from '../app.mjs';
import { timeDuckdb } from '../duckdbQuery.mjs';
import { median, settleDisk, timeArena, timeProgram } from '../measure.mjs';
import { sqlText } from '../peers.mjs';
import { amount } from '../report.mjs';
import { ensureJsonLogs } from './jsonImport.mjs';
import { timeAnswer, visitLogs } from './search.mjs';

/** @typedef {[query: string, sql: string]} Question */

/** @type {Question[]} Each names an attribute that no earlier one has. */
const FIRST = [
  ['service:gateway AND res.statusCode:>=500', `service = 'gateway' AND res.statusCode >= 500`],
  ['request.ms:>800', 'request.ms > 800'],
  ['http.request.method:POST', `http.request.method = 'POST'`],
];
/** The first of those for jq, which is too slow to be asked more. */
const JQ_COUNT =
  'reduce (inputs | select(.service == "gateway" and .res.statusCode >= 500)) as $_ (0; . + 1)';

/** @type {Question[]} New questions about the same attributes. */
const LATER = [
  ['service:catalog AND res.statusCode:200', `service = 'catalog' AND res.statusCode = 200`],
  ['request.ms:[100 TO 200]', 'request.ms BETWEEN 100 AND 200'],
  [
    'level:error AND http.request.method:GET',
    `"log.level" = 'ERROR' AND http.request.method = 'GET'`,
  ],
  ['request.ms:<50 OR res.statusCode:504', 'request.ms < 50 OR res.statusCode = 504'],
  ['request.ms:>=700 AND NOT service:accounts', `request.ms >= 700 AND service <> 'accounts'`],
];

/**
 * @param {import('../app.mjs').Page} page
 * @param {string} path
 * @param {Question[]} questions
 */
async function askBoth(page, path, questions) {
  const runs = [];
  for (const [query, sql] of questions) {
    const peer = await timeDuckdb(
      ':memory:',
      `SELECT count(*) AS count FROM read_json(${sqlText(path)}) WHERE ${sql}`,
    );
    const count = Number(peer.rows[0]?.count);
    await page.locator('.query-input input').fill(query);
    // The screen never shows what is awaited unless its count is the peer's.
    runs.push({ count, theirs: peer.ms, ours: await timeAnswer(page, { count }) });
    await rest(page);
  }
  return runs;
}

/** @type {import('../work.mjs').Work} */
export async function fields(scratch, dataFolder) {
  const [path, home] = [ensureJsonLogs(dataFolder), join(scratch, 'home')];
  await timeArena(home, ['inspect', path]);
  await settleDisk();
  const { first, later } = await withApp(home, async (app) => {
    await openArchive(app, path);
    await visitLogs(app.page);
    return {
      first: await askBoth(app.page, path, FIRST),
      later: await askBoth(app.page, path, LATER),
    };
  });
  const jq = await timeProgram('jq', ['--null-input', JQ_COUNT, path]);
  if (Number(jq.stdout) !== first[0]?.count) throw new Error(`jq counts ${jq.stdout}`);

  return Object.entries({
    'Query with fields on 1 GB of JSON logs': later,
    'The same, first use of an attribute': first,
  }).map(([work, runs]) => {
    const duckdb = { name: 'DuckDB read_json', value: median(runs.map(({ theirs }) => theirs)) };
    const times = runs.map(({ ours }) => ours);
    return {
      work,
      ours: median(times),
      peer: duckdb.value < jq.ms ? duckdb : { name: 'jq', value: jq.ms },
      target: { timesPeer: 0.1 },
      note: `slowest ${amount(Math.max(...times))}; jq ${amount(jq.ms)}; counts agree`,
    };
  });
}
