import { Failure } from '@contract/failure';
import { isUtf8 } from 'node:buffer';
import { LIMITS, MIB } from '../limits';
import type { CsvLayout } from './csvLayout';

const QUOTE = 0x22;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const ZERO = 0x30;

export type FramingProblem = 'cell-count' | 'broken-quotes';

export interface FramerEvents {
  onRejected(line: number, problem: FramingProblem): void;
  /** The record was kept, with U+FFFD for the bytes that are not UTF-8. */
  onBadBytes(line: number): void;
}

/** What `scan` found. One object serves every record, as there are millions. */
class Scan {
  /** Where the record's line end is, or the end of the input. */
  end = 0;
  cells = 0;
  innerLines = 0;
  /** Has quotes or line ends in an unquoted cell. */
  isLoose = false;
  isBroken = false;
}

/**
 * Cuts UTF-8 CSV into records, and passes on the whole ones as strict CSV, each led by its file
 * and line number. DuckDB parses the cells, but cannot say on which line a row was once a cell has spanned
 * lines, and loses the rows that follow a stray quote. Parsers that can are ten times slower.
 */
export class CsvFramer {
  private readonly delimiter: number;
  private readonly lineEnd: number;
  private readonly lead: Buffer;
  private readonly isSpecial = new Uint8Array(256);
  private readonly found = new Scan();
  /** The input, then the output: a record is copied far quicker within one buffer than between two. */
  private space = Buffer.alloc(0);
  private rest: Buffer = Buffer.alloc(0);
  private line = 1;
  private written = 0;

  constructor(
    private readonly file: string,
    private readonly layout: CsvLayout,
    fileNumber: number,
    private readonly events: FramerEvents,
  ) {
    this.lead = Buffer.from(`${fileNumber}${layout.delimiter}`);
    this.delimiter = layout.delimiter.charCodeAt(0);
    this.lineEnd = layout.lineEnd.charCodeAt(0);
    for (const byte of [this.delimiter, QUOTE, LF, CR]) this.isSpecial[byte] = 1;
  }

  /** Gives the records that `chunk` completes, valid until the next call. Null ends the file. */
  push(chunk: Buffer | null): Buffer {
    const input = this.takeIn(chunk ?? Buffer.alloc(0));
    const isClean = isUtf8(
      input.subarray(0, chunk ? input.lastIndexOf(this.lineEnd) + 1 : undefined),
    );
    const found = this.found;
    let start = 0;
    while (start < input.length) {
      if (this.line <= this.layout.headerLine) {
        const end = input.indexOf(this.lineEnd, start);
        if (end < 0) break;
        start = end + 1;
        this.line++;
        continue;
      }
      this.scan(input, start);
      const isTooLong = found.end - start > LIMITS.lineBytes;
      if (isTooLong && found.innerLines === 0) {
        const limit = LIMITS.lineBytes / MIB;
        throw new Failure('archive-line-too-long', { file: this.file, line: this.line, limit });
      }
      if (chunk && found.end === input.length && !isTooLong) break;
      const problem =
        found.isBroken || isTooLong ? 'broken-quotes' : this.pass(input, start, isClean);
      if (problem) this.events.onRejected(this.line, problem);
      if (problem && found.innerLines > 0) {
        // A stray quote may have swallowed good rows, so only its own line is given up.
        start = input.indexOf(this.lineEnd, start) + 1;
        this.line++;
      } else {
        start = found.end + 1;
        this.line += found.innerLines + 1;
      }
    }
    this.rest = input.subarray(start);
    return this.space.subarray(input.length, this.written);
  }

  private takeIn(chunk: Buffer): Buffer {
    this.written = 0;
    this.reserve(this.rest.length + chunk.length);
    this.written += this.rest.copy(this.space);
    this.written += chunk.copy(this.space, this.written);
    return this.space.subarray(0, this.written);
  }

  private reserve(bytes: number): void {
    const needed = this.written + bytes;
    if (needed <= this.space.length) return;
    this.space = Buffer.concat([this.space.subarray(0, this.written)], 2 * needed);
  }

