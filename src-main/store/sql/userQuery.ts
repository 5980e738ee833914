// Runs a user's own SQL, which may read the views and nothing else.
import { Failure } from '@contract/failure';
import {
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  DuckDBTypeId,
  JsonDuckDBValueConverter,
  type DuckDBResult,
  type DuckDBValueConverter,
} from '@duckdb/node-api';
import { z } from 'zod';
import { parseStoredJson } from '../attributes';
import { endStream, type Database } from '../database';
import { isObject } from '../jsonShapes';
import type { QueryOptions, Store } from '../store';
import { withViews } from './views';

/** The others read files, change settings, or run SQL from a text. */
const TABLE_FUNCTIONS = ['range', 'generate_series', 'unnest', 'json_each', 'json_tree'];

const LOCK = `
  SET allow_community_extensions = false;
  SET allow_persistent_secrets = false;
  SET enable_external_access = false;
  SET lock_configuration = true`;

const parsedSchema = z.object({
  error_type: z.string().optional(),
  error_message: z.string().optional(),
  statements: z.array(z.unknown()).default([]),
});

/** Asks DuckDB's own parser, which describes nothing but a SELECT. */
async function requirePlainSelect(database: Database, sql: string): Promise<void> {
  const { json } = await database.one(
    'SELECT json_serialize_sql($1::VARCHAR)::VARCHAR AS json',
    [sql],
    z.object({ json: z.string() }),
  );
  const called: unknown[] = [];
  const tree: unknown = JSON.parse(json, (_key, node: unknown) => {
    if (isObject(node) && node.type === 'TABLE_FUNCTION') {
      called.push(isObject(node.function) ? node.function.function_name : '');
    }
    return node;
  });
  const { error_type, error_message = '', statements } = parsedSchema.parse(tree);
  if (error_type === 'parser') throw new Failure('sql-failed', { reason: error_message });
  if (statements.length !== 1) throw new Failure('sql-not-select');
  const name = called.map(String).find((one) => !TABLE_FUNCTIONS.includes(one.toLowerCase()));
  if (name !== undefined) {
    throw new Failure('sql-function-refused', { name, allowed: TABLE_FUNCTIONS.join(', ') });
  }
}

/** Numbers keep their digits, and times are ISO 8601 in UTC. */
const toJson: DuckDBValueConverter<unknown> = (value, type, convert) => {
  if (value === null) return null;
  if (typeof value === 'bigint' || type.typeId === DuckDBTypeId.DECIMAL) {
    return JSON.rawJSON(String(value));
  }
  if (value instanceof DuckDBTimestampTZValue || value instanceof DuckDBTimestampValue) {
    const text = String(new DuckDBTimestampValue(value.micros));
    const [, day, clock, digits = ''] = /^(\S+) ([\d:]+)(?:\.(\d+))?$/.exec(text) ?? [];
    return day ? `${day}T${clock}.${digits.padEnd(digits.length > 3 ? 6 : 3, '0')}Z` : text;
  }
  return JsonDuckDBValueConverter(value, type, convert as typeof JsonDuckDBValueConverter);
};

async function* batchesOf(result: DuckDBResult): AsyncGenerator<unknown[][]> {
  const isJson = result.columnTypes().map(({ alias }) => alias === 'JSON');
  const unquoted = (cell: unknown, column: number): unknown =>
    isJson[column] && typeof cell === 'string' ? (parseStoredJson(cell) ?? null) : cell;
  for await (const rows of result.yieldConvertedRows(toJson)) {
    yield rows.map((row) => row.map(unquoted));
  }
}

export interface Answer {
  /** A name that repeats gets a number. */
  columns: string[];
  /** Values for `JSON.stringify`, a few thousand rows at a time. */
  batches: AsyncIterable<unknown[][]>;
}

/** DuckDB ends its messages with the line of the query, and a mark under it. */
function explain(error: unknown): unknown {
  if (error instanceof Failure || !(error instanceof Error)) return error;
  if (error.message.startsWith('Permission Error')) return new Failure('sql-no-access');
  return new Failure('sql-failed', { reason: error.message.replace(/\n *\^+\s*$/, '').trim() });
}

export function runUserQuery<T>(
  store: Store,
  sql: string,
  read: (answer: Answer) => Promise<T>,
  options?: QueryOptions,
): Promise<T> {
  return withViews(store, async (database) => {
    await database.run(LOCK);
    await requirePlainSelect(database, sql);
    return database
      .withConnection(options?.signal, async (connection) => {
        await connection.run('BEGIN TRANSACTION READ ONLY');
        const result = await connection.stream(sql);
        const answer = await read({
          columns: result.deduplicatedColumnNames(),
          batches: batchesOf(result),
        }).finally(() => endStream(connection, result));
        options?.signal?.throwIfAborted();
        return answer;
      })
      .catch((error: unknown) => {
        throw explain(error);
      });
  });
}
