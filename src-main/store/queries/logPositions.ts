import { hasBit } from './bitSets';

const BITS_SET = Uint8Array.from(
  { length: 256 },
  (_, byte) => byte.toString(2).replaceAll('0', '').length,
);
const BLOCK_BYTES = 1024;

function countBits(bits: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let index = start; index < end; index++) count += BITS_SET[bits[index] as number] as number;
  return count;
}

/** The rows that a search found, as one bit for each row of the store: under 1 MB for a day. */
export class LogPositions {
  readonly count: number;
  /** How many rows come before each block, so that a slice need not count from the start. */
  private readonly beforeBlock: number[] = [];

  /** Position 0 is the highest bit of the first byte. */
  constructor(private readonly bits: Uint8Array) {
    let count = 0;
    for (let start = 0; start < bits.length; start += BLOCK_BYTES) {
      this.beforeBlock.push(count);
      count += countBits(bits, start, Math.min(start + BLOCK_BYTES, bits.length));
    }
    this.count = count;
  }

  /** The nearest position after `position`, or before it for a step of -1. */
  beside(position: number, step: 1 | -1): number | null {
    for (let next = position + step; next >= 0 && next < this.bits.length * 8; next += step) {
      if (hasBit(this.bits, next)) return next;
    }
    return null;
  }

  /** Up to `limit` positions in rising order, after skipping `offset` of them. */
  slice(offset: number, limit: number): number[] {
    const positions: number[] = [];
    const block = Math.max(
      0,
      this.beforeBlock.findLastIndex((count) => count <= offset),
    );
    let toSkip = offset - (this.beforeBlock[block] ?? 0);
    for (
      let index = block * BLOCK_BYTES;
      index < this.bits.length && positions.length < limit;
      index++
    ) {
      const byte = this.bits[index] ?? 0;
      const count = BITS_SET[byte] ?? 0;
      if (count <= toSkip) {
        toSkip -= count;
        continue;
      }
      for (let bit = 0; bit < 8 && positions.length < limit; bit++) {
        if ((byte & (0x80 >> bit)) === 0) continue;
        if (toSkip > 0) toSkip--;
        else positions.push(index * 8 + bit);
      }
    }
    return positions;
  }
}
