import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { timeProgram } from './measure.mjs';

export const LOG_ENTRY = 'log/log.csv';
export const TRACE_ENTRY = 'trace/trace.csv';

/** @param {string} text */
export const sqlText = (text) => `'${text.replaceAll("'", "''")}'`;

/**
 * @param {string} database
 * @param {string} sql
 */
export const duckdb = (database, sql) =>
  timeProgram(process.execPath, [join(import.meta.dirname, 'duckdb.mjs'), database, sql]);

/**
 * @param {string} zip
 * @param {string} folder
 */
export const unzip = (zip, folder) => timeProgram('unzip', ['-q', zip, '-d', folder]);

/**
 * Each signal into a table of a database file, with DuckDB's defaults.
 * @param {string} folder an extracted export
 */
export async function plainLoad(folder) {
  const database = join(folder, 'plain.duckdb');
  /** @param {string} files */
  const path = (files) => sqlText(join(folder, files));
  const { ms, stdout } = await duckdb(
    database,
    `CREATE TABLE logs AS FROM read_csv(${path(LOG_ENTRY)});
    CREATE TABLE spans AS FROM read_csv(${path(TRACE_ENTRY)});
    CREATE TABLE metrics AS FROM read_csv(${path('metric/*/*.csv')}, types = {value: 'DOUBLE'})`,
  );
  rmSync(database);
  return { ms, peakBytes: Number(stdout) };
}

/**
 * JSON lines into a table of a database file, with DuckDB's defaults.
 * @param {string} path
 * @param {string} scratch
 * @param {string} rowsInLine SQL for how many rows one of the table stands for; not timed
 */
export async function plainJsonLoad(path, scratch, rowsInLine) {
  const [database, counted] = [join(scratch, 'plain.duckdb'), join(scratch, 'count.csv')];
  const load = `CREATE TABLE lines AS FROM read_json(${sqlText(path)})`;
  const { ms, stdout } = await duckdb(database, load);
  const count = `SELECT sum(${rowsInLine}) FROM lines`;
  await duckdb(database, `COPY (${count}) TO ${sqlText(counted)} (HEADER false)`);
  rmSync(database);
  return { ms, peakBytes: Number(stdout), count: Number(readFileSync(counted, 'utf8')) };
}

/**
 * Counts the lines that hold a text, in a file or in all those of a folder.
 * @param {string} text
 * @param {string} file
 * @param {{ ignoreCase: boolean }} options
 */
export async function ripgrep(text, file, { ignoreCase }) {
  const flags = [
    '--no-config',
    '--count',
    '--no-filename',
    '--fixed-strings',
    ignoreCase ? '-i' : '-s',
  ];
  const { ms, stdout } = await timeProgram('rg', [...flags, '--', text, file]);
  return { ms, count: stdout.split('\n').reduce((sum, count) => sum + Number(count), 0) };
}

/**
 * Counts the lines with a text that repeat an earlier line in all but their row number.
 * @param {string} text
 * @param {string} file
 */
async function countRepeats(text, file) {
  const pipe = `rg --no-config -iF -- "$1" "$2" | cut -d, -f2- | sort | awk '$0 == last; { last = $0 }' | wc -l`;
  return Number((await timeProgram('sh', ['-c', pipe, 'sh', text, file], { LC_ALL: 'C' })).stdout);
}

/**
 * An export repeats some rows. The peers count those again, and an import keeps them once.
 * @param {string} text
 * @param {string} csv
 * @param {number} ours
 * @param {number} theirs
 */
export async function checkCount(text, csv, ours, theirs) {
  const repeats = ours === theirs ? 0 : await countRepeats(text, csv);
  if (ours !== theirs - repeats) {
    throw new Error(`"${text}": we count ${ours}, and the peer ${theirs} with ${repeats} repeats.`);
  }
}
