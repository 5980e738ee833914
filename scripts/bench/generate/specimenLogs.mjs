// Grows real log lines of several kinds: each gets a new time, and new numbers and ids.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../lib/run.mjs';
import { below, ensureLines, START_MS } from './traffic.mjs';

export const SPECIMENS = join(ROOT, '../shared/data/specimens');

/** @typedef {[RegExp, (time: Date) => string]} Stamp where a line has its time, and how to write one */

/** @type {Stamp} */
const ISO = [/\d{4}-\d\d-\d\dT[\d:.]+Z/, (time) => time.toISOString()];

/** @type {Record<string, Stamp>} by file */
const STAMPS = {
  'java-kafka.log': [
    /(?<=^\[)[\d :,-]+/,
    (time) => time.toISOString().slice(0, -1).replace('T', ' ').replace('.', ','),
  ],
  'nginx-access.log': [
    /\d\d\/\w{3}\/[\d:]+ [+-]\d{4}/,
    (time) => time.toUTCString().replace(/^\w+, (\d+) (\w+) (\d+) (\S+) GMT/, '$1/$2/$3:$4 +0000'),
  ],
  'logfmt.log': ISO,
  'bunyan.jsonl': ISO,
  'ecs.jsonl': ISO,
  'zap-caddy.jsonl': [/(?<="ts":)[\d.]+/, (time) => `${time.getTime() / 1000}`],
};

/** Levels, statuses, protocols and who wrote the line take few values in a real log too. */
const STEADY =
  /"(?:level|status|hostname)":[^,]+|\b(?:pod|namespace)=\S+|HTTP\/[\d.]+(?:" \d+)?|\\u\w{4}/;
const VARIED = new RegExp(`(${STEADY.source})|\\d+`, 'g');

/** @param {string} text */
const withNewNumbers = (text) =>
  text.replace(
    VARIED,
    (digits, /** @type {string | undefined} */ steady) =>
      // JSON allows no zero at the start of a number.
      steady ?? Array.from(digits, (_, place) => (place ? below(10) : 1 + below(9))).join(''),
  );

/**
 * @param {string} name
 * @param {Stamp} stamp
 */
function* grownLines(name, [place, write]) {
  const lines = readFileSync(join(SPECIMENS, name), 'utf8').trimEnd().split('\n');
  for (let clock = START_MS; ;) {
    for (const line of lines) {
      clock += 1 + below(40);
      const { 0: old = '', index = 0 } = place.exec(line) ?? {};
      const [before, after] = [line.slice(0, index), line.slice(index + old.length)];
      yield withNewNumbers(before) + (old && write(new Date(clock))) + withNewNumbers(after);
    }
  }
}

/**
 * Writes a file of each kind, all of one size, unless they are there.
 * @param {string} folder
 * @param {number} bytes in all
 */
export function ensureSpecimenLogs(folder, bytes) {
  const kinds = Object.entries(STAMPS);
  for (const [name, stamp] of kinds) {
    ensureLines(join(folder, name), bytes / kinds.length, () => grownLines(name, stamp));
  }
}
