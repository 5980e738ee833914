// The rows that pass a filter, without what a screen shows about them.
import type { LogFilter } from '@contract/telemetry/logs';
import { z } from 'zod';
import { bitsSql } from '../query/bitsSql';
import type { SqlParams, Store } from '../store';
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

/** Reads a set of `bitsSql.ts`. */
export async function readBits(store: Store, set: string, params: SqlParams): Promise<Uint8Array> {
  const sql = `SELECT to_base64((${set})::BLOB) AS bits`;
  return Buffer.from((await store.one(sql, params, z.object({ bits: z.string() }))).bits, 'base64');
}

/** A bit for each row of the store. */
export async function matchingBits(store: Store, filter: LogFilter): Promise<Uint8Array> {
  const { withHits, scope, pod, level, params } = await filterSql(store, filter);
  const rows = `${withHits} SELECT position FROM logs WHERE ${scope} AND ${pod} AND ${level}`;
  return readBits(store, bitsSql(rows, store.summary.logs.kept), params);
}
