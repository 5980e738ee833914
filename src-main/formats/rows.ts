// Rows in the store's own shape, as JSON lines. docs/reference/lab-protocol.md describes them.
import { open } from 'node:fs/promises';
import type { Failure, FailureData } from '@contract/failure';
import { distinctGaps, gapSchema, toGap, type Gap } from '@contract/telemetry/gaps';
import type { Micros } from '@contract/time';
import { z } from 'zod';
import type { Batches } from '../jobs/streams';
import type { LogRow, Series, SpanRow } from '../store/model';

/** The rows of a live system, which knows its times in full. */
export interface TimedLog extends LogRow {
  time: Micros;
}
export interface TimedSpan extends SpanRow {
  start: Micros;
}
export interface Sample {
  series: Series;
  time: Micros;
  /** Null for a gap. */
  value: number | null;
}

export interface Rows {
  logs: TimedLog;
  spans: TimedSpan;
  points: Sample;
}

const SIGNAL_NAMES = { logs: 'logs', spans: 'traces', points: 'metrics' } as const;

export const ROWS_TYPE = 'application/x-ndjson';

export const VERSION = 1;
export const HEADER =
  /^\{"format":"arena-rows","version":(\d{1,9}),"signal":"(logs|spans|points)"(,"simulated":true)?\}\r?\n/;
const LF = 0x0a;
const MAX_MARK_BYTES = 128;

export const GAP_START = '{"gap":';
const MAX_GAPS = 20;
/** Holds the end mark and every gap. */
const END_BYTES = 2 ** 20;

export const endMark = (lines: number): string => JSON.stringify({ end: lines });

function listedGaps(signal: keyof Rows, reasons: FailureData[]): Gap[] {
  const gaps = distinctGaps(reasons.map((reason) => toGap(SIGNAL_NAMES[signal], reason)));
  if (gaps.length <= MAX_GAPS) return gaps;
  const rest = { code: 'more-gaps', params: { count: gaps.length - MAX_GAPS } } as const;
  return [...gaps.slice(0, MAX_GAPS), toGap(SIGNAL_NAMES[signal], rest)];
}

/**
 * A header, a line for each row, one for each gap, and a last line that counts those between.
 * `gaps` may grow until the last batch.
 */
export async function* writeRows<Name extends keyof Rows>(
  signal: Name,
  batches: Batches<Rows[Name]> | Iterable<Rows[Name][]>,
  isSimulated = false,
  gaps: FailureData[] = [],
): AsyncGenerator<string> {
  let count = 0;
  const line = (value: object): string => {
    count++;
    return `${JSON.stringify(value)}\n`;
  };
  const ids = new Map<Series, number>();
  const sampleLines = ({ series, time, value }: Sample): string => {
    const known = ids.get(series);
    if (known !== undefined) return line({ id: known, time, value });
    const id = ids.size;
    ids.set(series, id);
    return line({ id, series, time, value });
  };

  const simulated = isSimulated || undefined;
  yield `${JSON.stringify({ format: 'arena-rows', version: VERSION, signal, simulated })}\n`;
  for await (const batch of batches) {
    yield batch.map((row) => ('series' in row ? sampleLines(row) : line(row))).join('');
  }
  for (const gap of listedGaps(signal, gaps)) yield line({ gap });
  yield `${endMark(count)}\n`;
}

/** Passes rows on as they arrive, and throws `failure` at their end unless they were whole. */
export async function* provenWhole(
  chunks: AsyncIterable<Buffer>,
  failure: Failure,
): AsyncGenerator<Buffer> {
  let [head, tail, lines] = ['', '', 0];
  for await (const chunk of chunks) {
    for (let at = chunk.indexOf(LF); at >= 0; at = chunk.indexOf(LF, at + 1)) lines++;
    if (head.length < MAX_MARK_BYTES) head += chunk.toString('latin1', 0, MAX_MARK_BYTES);
    tail = (tail + chunk.subarray(-MAX_MARK_BYTES).toString('latin1')).slice(-MAX_MARK_BYTES);
    yield chunk;
  }
  if (!HEADER.test(head) || !tail.endsWith(`\n${endMark(lines - 2)}\n`)) throw failure;
}

export const gapLineSchema = z.object({ gap: gapSchema });

export interface RowsEnd {
  /** How many there are. */
  rows: number;
  gaps: Gap[];
}

/** What the end of a whole file of rows says, without reading the rest. */
export async function readRowsEnd(path: string): Promise<RowsEnd> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const end = Buffer.alloc(Math.min(size, END_BYTES));
    await file.read(end, 0, end.length, size - end.length);
    const [, ...lines] = end.toString().trimEnd().split('\n');
    const gaps = lines
      .filter((line) => line.startsWith(GAP_START))
      .map((line) => gapLineSchema.parse(JSON.parse(line)).gap);
    const mark = z.object({ end: z.int() }).parse(JSON.parse(lines.at(-1) ?? ''));
    return { rows: mark.end - gaps.length, gaps };
  } finally {
    await file.close();
  }
}
