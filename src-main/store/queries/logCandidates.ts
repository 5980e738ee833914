// The first half of a screen's search: which rows have the right message and fields.
import type { LogFilter } from '@contract/telemetry/logs';
import { z } from 'zod';
import type { Store } from '../store';
import { emptySet, readBits } from './bitSets';
import { blocksOver, messageBlock } from './logBlocks';
import { messageFilterSql } from './logFilter';
import { matchingBits } from './logMatches';
import type { Stretch } from './logRange';
import { markPostings } from './postings';
import { queryBits } from './queryBits';
import { storeCache } from './storeCache';

const layoutSchema = z.object({
  messages: z.int(),
  /** Where messages seldom repeat, an import gives each row the message of its own position. */
  isMessagePerRow: z.boolean(),
});
const knownLayouts = storeCache<z.infer<typeof layoutSchema>>(1);

const layoutOf = (store: Store): Promise<z.infer<typeof layoutSchema>> =>
  knownLayouts(store, '', async () => {
    const sql = `SELECT count(*) AS messages,
      (SELECT false FROM logs WHERE message_id <> position LIMIT 1) IS NULL AS "isMessagePerRow"
      FROM messages`;
    return store.one(sql, [], layoutSchema);
  });

const FEW_MESSAGES = 100_000;

/** The positions whose messages' postings are in memory. */
const prepared = new WeakMap<Store, Stretch[]>();

const covers = (all: Stretch[], some: Stretch[]): boolean =>
  (all[0]?.first ?? Infinity) <= (some[0]?.first ?? 0) &&
  (all.at(-1)?.last ?? -1) >= (some.at(-1)?.last ?? 0);

/** Makes later searches for text in the stretches quicker. No search waits for this. */
export async function prepareCandidates(store: Store, stretches: Stretch[]): Promise<void> {
  if (covers(prepared.get(store) ?? [], stretches)) return;
  const { messages, isMessagePerRow } = await layoutOf(store);
  // Postings take memory for each message too.
  if (isMessagePerRow || messages > Math.max(FEW_MESSAGES, store.summary.logs.kept / 4)) return;
  const blocks = blocksOver(store, stretches, messageBlock);
  while (!(await blocks.next()).done);
  prepared.set(store, stretches);
}

async function withRightMessage(
  store: Store,
  filter: LogFilter,
  stretches: Stretch[],
): Promise<Uint8Array> {
  const bits = emptySet(store.summary.logs.kept);
  const onMessage = await messageFilterSql(store, filter);
  if (!onMessage) return bits.fill(0xff);
  const { messages, isMessagePerRow } = await layoutOf(store);
  if (!isMessagePerRow && !covers(prepared.get(store) ?? [], stretches)) {
    return matchingBits(store, { ...filter, query: '' });
  }
  const found = `SELECT message_id FROM messages WHERE ${onMessage.sql}`;
  const hits = await readBits(store, found, messages, onMessage.params);
  if (isMessagePerRow) return hits;
  for await (const { block } of blocksOver(store, stretches, messageBlock)) {
    markPostings(bits, block, hits);
  }
  return bits;
}

/** A bit for each row of the stretches that passes the filter. Other rows may have one too. */
export async function findCandidates(
  store: Store,
  filter: LogFilter,
  stretches: Stretch[],
): Promise<Uint8Array> {
  const bits = await withRightMessage(store, filter, stretches);
  return filter.query
    ? queryBits(store, filter.query, { range: filter.range, stretches }, bits)
    : bits;
}
