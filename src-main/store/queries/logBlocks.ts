// What a search needs of each log row, as small numbers in memory. DuckDB takes several times as long
// to join a day's rows to their messages, and to group them by three texts.
import type { LogLevel } from '@contract/telemetry/logs';
import type { Store } from '../store';
import type { Stretch } from './logRange';
import { readPostings, type Postings } from './postings';
import { storeCache } from './storeCache';

/** Read when a search first reaches them, so a short range of a large store reads little. */
const BLOCK_ROWS = 2 ** 20;
const MAX_SHORT = 2 ** 16 - 1;

/** The fields of a row that its writer holds. */
export const WRITER_FIELDS = ['pod', 'service', 'level'] as const;
export type WriterField = (typeof WRITER_FIELDS)[number];

export interface Writer {
  pod: string;
  service: string;
  level: LogLevel;
  /** The same as the store has them, with NULL for none. */
  stored: Record<WriterField, string | null>;
}

export interface WriterBlock {
  writers: Writer[];
  /** For each row of the block, its place in `writers`. It is padded to a whole byte of rows. */
  writerOf: Uint16Array | Uint32Array;
}

const blockSql = (start: number): string =>
  `logs WHERE position >= ${start} AND position < ${start + BLOCK_ROWS}`;

const toWriter = (stored: Writer['stored']): Writer => ({
  pod: stored.pod ?? '',
  service: stored.service ?? '',
  level: (stored.level ?? 'none') as LogLevel,
  stored,
});

async function readWriters(store: Store, start: number): Promise<WriterBlock> {
  // As JSON, since the driver drops a byte order mark at the start of a text.
  const { keys, positions, starts } = await readPostings<string>(
    store,
    `SELECT to_json(struct_pack(${WRITER_FIELDS.join()})), list(position)
     FROM ${blockSql(start)} GROUP BY ${WRITER_FIELDS.join()}`,
  );
  const writerOf = new (keys.length > MAX_SHORT ? Uint32Array : Uint16Array)(
    8 * Math.ceil(positions.length / 8),
  );
  for (let writer = 0, at = 0; writer < keys.length; writer++) {
    for (const end = starts[writer + 1] as number; at < end; at++) {
      writerOf[(positions[at] as number) - start] = writer;
    }
  }
  return { writers: keys.map((json) => toWriter(JSON.parse(json) as Writer['stored'])), writerOf };
}

const readMessages = (store: Store, start: number): Promise<Postings<number>> =>
  readPostings(store, `SELECT message_id, list(position) FROM ${blockSql(start)} GROUP BY ALL`);

type ReadBlock<Block> = (store: Store, start: number) => Promise<Block>;

function readOnce<Block>(read: ReadBlock<Block>): ReadBlock<Block> {
  const known = storeCache<Block>(Infinity);
  return (store, start) => known(store, start, () => read(store, start));
}

export const writerBlock = readOnce(readWriters);
/** The rows of each `message_id`. */
export const messageBlock = readOnce(readMessages);

/**
 * The blocks that hold the stretches. Each comes with its first position, which is that of a whole
 * word of bits, and with its parts of the stretches, counted from there.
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
    // DuckDB reads the next two while this one is unpacked. The cache takes care of a failure.
    for (const next of wanted.slice(index + 1, index + 3)) void read(store, next.start);
    yield { start, parts, block: await block };
  }
}
