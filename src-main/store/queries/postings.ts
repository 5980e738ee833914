// The rows of each value of a column, in memory. Marking those of some values then takes a step for
// each row that is found, and not for each row of the store.
import type { DuckDBDataChunk } from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';
import { chunksOf } from '../database';
import type { Store } from '../store';
import { hasBit } from './bitSets';

export interface Postings<Key> {
  keys: Key[];
  /** Those of `keys[n]` are from `starts[n]` up to `starts[n + 1]`. */
  positions: Uint32Array;
  starts: Uint32Array;
}

function numbersIn(vector: duckdb.Vector, count: number): Uint32Array {
  const { buffer, byteOffset } = duckdb.vector_get_data(vector, 4 * count);
  return new Uint32Array(buffer, byteOffset, count);
}

/** A column of lists of integers, as DuckDB holds it. The driver would take 12 ns for each item. */
function listsIn({ chunk, rowCount }: DuckDBDataChunk, column: number): Uint32Array[] {
  const lists = duckdb.data_chunk_get_vector(chunk, column);
  const items = numbersIn(duckdb.list_vector_get_child(lists), duckdb.list_vector_get_size(lists));
  // Each list has an offset and a length, of 64 bits with the low half first.
  const halves = numbersIn(lists, 4 * rowCount);
  return Array.from({ length: rowCount }, (_, row) => {
    const [offset = 0, , length = 0] = halves.subarray(4 * row);
    return items.subarray(offset, offset + length);
  });
}

/** Reads a `select` of a key and `list(position)`. */
export function readPostings<Key>(store: Store, select: string): Promise<Postings<Key>> {
  return store.withConnection(undefined, async (connection) => {
    const chunks = chunksOf(await connection.run(select));
    const lists = chunks.flatMap((chunk) => listsIn(chunk, 1));
    const starts = new Uint32Array(lists.length + 1);
    lists.forEach(({ length }, index) => (starts[index + 1] = (starts[index] as number) + length));
    const positions = new Uint32Array(starts.at(-1) as number);
    lists.forEach((list, index) => positions.set(list, starts[index]));
    return {
      keys: chunks.flatMap((chunk) => chunk.getColumnValues(0) as Key[]),
      positions,
      starts,
    };
  });
}

/** Sets the bit of each row whose key is in the set `hits`. */
export function markPostings(bits: Uint8Array, postings: Postings<number>, hits: Uint8Array): void {
  const { keys, positions, starts } = postings;
  for (let index = 0; index < keys.length; index++) {
    if (!hasBit(hits, keys[index] as number)) continue;
    for (let at = starts[index] as number, end = starts[index + 1] as number; at < end; at++) {
      const position = positions[at] as number;
      bits[position >> 3] = (bits[position >> 3] as number) | (0x80 >> (position & 7));
    }
  }
}
