// What the index says about a range, and the range's rows.
import type { FailureData } from '@contract/failure';
import { sum } from '@contract/sum';
import type { TimeRange } from '@contract/time';
import type { TimedLog } from '../../formats/rows';
import type { Origin } from '../../store/model';
import { originOfPath } from '../../store/origin';
import type { RowFilter } from '../backend';
import { ownerOf, passes } from '../log-rows/owners';
import { BATCH_BYTES, rowsOf, type Piece, type Settings, type TimeSpan } from './staging';
import type { Block, IndexedLog, TimeIndex } from './TimeIndex';

/** In microseconds, with both ends. */
export type Window = Omit<TimeSpan, 'count'>;

export const windowOf = ({ start, end }: TimeRange): Window => ({
  first: Math.ceil(start) * 1000,
  last: Math.floor(end) * 1000 + 999,
});

export const pathOrigin = ({ log }: IndexedLog): Origin =>
  originOfPath(log.file.family.replaceAll('\\', '/'));

const spansIn = ({ spans }: Block, { first, last }: Window): TimeSpan[] =>
  spans.filter((span) => span.first <= last && span.last >= first);

function passingShare({ origins }: Block, file: Origin, filter: RowFilter): number {
  const passing = origins.filter((origin) => passes(ownerOf(origin, file), filter));
  return sum(passing.map(({ count }) => count)) / sum(origins.map(({ count }) => count));
}

export function estimateRows(files: IndexedLog[], window: Window, filter: RowFilter): number {
  const within = ({ first, last, count }: TimeSpan): number =>
    (count * (Math.min(last, window.last) - Math.max(first, window.first) + 1)) /
    (last - first + 1);
  const counts = files.flatMap((file) => {
    const origin = pathOrigin(file);
    return file.blocks.map((block) => {
      const rows = sum(spansIn(block, window).map(within));
      return rows && rows * passingShare(block, origin, filter);
    });
  });
  return Math.ceil(sum(counts));
}

/** A row without a time may lie anywhere between the timed blocks around it. */
export function gapsIn({ log, blocks, failure }: IndexedLog, window: Window): FailureData[] {
  const isBefore = ({ spans }: Block): boolean =>
    spans.length > 0 && spans.every(({ last }) => last < window.first);
  const isAfter = ({ spans }: Block): boolean =>
    spans.length > 0 && spans.every(({ first }) => first > window.last);
  const near = blocks.filter((block, at) => {
    if (block.spans.length > 0) return !isBefore(block) && !isAfter(block);
    const hasTimes = ({ spans }: Block): boolean => spans.length > 0;
    const [before, after] = [
      blocks.slice(0, at).findLast(hasTimes),
      blocks.slice(at).find(hasTimes),
    ];
    return !(before && isAfter(before)) && !(after && isBefore(after));
  });
  const counted = (code: FailureData['code'], count: number): FailureData[] =>
    count > 0 ? [{ code, params: { file: log.file.path, count } }] : [];
  return [
    ...[failure, ...blocks.map((block) => block.failure)].filter((one) => one !== undefined),
    ...counted('log-file-untimed', sum(near.map(({ untimed }) => untimed))),
    ...counted('log-file-rejected', sum(near.map(({ rejected }) => rejected))),
  ];
}

/** Yields rows in time order, and with them the time before which none is left. */
export async function* readWindow(
  index: TimeIndex,
  files: IndexedLog[],
  window: Window,
  filter: RowFilter,
  settings: Settings,
): AsyncGenerator<{ rows: TimedLog[]; until: number }> {
  const wanted = files
    .flatMap((file) => {
      const origin = pathOrigin(file);
      return file.blocks.flatMap((block) => {
        const spans = spansIn(block, window);
        if (spans.length === 0 || passingShare(block, origin, filter) === 0) return [];
        return { file, block, origin, first: Math.min(...spans.map(({ first }) => first)) };
      });
    })
    .map((one, rank) => ({ ...one, rank }))
    .sort((a, b) => a.first - b.first);

  let waiting: { row: TimedLog; rank: number }[] = [];
  while (wanted.length > 0) {
    let bytes = 0;
    const full = wanted.findIndex(({ block }) => (bytes += block.bytes) >= BATCH_BYTES);
    const batch = wanted.splice(0, full + 1 || wanted.length).sort((a, b) => a.rank - b.rank);
    const pieces: Piece[] = [];
    for (const { file, block } of batch) pieces.push(await index.pieceOf(file, block));
    const found = await rowsOf(pieces, window, settings);
    for (const [at, { file, block, origin, rank }] of batch.entries()) {
      if (block.checksum === null) await file.log.requireIntact();
      for (const row of found[at] ?? []) {
        if (passes(Object.assign(row, ownerOf(row, origin)), filter)) waiting.push({ row, rank });
      }
    }
    waiting.sort((a, b) => a.row.time - b.row.time || a.rank - b.rank);
    const until = Math.max(window.first, wanted[0]?.first ?? window.last + 1);
    const ready = waiting.findLastIndex(({ row }) => row.time < until) + 1;
    yield { rows: waiting.slice(0, ready).map(({ row }) => row), until };
    waiting = waiting.slice(ready);
  }
}
