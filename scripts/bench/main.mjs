// Runs the chosen rows and prints their table. ../bench.mjs starts it once everything is set up.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { whyNoRealStack } from '../lib/realStack.mjs';
import { log } from '../lib/run.mjs';
import { ensureExport, GROW_EXPORT, SAMPLE, SEARCH_TEXTS } from './data.mjs';
import { SPECIMENS } from './generate/specimenLogs.mjs';
import { settleDisk, timeArena } from './measure.mjs';
import { OTHER_ROWS, readOptions, ROWS_BY_SIZE } from './options.mjs';
import { unzip } from './peers.mjs';
import { amount, growthRows, hardware, table, withoutSmallRatio } from './report.mjs';
import { evidence } from './rows/evidence.mjs';
import { fields } from './rows/fields.mjs';
import { jsonLogs, otlpSpans } from './rows/jsonImport.mjs';
import { labEvidence } from './rows/labEvidence.mjs';
import { labExport } from './rows/labExport.mjs';
import { labLoad } from './rows/labLoad.mjs';
import { launch } from './rows/launch.mjs';
import { manyServices } from './rows/manyServices.mjs';
import { jump, traceById } from './rows/lookUp.mjs';
import { firstImport, IMPORT_MEMORY, IMPORT_TIME, reopen } from './rows/opening.mjs';
import { search, searchSpecimens, searchUnique } from './rows/search.mjs';
import { searchFromShell } from './rows/searchFromShell.mjs';
import { services } from './rows/services.mjs';
import { smallFiles } from './rows/smallFiles.mjs';
import { targetEvidence } from './rows/targetEvidence.mjs';
import { waterfall } from './rows/waterfall.mjs';
import { week } from './rows/week.mjs';

/** @typedef {import('./report.mjs').Row} Row */
/** @typedef {import('./work.mjs').SizedWork} SizedWork */
/** @typedef {import('./work.mjs').Work} Work */

/** @type {Record<(typeof ROWS_BY_SIZE)[number], SizedWork>} */
const SIZED_WORK = {
  import: firstImport,
  reopen,
  search,
  unique: searchUnique,
  cli: searchFromShell,
  trace: traceById,
  jump,
  services,
};
/** @type {Record<(typeof OTHER_ROWS)[number], Work>} */
const OTHER_WORK = {
  specimens: searchSpecimens,
  fields,
  jsonl: jsonLogs,
  otlp: otlpSpans,
  files: smallFiles,
  waterfall,
  launch,
  lab: labExport,
  load: labLoad,
  evidence,
  'lab-evidence': labEvidence,
  diagnosis: manyServices,
  target: targetEvidence,
  week,
};

const options = readOptions(process.argv.slice(2));
const fromLab = options.lab || !existsSync(GROW_EXPORT);
const [loadAtStart = 0] = loadavg();
/** @type {(Row | import('./report.mjs').FailedRow)[]} */
const rows = [];

const scratch = mkdtempSync(join(tmpdir(), 'arena-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

/**
 * A row that fails is shown as such, and the others still run.
 * @param {string} name
 * @param {() => Promise<Row[]>} work
 * @param {number} [hours]
 */
async function measure(name, work, hours) {
  log(`Measuring ${name}${hours ? ` at ${hours} hours` : ''}`);
  try {
    await settleDisk();
    for (const row of await work()) {
      const peer = row.peer ? `, against ${amount(row.peer.value, row.unit)}` : '';
      log(`  ${row.work}: ${amount(row.ours, row.unit)}${peer}`);
      rows.push(withoutSmallRatio({ ...row, hours }));
    }
  } catch (error) {
    console.error(error);
    rows.push({ work: name, hours, error: String(error).slice(0, 200) });
    process.exitCode = 1;
  }
}

/** @param {string} name */
function newFolder(name) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

const sized = ROWS_BY_SIZE.filter((name) => options.only.includes(name));
for (const hours of sized.length > 0 ? options.hours : []) {
  const own = newFolder(`${hours}`);
  const zip = await ensureExport({ hours, fromLab, folder: options.data ?? own, scratch });
  const [extracted, home] = [join(own, 'extracted'), join(own, 'home')];
  const texts = fromLab ? SEARCH_TEXTS.lab : SEARCH_TEXTS.sample;
  const data = { zip, extracted, home, texts, unzipMs: (await unzip(zip, extracted)).ms };
  if (!sized.includes('import')) await timeArena(home, ['inspect', zip]);
  for (const name of sized) await measure(name, () => SIZED_WORK[name](data), hours);
  rmSync(own, { recursive: true });
}
rows.push(...growthRows(rows, [IMPORT_TIME, IMPORT_MEMORY]));

for (const name of OTHER_ROWS.filter((row) => options.only.includes(row))) {
  const own = newFolder(name);
  if (name === 'evidence' && !existsSync(SAMPLE)) log(`Skipping evidence: no ${SAMPLE}`);
  else if (name === 'specimens' && !existsSync(SPECIMENS))
    log(`Skipping specimens: no ${SPECIMENS}`);
  else if (name === 'week' && fromLab) log('Skipping week: it needs the real sample');
  else if (name === 'target' && whyNoRealStack()) log(`Skipping target: ${whyNoRealStack()}`);
  else await measure(name, () => OTHER_WORK[name](own, options.data ?? own));
  rmSync(own, { recursive: true, maxRetries: 3 });
}

console.log(`${table(rows)}

Data: ${fromLab ? 'simulated by the lab' : 'the real sample, repeated by grow-export'}.
Hardware: ${hardware()}.
Load average at the start: ${loadAtStart.toFixed(1)}. The run took ${amount(performance.now())}.`);
