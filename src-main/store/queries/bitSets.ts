// Sets of small numbers as strings of bits. The number 0 is the highest bit of the first byte.
import { z } from 'zod';
import type { SqlParams, Store } from '../store';

/** A set is whole words, with a bit for each number below `limit`. */
const bytesFor = (limit: number): number => 4 * (Math.floor(limit / 32) + 1);

export const emptySet = (limit: number): Uint8Array => new Uint8Array(bytesFor(limit));

/** The set of the numbers, all below `limit`, that `select` gives in its one column. */
export async function readBits(
  store: Store,
  select: string,
  limit: number,
  params: SqlParams = [],
): Promise<Uint8Array> {
  // An empty set comes as NULL. A constant of its size would take DuckDB long to plan.
  const { base64 } = await store.one(
    `SELECT to_base64(bitstring_agg(number, 0, ${8 * bytesFor(limit) - 1})::BLOB) AS base64
     FROM (${select}) found(number)`,
    params,
    z.object({ base64: z.string().nullable() }),
  );
  const bits = emptySet(limit);
  Buffer.from(bits.buffer).write(base64 ?? '', 'base64');
  return bits;
}

export const hasBit = (bits: Uint8Array, number: number): boolean =>
  ((bits[number >> 3] ?? 0) & (0x80 >> (number & 7))) !== 0;

/** The same memory, for work that takes 32 bits at a time and ignores their order. */
const wordsOf = (bits: Uint8Array): Int32Array =>
  new Int32Array(bits.buffer, bits.byteOffset, bits.length / 4);

/** Changes `bits` by `other`. One plain loop serves every operation, so that it is soon compiled. */
export function combineBits(
  bits: Uint8Array,
  operation: 'and' | 'or' | 'not',
  other = bits,
): Uint8Array {
  const [words, others] = [wordsOf(bits), wordsOf(other)];
  const either = operation === 'or' ? -1 : 0;
  const flipped = operation === 'not' ? -1 : 0;
  for (let index = 0; index < words.length; index++) {
    const a = words[index] as number;
    const b = others[index] as number;
    words[index] = ((a & b) | ((a | b) & either)) ^ flipped;
  }
  return bits;
}
