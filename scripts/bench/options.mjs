import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { SetupError } from '../lib/run.mjs';

export const ROWS_BY_SIZE = /** @type {const} */ ([
  'import',
  'reopen',
  'search',
  'unique',
  'cli',
  'trace',
  'jump',
  'services',
]);
export const OTHER_ROWS = /** @type {const} */ ([
  'specimens',
  'fields',
  'jsonl',
  'otlp',
  'files',
  'waterfall',
  'launch',
  'lab',
  'load',
  'evidence',
  'lab-evidence',
  'diagnosis',
  'target',
  'week',
]);
/** @type {string[]} */
const ROWS = [...ROWS_BY_SIZE, ...OTHER_ROWS];

export const USAGE = `npm run bench -- [FLAG…]
  --hours 2.4,24   the sizes of export, in hours, from 0.2 to 48
  --only ROW,…     some of: ${ROWS.join(', ')}
                   week needs 45 GB of disk, and runs only if it is named
  --data FOLDER    keep the generated files there, and use those it already has
  --lab            use lab data even where ../shared is present`;

/** @param {string[]} args */
function parse(args) {
  try {
    return parseArgs({
      args,
      options: {
        hours: { type: 'string', default: '2.4,24' },
        only: { type: 'string', default: ROWS.filter((row) => row !== 'week').join() },
        data: { type: 'string' },
        lab: { type: 'boolean', default: false },
        help: { type: 'boolean', default: false },
      },
    }).values;
  } catch (error) {
    throw new SetupError(`${/** @type {Error} */ (error).message}\n${USAGE}`);
  }
}

/** @param {string[]} args */
export function readOptions(args) {
  const flags = parse(args);
  const hours = [...new Set(flags.hours.split(',').map(Number))].sort((a, b) => a - b);
  if (!hours.every((size) => size >= 0.2 && size <= 48)) {
    throw new SetupError(`Cannot measure "${flags.hours}" hours.\n${USAGE}`);
  }
  const only = flags.only.split(',');
  const unknown = only.find((row) => !ROWS.includes(row));
  if (unknown !== undefined) throw new SetupError(`No row is named "${unknown}".\n${USAGE}`);
  // npm runs a script in the project's folder, but the user means the one they are in.
  const data = flags.data && resolve(process.env.INIT_CWD ?? '.', flags.data);
  return { ...flags, hours, only, data };
}
