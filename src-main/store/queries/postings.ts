// The rows of each value of a column, in memory. Marking those of some values then takes a step for
// each row that is found, and not for each row of the store.
import type { DuckDBIntegerVector, DuckDBListVector } from '@duckdb/node-api';
import type { Store } from '../store';
import { hasBit } from './bitSets';

export interface Postings<Key> {
  keys: Key[];
  /** Those of `keys[n]` are from `starts[n]` up to `starts[n + 1]`. */
  positions: Uint32Array;
  starts: Uint32Array;
}

/** Reads a `select` of a key and `list(position)`. */
export function readPostings<Key>(store: Store, select: string): Promise<Postings<Key>> {
  return store.withConnection(undefined, async (connection) => {
    const result = await connection.run(select);
    const keys: Key[] = [];
    const starts = new Uint32Array(result.rowCount + 1);
    // They are in memory already, and fetching each would be a round trip to another thread.
    const chunks = Array.from({ length: result.chunkCount }, (_, index) => {
      const chunk = result.getChunk(index);
      const lists = chunk.getColumnVector(1) as DuckDBListVector;
      const first = keys.length;
      for (const [row, key] of chunk.getColumnValues(0).entries()) {
        starts[keys.push(key as Key)] = (starts[first + row] as number) + lists.getEntryLength(row);
      }
      return { chunk, lists, first };
    });
    const positions = new Uint32Array(starts.at(-1) as number);
    for (const { chunk, lists, first } of chunks) {
      const items = lists.childVector as DuckDBIntegerVector;
      for (let row = 0; row < chunk.rowCount; row++) {
        const [start, end] = [starts[first + row] as number, starts[first + row + 1] as number];
        const shift = lists.getEntryOffset(row) - start;
        for (let at = start; at < end; at++) positions[at] = items.getItem(at + shift) as number;
      }
    }
    return { keys, positions, starts };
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
