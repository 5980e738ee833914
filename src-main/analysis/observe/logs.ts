import { WILDCARD } from '@contract/telemetry/logs';
import { MINUTE } from '@contract/time';
import { z } from 'zod';
import { patternSql } from '../../store/patterns';
import { keyOf } from '../phases';
import { bestBy } from '../statistics';
import { withinSql, type Sample, type BlindScope, type SignalTable } from './coverage';
import { manyRows } from './manyRows';

export const LOG_TABLE: SignalTable = {
  table: 'logs',
  column: 'time_ms',
  unitsPerMilli: 1,
  weight: '1',
  lookBack: 5 * MINUTE,
  enough: { rows: 0, cells: 36 },
  cellsToBorrow: 120,
};

const COLUMNS = {
  shared: z.object({ service: z.string(), level: z.string().nullable(), pattern: z.string() }),
  own: z.object({
    time: z.number(),
    messageId: z.number(),
    traceId: z.string().nullable(),
    spanId: z.string().nullable(),
  }),
  order: 'position',
};

export interface LogLine extends z.infer<typeof COLUMNS.shared>, z.infer<typeof COLUMNS.own> {
  /** The same for the lines of one service and pattern, if all or none are errors. */
  patternKey: string;
}

export const isErrorLine = ({ level }: Pick<LogLine, 'level'>): boolean =>
  level === 'error' || level === 'fatal';

/** The longest stretch of a pattern that its lines hold letter for letter. */
export function searchTextOf(pattern: string, example: string): string {
  const pieces = pattern.split(WILDCARD).map((piece) => piece.trim());
  // A pattern has single spaces where its lines may have several.
  const literal = pieces.flatMap((piece) => (example.includes(piece) ? piece : piece.split(' ')));
  return bestBy(literal, ({ length }) => length) ?? '';
}

export function loadLines(scope: BlindScope, rows: string): Promise<LogLine[]> {
  return manyRows(
    scope,
    `WITH lines AS MATERIALIZED (${rows}),
     patterns AS MATERIALIZED (
       SELECT message_id, ${patternSql('text')} AS pattern
       FROM (FROM messages WHERE message_id IN (SELECT message_id FROM lines))
     )
     SELECT time_ms AS time, service, level, message_id AS messageId, pattern,
       trace_id AS traceId, span_id AS spanId, position
     FROM lines JOIN patterns USING (message_id)`,
    COLUMNS,
    ({ service, level, pattern }, { time, messageId, traceId, spanId }) => {
      // An access log's failures differ from its other lines only in a number.
      const patternKey = keyOf(service, pattern, String(isErrorLine({ level })));
      return (index) => ({
        service,
        level,
        pattern,
        patternKey,
        time: time[index] ?? 0,
        messageId: messageId[index] ?? 0,
        traceId: traceId[index] ?? null,
        spanId: spanId[index] ?? null,
      });
    },
  );
}

export async function loadLogs(
  scope: BlindScope,
  { coverage, stride }: Sample,
): Promise<LogLine[]> {
  if (coverage.cells.length === 0) return [];
  const within = withinSql('time_ms', coverage.ranges);
  return loadLines(scope, `FROM logs WHERE ${within} AND hash(position) % ${stride} = 0`);
}

const MAX_EXAMPLE_LENGTH = 2000;

/** The start of each message, by its id. */
export async function loadExamples(
  { store, signal }: BlindScope,
  lines: LogLine[],
): Promise<Map<number, string>> {
  if (lines.length === 0) return new Map();
  const rows = await store.all(
    `SELECT message_id AS id, left(text, ${MAX_EXAMPLE_LENGTH}) AS text
     FROM messages WHERE message_id IN (SELECT unnest($ids))`,
    { ids: lines.map(({ messageId }) => messageId) },
    z.object({ id: z.number(), text: z.string() }),
    { signal },
  );
  return new Map(rows.map(({ id, text }) => [id, text]));
}
