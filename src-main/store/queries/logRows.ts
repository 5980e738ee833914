import { ANY_FIELD } from '@contract/query/fields';
import { parseQuery } from '@contract/query/parse';
import { escapeRegex, termsOf } from '@contract/query/terms';
import type { Excerpt, LogDetail, LogFilter, LogRow, Mark } from '@contract/telemetry/logs';
import { z } from 'zod';
import { readAttributes } from '../attributes';
import { fileOfPlace } from '../places';
import { hexLiteralSql } from '../query/binder';
import type { Store } from '../store';
import { startsAsJsonSql, unwrappedSql, wrapperFieldsSql } from '../wrappedMessages';
import { levelSchema, timeSchema } from './logSearch';

// Unicode sets these two aside for a program's own use.
const OPEN = '\uFDD0';
const CLOSE = '\uFDD1';

const maybeText = z.string().nullable();
const rowSchema = z.object({
  position: z.int(),
  id: maybeText,
  time: timeSchema.nullable(),
  pod: z.string(),
  service: z.string(),
  level: levelSchema,
  traceId: maybeText,
  spanId: maybeText,
  messageId: z.int(),
});
const wholeSchema = z.object({ id: z.int(), text: z.string(), raw: maybeText });
const extrasSchema = z.object({
  place: z.int().nullable(),
  messageId: z.int(),
  node: maybeText,
  namespace: maybeText,
});
const storedSchema = z.object({ place: z.int(), fields: maybeText, attributes: maybeText });
const excerptSchema = z.object({ text: z.string(), length: z.int(), marked: maybeText });
const clippedSchema = z.object({
  id: z.int(),
  raw: maybeText,
  whole: excerptSchema,
  unwrapped: excerptSchema.nullable(),
  moreLines: z.int(),
});

type RowWithRaw = LogRow & Pick<LogDetail, 'raw'>;
export type RowExtras = Pick<LogDetail, 'node' | 'namespace' | 'attributes'>;
export type WholeLogRow = Omit<z.infer<typeof rowSchema>, 'messageId'> &
  Pick<LogDetail, 'text' | 'raw'> &
  RowExtras;

/** The bounds are constants, so that DuckDB reads only the blocks between them. */
function among(column: string, values: number[]): string {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const [first = 0, last = -1] = [sorted[0], sorted.at(-1)];
  const bounds = `${column} BETWEEN ${first} AND ${last}`;
  if (sorted.length === last - first + 1) return bounds;
  return `${bounds} AND ${column} IN (SELECT unnest('[${sorted.join()}]'::BIGINT[]))`;
}

/** Rows in time order, each with what is selected of its message. A repeated message is read once. */
async function readRows<Message extends { id: number }>(
  store: Store,
  positions: number[],
  selectFrom: (messages: string) => string,
  messageSchema: z.ZodType<Message>,
): Promise<[Omit<z.infer<typeof rowSchema>, 'messageId'>, Message][]> {
  const rows = await store.all(
    `SELECT position, log_id AS id, time_ms AS time, coalesce(pod, '') AS pod,
      coalesce(service, '') AS service, coalesce(level, 'none') AS level, message_id AS "messageId",
      trace_id AS "traceId", span_id AS "spanId"
    FROM logs WHERE ${among('position', positions)}`,
    [],
    rowSchema,
  );
  // For so few rows, ORDER BY would take as long as the reading.
  rows.sort((a, b) => a.position - b.position);
  const ids = rows.map(({ messageId }) => messageId);
  const messages = await store.all(
    selectFrom(`messages WHERE ${among('message_id', ids)}`),
    [],
    messageSchema,
  );
  const byId = new Map(messages.map((message) => [message.id, message]));
  return rows.map(({ messageId, ...row }) => [row, byId.get(messageId) as Message]);
}

/** For files and the command line. Never send these to the window: a line may be 20 MB. */
export async function wholeRows(store: Store, positions: number[]): Promise<WholeLogRow[]> {
  const selectFrom = (messages: string): string =>
    `SELECT message_id AS id, text, raw FROM ${messages}`;
  const rows = await readRows(store, positions, selectFrom, wholeSchema);
  const extras = await extrasOf(store, positions);
  return rows.map(([row, { text, raw }], index) => ({
    ...row,
    text,
    raw,
    ...(extras[index] as RowExtras),
  }));
}

