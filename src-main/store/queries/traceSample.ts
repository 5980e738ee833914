// A part of a large store from which to learn what is usual at some time, at a cost that does not
// grow with the store.
import { z } from 'zod';
import type { Store } from '../store';
import { SPANS_PER_SLICE, type SliceOptions } from './spanSlices';
import { ALL_TIME, overlaps, type MicroRange } from './traceRange';

const SPANS_PER_BLOCK = 15_000;
/** Blocks from all over the store, since an outage may outlast any margin. */
const SPREAD_BLOCKS = 6;
/** In blocks on each side of the time. The wide one is for what is too rare to show in the narrow. */
export const MARGINS = { narrow: 2, wide: 32 };

const blockSchema = z.object({
  firstRow: z.int(),
  lastRow: z.int(),
  from: z.number(),
  to: z.number(),
});
/** Neighbouring rows of `traces`, and the time in which their spans start. */
type Block = z.infer<typeof blockSchema>;

const BLOCKS = `
  SELECT min(rowid) AS "firstRow", max(rowid) AS "lastRow",
    min(start_us) AS "from", max(start_us + duration_us) AS "to"
  FROM traces
  GROUP BY rowid // (SELECT greatest(1, ${SPANS_PER_BLOCK} * count(*) // sum(span_count))::BIGINT FROM traces)
  ORDER BY "firstRow"`;

const knownBlocks = new WeakMap<object, Block[]>();

function joinNeighbours(blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (last?.lastRow === block.firstRow - 1) {
      Object.assign(last, { lastRow: block.lastRow, to: Math.max(last.to, block.to) });
    } else joined.push({ ...block });
  }
  return joined;
}

const tracesSql = ({ firstRow, lastRow }: Block): string =>
  `FROM main.traces WHERE rowid BETWEEN ${firstRow} AND ${lastRow}`;

const spansSql = (block: Block): string => `
  SELECT rowid, trace_id, span_id, parent_id, start_us, duration_us, service, operation, kind, is_shared
  FROM main.spans WHERE start_us BETWEEN ${block.from} AND ${block.to}
    AND trace_id IN (SELECT trace_id ${tracesSql(block)})`;

/** In order, and with those that overlap as one. */
function timesOf(blocks: Block[]): MicroRange[] {
  const times: MicroRange[] = [];
  for (const { from, to } of blocks) {
    const last = times.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else times.push({ from, to });
  }
  return times;
}

export interface Sample {
  /** The start of a WITH clause, after which `traces` and `spans` hold only the sample. */
  sql: string;
  /** Where the sample may not fit in memory: the times of its spans, to be read in slices. */
  times?: MicroRange[];
}

/** What `sampleAround` gives where a sample would save little. */
export const WHOLE_STORE: Sample = { sql: 'WITH', times: [ALL_TIME] };

/**
 * Whole traces: those that touch the ranges, a margin around them, and a few from elsewhere. Near
 * ranges get the same text.
 */
export async function sampleAround(
  store: Pick<Store, 'all'>,
  ranges: MicroRange[],
  margin: number,
  { spansPerSlice = SPANS_PER_SLICE }: SliceOptions = {},
): Promise<Sample> {
  const blocks = knownBlocks.get(store) ?? (await store.all(BLOCKS, [], blockSchema));
  knownBlocks.set(store, blocks);
  const touches = (block: Block): boolean => overlaps(block, ranges);
  const spread = Array.from({ length: SPREAD_BLOCKS }, (_, n) =>
    Math.floor(((n + 0.5) * blocks.length) / SPREAD_BLOCKS),
  );
  const chosen = blocks.filter(
    (_, n) =>
      spread.includes(n) || blocks.slice(Math.max(0, n - margin), n + margin + 1).some(touches),
  );
  if (2 * chosen.length >= blocks.length) return WHOLE_STORE;
  const parts = joinNeighbours(chosen);
  const sql = `WITH traces AS (${parts.map(tracesSql).join(' UNION ALL ')}),
    spans AS MATERIALIZED (${parts.map(spansSql).join(' UNION ALL ')}),`;
  return chosen.length * SPANS_PER_BLOCK > spansPerSlice ? { sql, times: timesOf(parts) } : { sql };
}
