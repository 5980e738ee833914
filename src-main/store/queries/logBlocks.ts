// What a search needs of each log row, as small numbers in memory. DuckDB takes several times as long
// to join a day's rows to their messages, and to group them by three texts.
import type { LogLevel } from '@contract/telemetry/logs';
import type {
  DuckDBDataChunk,
  DuckDBIntegerVector,
  DuckDBListVector,
  DuckDBMaterializedResult,
} from '@duckdb/node-api';
import type { Store } from '../store';
import type { Stretch } from './logRange';
import { storeCache } from './storeCache';

/** Read when a search first reaches them, so a short range of a large store reads little. */
const BLOCK_ROWS = 2 ** 20;

type Numbers = Uint16Array | Uint32Array;
const MAX_SHORT = 2 ** 16 - 1;

export interface Writer {
  pod: string;
  service: string;
  level: LogLevel;
}

export interface WriterBlock {
  writers: Writer[];
  /** For each row of the block, its place in `writers`. */
  writerOf: Numbers;
}

const rowsFrom = (store: Store, start: number): number =>
  Math.min(BLOCK_ROWS, store.summary.logs.kept - start);
const blockSql = (start: number): string =>
  `logs WHERE position >= ${start} AND position < ${start + BLOCK_ROWS}`;

/** They are in memory already, and fetching each would be a round trip to another thread. */
const chunksOf = (result: DuckDBMaterializedResult): DuckDBDataChunk[] =>
  Array.from({ length: result.chunkCount }, (_, index) => result.getChunk(index));

function readWriters(store: Store, start: number): Promise<WriterBlock> {
  return store.withConnection(undefined, async (connection) => {
    const result = await connection.run(
      `SELECT coalesce(pod, ''), coalesce(service, ''), coalesce(level, 'none'), list(position)
       FROM ${blockSql(start)} GROUP BY pod, service, level`,
    );
    const writers: Writer[] = [];
    const writerOf = new (result.rowCount > MAX_SHORT ? Uint32Array : Uint16Array)(
      rowsFrom(store, start),
    );
    for (const chunk of chunksOf(result)) {
      const text = (column: number, row: number): string =>
        chunk.getColumnVector(column).getItem(row) as string;
      const lists = chunk.getColumnVector(3) as DuckDBListVector;
      const positions = lists.childVector as DuckDBIntegerVector;
      for (let row = 0; row < chunk.rowCount; row++) {
        const from = lists.getEntryOffset(row);
        const to = from + lists.getEntryLength(row);
        for (let at = from; at < to; at++) {
          writerOf[(positions.getItem(at) as number) - start] = writers.length;
        }
        writers.push({ pod: text(0, row), service: text(1, row), level: text(2, row) as LogLevel });
      }
    }
    return { writers, writerOf };
  });
}

function readMessageIds(store: Store, start: number): Promise<Numbers> {
  return store.withConnection(undefined, async (connection) => {
    const result = await connection.run(`SELECT position, message_id FROM ${blockSql(start)}`);
    const ids = new Uint32Array(8 * Math.ceil(rowsFrom(store, start) / 8));
    let highest = 0;
    for (const chunk of chunksOf(result)) {
      const positions = chunk.getColumnVector(0) as DuckDBIntegerVector;
      const messages = chunk.getColumnVector(1) as DuckDBIntegerVector;
      for (let row = 0, rows = chunk.rowCount; row < rows; row++) {
        const id = messages.getItem(row) as number;
        ids[(positions.getItem(row) as number) - start] = id;
        if (id > highest) highest = id;
      }
    }
    return highest > MAX_SHORT ? ids : new Uint16Array(ids);
  });
}

type ReadBlock<Block> = (store: Store, start: number) => Promise<Block>;

function readOnce<Block>(read: ReadBlock<Block>): ReadBlock<Block> {
  const known = storeCache<Block>(Infinity);
  return (store, start) => known(store, start, () => read(store, start));
}

export const writerBlock = readOnce(readWriters);
/** Each row's `message_id`. The last block is padded to a whole byte of rows. */
export const messageBlock = readOnce(readMessageIds);

/**
 * The blocks that hold the stretches. Each comes with its first position, which is that of a whole
 * byte of bits, and with its parts of the stretches, counted from there.
 */
export async function* blocksOver<Block>(
  store: Store,
  stretches: Stretch[],
  read: ReadBlock<Block>,
): AsyncGenerator<{ start: number; block: Block; parts: Stretch[] }> {
  const wanted = [];
  for (let start = 0; start < store.summary.logs.kept; start += BLOCK_ROWS) {
    const parts = stretches
      .map(({ time, first, last }) => ({
        time,
        first: Math.max(0, first - start),
        last: Math.min(BLOCK_ROWS - 1, last - start),
      }))
      .filter(({ first, last }) => first <= last);
    if (parts.length > 0) wanted.push({ start, parts });
  }
  for (const [index, { start, parts }] of wanted.entries()) {
    const block = read(store, start);
    // DuckDB reads the next while this one is unpacked. The cache takes care of a failure.
    const next = wanted[index + 1];
    if (next) void read(store, next.start);
    yield { start, parts, block: await block };
  }
}
