// The rows that pass a filter, without what a screen shows about them.
import type { LogFilter } from '@contract/telemetry/logs';
import { z } from 'zod';
import type { Store } from '../store';
import { readBits } from './bitSets';
import { filterSql } from './logFilter';

export async function countLogs(store: Store, filter: LogFilter): Promise<number> {
  const { withHits, scope, pod, level, params } = await filterSql(store, filter);
  const { total } = await store.one(
    `${withHits} SELECT count(*) AS total FROM logs WHERE ${scope} AND ${pod} AND ${level}`,
    params,
    z.object({ total: z.int() }),
  );
  return total;
}

/** A bit for each row of the store. */
export async function matchingBits(store: Store, filter: LogFilter): Promise<Uint8Array> {
  const { withHits, scope, pod, level, params } = await filterSql(store, filter);
  const rows = `${withHits} SELECT position FROM logs WHERE ${scope} AND ${pod} AND ${level}`;
  return readBits(store, rows, store.summary.logs.kept, params);
}
