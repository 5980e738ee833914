import { availableParallelism, cpus, totalmem, type } from 'node:os';

/**
 * @typedef {object} Row
 * @property {string} work
 * @property {number} ours
 * @property {'ms' | 'bytes'} [unit] milliseconds unless given
 * @property {{ name: string, value: number }} [peer]
 * @property {{ max: number } | { timesPeer: number }} [target]
 * @property {string} [note]
 * @property {number} [hours]
 */

/** @typedef {{ work: string, error: string, hours?: number }} FailedRow */

const DAY_HOURS = 24;

/** @param {number} value */
const rounded = (value) => `${Number(value.toPrecision(3))}`;

/**
 * @param {number} value
 * @param {Row['unit']} [unit]
 */
export function amount(value, unit = 'ms') {
  if (unit === 'bytes') {
    return value < 1e9 ? `${rounded(value / 1e6)} MB` : `${rounded(value / 1e9)} GB`;
  }
  return value < 1000 ? `${rounded(value)} ms` : `${rounded(value / 1000)} s`;
}

/** @param {Row | FailedRow} row */
function cellsOf(row) {
  const start = [row.work, `${row.hours ?? ''}`];
  if ('error' in row) return [...start, '', '', '', '', '**failed**', row.error];
  const { ours, unit, peer, target, note = '' } = row;
  if (!target) return [...start, '', amount(ours, unit), '', '', '', note];
  const max = 'max' in target ? target.max : target.timesPeer * (peer?.value ?? NaN);
  return [
    ...start,
    peer ? `${amount(peer.value, unit)} (${peer.name})` : '',
    amount(ours, unit),
    peer ? `${(ours / peer.value).toFixed(2)}×` : '',
    `≤ ${'max' in target ? amount(max, unit) : `${target.timesPeer}×`}`,
    ours <= max ? 'met' : '**missed**',
    note,
  ];
}

/** @param {string[]} cells */
const line = (cells) =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`;

/** @param {(Row | FailedRow)[]} rows */
export function table(rows) {
  const head = ['Work', 'Hours', 'Peer', 'Ours', 'Ratio', 'Target', 'Result', 'Note'];
  return [head, head.map(() => '---'), ...rows.map(cellsOf)].map(line).join('\n');
}

/**
 * Below a day a peer ends within a frame, so a ratio says nothing. Such a row only shows growth.
 * @param {Row} row
 * @returns {Row}
 */
export function withoutSmallRatio({ peer, target, ...row }) {
  if ((row.hours ?? DAY_HOURS) >= DAY_HOURS) return { ...row, peer, target };
  return target && 'max' in target ? { ...row, target } : row;
}

/**
 * Holds the import at the largest size against the smallest one's, scaled up to the same hours.
 * @param {(Row | FailedRow)[]} rows in order of size
 * @param {string[]} works
 * @returns {Row[]}
 */
export function growthRows(rows, works) {
  return works.flatMap((work) => {
    const measured = rows.flatMap((row) => (row.work === work && 'ours' in row ? [row] : []));
    const [small, large] = [measured[0], measured.at(-1)];
    if (!small?.hours || !large?.hours || small === large) return [];
    const times = large.hours / small.hours;
    const peer = {
      name: `${rounded(times)} × ours at ${small.hours} h`,
      value: small.ours * times,
    };
    const { ours, unit, hours } = large;
    return [{ work: `${work}: growth`, hours, ours, unit, peer, target: { timesPeer: 1 } }];
  });
}

export const hardware = () =>
  `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${amount(totalmem(), 'bytes')} of memory, ${type()}`;