/** What a list of rows leaves out, in the order of the rows. */
export async function extrasOf(store: Store, positions: number[]): Promise<RowExtras[]> {
  const rows = await store.all(
    `SELECT place, message_id AS "messageId", node, namespace
    FROM logs WHERE ${among('position', positions)} ORDER BY position`,
    [],
    extrasSchema,
  );
  // Rows of one time may come from several files, each with its own run of places.
  const byFile = Map.groupBy(
    rows.flatMap(({ place }) => place ?? []),
    fileOfPlace,
  );
  const queries = Array.from(
    byFile.values(),
    (places) => `FROM log_attributes WHERE ${among('place', places)}`,
  );
  const stored = new Map<number | null, z.infer<typeof storedSchema>>();
  for (const sql of queries) {
    for (const row of await store.all(sql, [], storedSchema)) stored.set(row.place, row);
  }
  const messageIds = rows.map(({ messageId }) => messageId);
  const wrapped = await store.all(
    `SELECT message_id AS id, ${wrapperFieldsSql('text')} AS documents FROM messages
     WHERE ${among('message_id', messageIds)} AND ${startsAsJsonSql('text')}`,
    [],
    z.object({ id: z.int(), documents: z.array(maybeText) }),
  );
  const inMessage = new Map(wrapped.map(({ id, documents }) => [id, documents]));
  return rows.map(({ place, messageId, ...row }) => {
    const { fields = null, attributes = null } = stored.get(place) ?? {};
    const others = (inMessage.get(messageId) ?? []).filter((document) => document !== fields);
    return { ...row, attributes: readAttributes(fields, attributes, ...others) };
  });
}

/** An expression for all that a filter seeks in messages, or '' for nothing. */
function soughtBy({ text, regex, query = '' }: LogFilter): string {
  const parsed = parseQuery(query, 'logs');
  const words = (parsed ? termsOf(parsed) : []).flatMap(({ field, test, isNegated }) => {
    if (isNegated || !['message', ANY_FIELD].includes(field?.toLowerCase() ?? 'message')) return [];
    if (test.kind === 'equals') return escapeRegex(test.value);
    // A wildcard at either end would mark the rest of the line.
    return test.kind === 'wildcard' ? test.pattern.replace(/^\.\*|\.\*$/g, '') : [];
  });
  // The user's own expression comes last, since it may leave a \Q open.
  return [...words, regex ? text : escapeRegex(text)].filter(Boolean).join('|');
}

/**
 * Rows cut to `characters`. The engine that searched also marks the matches: JavaScript reads some
 * expressions differently, and can take for ever over others.
 */
export async function clippedRows(
  store: Store,
  positions: number[],
  filter: LogFilter,
  characters: number,
): Promise<RowWithRaw[]> {
  const sought = soughtBy(filter);
  const excerptSql = (text: string): string => {
    const start = `left(${text}, ${characters})`;
    const marked = sought
      ? `try(regexp_replace(${start}, ${hexLiteralSql(sought)}, '${OPEN}\\0${CLOSE}', 'gi'))`
      : 'NULL';
    return `{text: ${start}, length: length(${text}), marked: ${marked}}`;
  };
  const selectFrom = (messages: string): string => `
    SELECT message_id AS id, left(raw, ${characters}) AS raw, ${excerptSql('text')} AS whole,
      CASE WHEN inside IS NOT NULL THEN ${excerptSql('inside')} END AS unwrapped,
      len(string_split(rtrim(coalesce(inside, text), chr(10)), chr(10))) - 1 AS "moreLines"
    FROM (SELECT *, ${unwrappedSql('text')} AS inside FROM ${messages})`;
  const excerptOf = ({ text, length, marked }: z.infer<typeof excerptSchema>): Excerpt => ({
    text,
    marks: marked === null || text.includes(OPEN) || text.includes(CLOSE) ? [] : marksOf(marked),
    clippedFrom: length > characters ? length : null,
  });
  const rows = await readRows(store, positions, selectFrom, clippedSchema);
  return rows.map(([row, { raw, whole, unwrapped, moreLines }]) => ({
    ...row,
    ...excerptOf(whole),
    raw,
    unwrapped: unwrapped && excerptOf(unwrapped),
    moreLines,
  }));
}

export const withoutRaw = ({ raw, ...row }: RowWithRaw): LogRow => row;

function marksOf(marked: string): Mark[] {
  const matches = marked.matchAll(new RegExp(`${OPEN}([^${CLOSE}]*)${CLOSE}`, 'g'));
  return [...matches]
    .map(({ index, 1: match = '' }, earlier): Mark => {
      const start = index - 2 * earlier;
      return [start, start + match.length];
    })
    .filter(([start, end]) => end > start);
}
