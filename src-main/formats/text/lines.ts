import { Failure } from '@contract/failure';
import { isUtf8 } from 'node:buffer';
import { LIMITS, MIB } from '../../store/limits';
import type { BulkQuery, RowSink } from '../../store/rowSink';
import type { SourceFile } from '../files';
import { toUtf8 } from './decode';

const LF = 0x0a;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

function countLines(text: Buffer): number {
  let count = 0;
  for (let at = text.indexOf(LF); at >= 0; at = text.indexOf(LF, at + 1)) count++;
  return count;
}

/** Whole lines of valid UTF-8, each ended by LF alone. `first` counts from 1. */
export interface LineRun {
  text: Buffer;
  first: number;
  count: number;
}

/** Each run overwrites the one before: fresh memory for each keeps the garbage collector busy. */
export async function* lineRuns(file: SourceFile, into: RowSink): AsyncGenerator<LineRun> {
  let first = 1;
  const finish = (bytes: Buffer): LineRun => {
    let text = bytes;
    if (!isUtf8(text)) {
      const before = text.toString().split('\uFFFD', 1)[0] ?? '';
      into.report({ code: 'bad-bytes', line: first + countLines(Buffer.from(before)) });
      text = Buffer.from(text.toString());
    }
    if (text.includes('\r')) {
      text = Buffer.from(text.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1');
    }
    // Files that were joined with `cat` each bring their own.
    if (text.includes(BYTE_ORDER_MARK)) {
      text = Buffer.from(text.toString().replace(/(?<![^\n])\uFEFF/g, ''));
    }
    const run = { text, first, count: countLines(text) };
    first += run.count;
    return run;
  };

  let held = Buffer.alloc(0);
  let heldBytes = 0;
  for await (const chunk of toUtf8(file.read({ overwrite: true }), { file: file.name })) {
    // A last CR may be the first half of CRLF.
    const end = chunk.lastIndexOf(LF) + 1 || chunk.subarray(0, -1).lastIndexOf('\r') + 1;
    if (heldBytes + (end > 0 ? chunk.indexOf(LF) : chunk.length) > LIMITS.lineBytes) {
      const limit = LIMITS.lineBytes / MIB;
      throw new Failure('archive-line-too-long', { file: file.name, line: first, limit });
    }
    const needed = heldBytes === 0 ? chunk.length - end : heldBytes + chunk.length;
    if (needed > held.length) held = Buffer.concat([held], needed + heldBytes);
    if (end > 0 && heldBytes === 0) yield finish(chunk.subarray(0, end));
    else if (end > 0) {
      chunk.copy(held, heldBytes, 0, end);
      yield finish(held.subarray(0, heldBytes + end));
      heldBytes = 0;
    }
    heldBytes += chunk.copy(held, heldBytes, end);
  }
  if (heldBytes > 0) yield finish(Buffer.concat([held.subarray(0, heldBytes), Buffer.of(LF)]));
}

/** Gives each line of a text file, blank ones too, without its line end. */
export async function forEachLine(
  file: SourceFile,
  into: RowSink,
  take: (line: string, number: number) => void,
): Promise<void> {
  for await (const { text, first, count } of lineRuns(file, into)) {
    const lines = text.toString().split('\n', count);
    lines.forEach((line, index) => take(line, first + index));
  }
}

/** Gives the function that has DuckDB read each line of a run as the cell `c0`, NULL if it is empty. */
export function bulkLineWriter(
  into: RowSink,
  query: Omit<BulkQuery, 'csv'>,
): (run: LineRun) => Promise<void> {
  const writer = into.bulk({ ...query, csv: null });
  return ({ text, first, count }) => {
    writer.lines.add(first, count);
    // This control character is the delimiter that keeps DuckDB from splitting a line.
    return writer.write(
      text.includes(1) ? Buffer.from(text.toString().replaceAll('\x01', '\u2401')) : text,
    );
  };
}

export async function bulkLines(
  file: SourceFile,
  into: RowSink,
  query: Omit<BulkQuery, 'csv'>,
): Promise<void> {
  const write = bulkLineWriter(into, query);
  for await (const run of lineRuns(file, into)) await write(run);
}
