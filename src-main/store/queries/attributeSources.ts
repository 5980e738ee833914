// Where to look for one attribute. Most of a long line cannot hold it, and the store knows which
// top-level keys there are, so one quick parse cuts each line down to those that lead to it.
import { z } from 'zod';
import { sqlText } from '../database';
import { foldCaseSql } from '../messageText';
import { isPlainPath, pathsOf } from '../query/attributeSql';
import { LOG_ATTRIBUTES, type AttributeSource, type LogBounds } from '../query/logQuery';
import { rarestEnd } from '../searchHint';
import { hasTable, type Store } from '../store';
import { storeCache } from './storeCache';

/** Each takes a parse of the lines that have it. */
const MAX_KEYS = 4;
const ANSWERS_KEPT = 64;

const [STORED, IN_MESSAGE] = LOG_ATTRIBUTES;

/** The top-level keys under which the field may be, or null if they cannot stand for their lines. */
async function topLevelKeysOf(store: Store, field: string): Promise<string[] | null> {
  if (!isPlainPath(field) || !(await hasTable(store, 'log_keys'))) return null;
  const leadsOn = pathsOf(field).map(
    (path) => `prefix(${foldCaseSql(sqlText(`${path}.`))}, ${foldCaseSql('key')} || '.')`,
  );
  const found = await store.all(
    `SELECT key, bool_or(may_repeat) AS "mayRepeat" FROM log_keys WHERE ${leadsOn.join(' OR ')} GROUP BY key`,
    [],
    z.object({ key: z.string(), mayRepeat: z.boolean() }),
  );
  // A look-up gives only the first of a key's values.
  const isUnfit = found.some(({ key, mayRepeat }) => mayRepeat || !isPlainPath(key));
  return isUnfit || found.length > MAX_KEYS ? null : found.map(({ key }) => key);
}

/** `log_attributes` with only these keys in its fields, and without most rows that have none. */
function narrowedSql(keys: string[]): string {
  // Writers of JSON may escape what is no letter or digit.
  const ends = keys.map((key) => rarestEnd(`${/\w*$/.exec(key)?.[0] ?? ''}"`));
  const mayHold = ends.map((end) => `contains(fields, '${end}')`);
  const members = keys.map((key) => `'"${key}":' || try(json_extract(fields, '/${key}'))`);
  const narrowed = `'{' || concat_ws(',', ${[...members, 'NULL'].join()}) || '}'`;
  // Through `unnest`, or DuckDB would work out the fields anew for each condition on them.
  return `(
    SELECT place, attributes, unnest([if(prefix(fields, '{'), ${narrowed}, fields)]) AS fields
    FROM ${STORED.table}
    WHERE ${[...mayHold, `NOT prefix(fields, '{')`, 'attributes IS NOT NULL'].join(' OR ')}
  )`;
}

const knownKeys = storeCache<string[] | null>(ANSWERS_KEPT);
const knownWrapping = storeCache<boolean>(ANSWERS_KEPT);

const hasWrappedMessages = (store: Store, { message_id: among }: LogBounds): Promise<boolean> =>
  knownWrapping(store, among, async () => {
    const sql = `SELECT 1 FROM ${IN_MESSAGE.table} WHERE ${among} AND ${IN_MESSAGE.has} LIMIT 1`;
    return (await store.all(sql, [], z.unknown())).length > 0;
  });

/** Within the bounds, they give the same values of the field as `LOG_ATTRIBUTES`. */
export async function sourcesOf(
  store: Store,
  field: string,
  bounds: LogBounds,
): Promise<AttributeSource[]> {
  const [keys, isWrapping] = await Promise.all([
    knownKeys(store, field, () => topLevelKeysOf(store, field)),
    hasWrappedMessages(store, bounds),
  ]);
  const stored = keys ? { ...STORED, table: narrowedSql(keys) } : STORED;
  return isWrapping ? [stored, IN_MESSAGE] : [stored];
}