  private scan(input: Buffer, start: number): void {
    const { delimiter, lineEnd, isSpecial, found } = this;
    const length = input.length;
    let cells = 1;
    let innerLines = 0;
    let isLoose = false;
    let isBroken = false;
    let cellStart = start;
    let at = start;
    for (; at < length; at++) {
      at = skipPlain(input, at, isSpecial);
      if (at === length) break;
      const byte = input[at];
      if (byte === delimiter) {
        cells++;
        cellStart = at + 1;
      } else if (byte === lineEnd) {
        break;
      } else if (byte !== QUOTE) {
        if (input[at + 1] !== lineEnd) isLoose = true;
      } else if (isBroken || (at !== cellStart && !isPadding(input, cellStart, at))) {
        isLoose = true;
      } else {
        if (at !== cellStart) isLoose = true;
        for (at++; at < length; at++) {
          const inner = input[at];
          if (inner === lineEnd) innerLines++;
          else if (inner === QUOTE) {
            if (input[at + 1] !== QUOTE) break;
            at++;
          }
        }
        if (at >= length) isBroken = true;
        for (; input[at + 1] === SPACE; at++) isLoose = true;
        const next = input[at + 1] ?? lineEnd;
        if (next !== delimiter && next !== lineEnd && next !== CR) isBroken = true;
      }
    }
    found.end = Math.min(at, length);
    found.cells = cells;
    found.innerLines = innerLines;
    found.isLoose = isLoose;
    found.isBroken = isBroken;
  }

  private pass(input: Buffer, start: number, isClean: boolean): FramingProblem | null {
    const width = this.layout.header.length;
    let end = this.found.end;
    while (end > start && input[end - 1] === CR) end--;
    if (this.isBlank(input, start, end)) return null;
    const hasBadBytes = !isClean && !isUtf8(input.subarray(start, end));
    if (this.found.cells === width && !this.found.isLoose && !hasBadBytes) {
      const at = this.addRecord(end - start);
      this.space.copyWithin(at, start, end);
      return null;
    }
    const cells = splitCells(input.toString('utf8', start, end), this.layout.delimiter);
    if (!cells) return 'broken-quotes';
    if (cells.length < width || cells.slice(width).some((cell) => cell.trim())) return 'cell-count';
    if (hasBadBytes) this.events.onBadBytes(this.line);
    const quoted = cells.slice(0, width).map((cell) => `"${cell.replaceAll('"', '""')}"`);
    const strict = Buffer.from(quoted.join(this.layout.delimiter));
    const at = this.addRecord(strict.length);
    strict.copy(this.space, at);
    return null;
  }

  private isBlank(input: Buffer, start: number, end: number): boolean {
    for (let at = start; at < end; at++) {
      const byte = input[at] as number;
      if (byte > SPACE && this.isSpecial[byte] === 0) return false;
    }
    return true;
  }

  /** Writes all that goes around a record of this length, and tells where the record belongs. */
  private addRecord(bytes: number): number {
    const { lead, line } = this;
    let digits = 1;
    for (let bound = 10; bound <= line; bound *= 10) digits++;
    this.reserve(lead.length + digits + bytes + 2);
    const { space } = this;
    let next = this.written;
    for (let at = 0; at < lead.length; at++) space[next++] = lead[at] as number;
    for (let left = line, at = next + digits - 1; at >= next; at--) {
      const digit = left % 10;
      space[at] = ZERO + digit;
      left = (left - digit) / 10;
    }
    next += digits;
    space[next++] = this.delimiter;
    space[next + bytes] = LF;
    this.written = next + bytes + 1;
    return next;
  }
}

/** Nearly all of an import's bytes pass through this loop, which is why it stands alone. */
function skipPlain(input: Buffer, start: number, isSpecial: Uint8Array): number {
  const length = input.length;
  let at = start;
  while (at < length && isSpecial[input[at] as number] === 0) at++;
  return at;
}

function isPadding(input: Buffer, start: number, end: number): boolean {
  let at = end;
  while (at > start && input[at - 1] === SPACE) at--;
  return at === start;
}

/** Splits a record by the same rules as `scan`. Null when its quotes make no sense. */
function splitCells(record: string, delimiter: string): string[] | null {
  const cells: string[] = [];
  for (let at = 0; at <= record.length; at++) {
    const start = at;
    while (record[at] === ' ') at++;
    if (record[at] === '"') {
      let close = record.indexOf('"', at + 1);
      while (close >= 0 && record[close + 1] === '"') close = record.indexOf('"', close + 2);
      if (close < 0) return null;
      cells.push(record.slice(at + 1, close).replaceAll('""', '"'));
      for (at = close + 1; record[at] === ' ';) at++;
      if (at < record.length && record[at] !== delimiter) return null;
    } else {
      at = record.indexOf(delimiter, start);
      if (at < 0) at = record.length;
      cells.push(record.slice(start, at));
    }
  }
  return cells;
}
