import { Failure } from '@contract/failure';
import { isUtf8 } from 'node:buffer';
import { LIMITS, MIB } from '../../store/limits';
import { ByteSearch, CR, LF, QUOTE } from './byteSearch';
import type { CsvLayout } from './layout';
import { LineIndex } from '../../store/lineIndex';

const SPACE = 0x20;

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
 * Cuts UTF-8 CSV into records, passes on the whole ones as strict CSV, and notes their lines.
 * DuckDB parses the cells, but cannot say on which line a row was once a cell has spanned lines,
 * and loses the rows that follow a stray quote. Parsers that can are ten times slower.
 */
export class CsvFramer {
  /** The file's last record has no line end, and ends in an unquoted value. */
  isUnfinished = false;
  private readonly delimiter: number;
  private readonly lineEnd: number;
  private readonly found = new Scan();
  /** The input, then the output: a record is copied far quicker within one buffer than between two. */
  private space = Buffer.alloc(0);
  private rest: Buffer = Buffer.alloc(0);
  private line = 1;
  private written = 0;
  /** A run of records that need no change, which is copied in one go. */
  private runStart = 0;
  private runEnd = 0;

  constructor(
    private readonly file: string,
    private readonly layout: CsvLayout,
    private readonly events: FramerEvents,
    readonly lines = new LineIndex(),
  ) {
    this.delimiter = layout.delimiter.charCodeAt(0);
    this.lineEnd = layout.lineEnd.charCodeAt(0);
  }

  /** Gives the records that `chunk` completes, valid until the next call. Null ends the file. */
  push(chunk: Buffer | null): Buffer {
    const input = this.takeIn(chunk ?? Buffer.alloc(0));
    const isClean = isUtf8(
      input.subarray(0, chunk ? input.lastIndexOf(this.lineEnd) + 1 : undefined),
    );
    const found = this.found;
    const search = new ByteSearch(input, this.delimiter);
    let start = 0;
    while (start < input.length) {
      if (this.line <= this.layout.headerLine) {
        const end = input.indexOf(this.lineEnd, start);
        if (end < 0) break;
        start = end + 1;
        this.line++;
        continue;
      }
      this.scan(input, search, start);
      const isTooLong = found.end - start > LIMITS.lineBytes;
      if (isTooLong && found.innerLines === 0) {
        const limit = LIMITS.lineBytes / MIB;
        throw new Failure('archive-line-too-long', { file: this.file, line: this.line, limit });
      }
      if (chunk && found.end === input.length && !isTooLong) break;
      const problem =
        found.isBroken || isTooLong ? 'broken-quotes' : this.pass(input, start, isClean);
      if (found.end === input.length && !problem) {
        const last = input[found.end - 1] as number;
        this.isUnfinished = last > SPACE && last !== QUOTE && last !== this.delimiter;
      }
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
    if (this.written === input.length) return input.subarray(this.runStart, this.runEnd);
    this.copyRun();
    return this.space.subarray(input.length, this.written);
  }

  private takeIn(chunk: Buffer): Buffer {
    this.written = this.runStart = this.runEnd = 0;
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

  private scan(input: Buffer, search: ByteSearch, start: number): void {
    const { delimiter, lineEnd, found } = this;
    const length = input.length;
    let innerLines = 0;
    let isLoose = false;
    let isBroken = false;
    search.delimiters = 0;
    let at = search.next(start);
    for (; at < length && input[at] !== lineEnd; at = search.next(at + 1)) {
      if (input[at] !== QUOTE) {
        if (input[at + 1] !== lineEnd) isLoose = true;
        continue;
      }
      let cellStart = at;
      while (cellStart > start && input[cellStart - 1] === SPACE) cellStart--;
      const opensCell = !isBroken && (cellStart === start || input[cellStart - 1] === delimiter);
      if (!opensCell || cellStart !== at) isLoose = true;
      if (!opensCell) continue;

      const outside = search.delimiters;
      for (at = search.next(at + 1); at < length; at = search.next(at + 1)) {
        if (input[at] === lineEnd) innerLines++;
        else if (input[at] === QUOTE) {
          if (input[at + 1] !== QUOTE) break;
          at++;
        }
      }
      search.delimiters = outside;
      if (at >= length) isBroken = true;
      for (; input[at + 1] === SPACE; at++) isLoose = true;
      const next = input[at + 1] ?? lineEnd;
      if (next !== delimiter && next !== lineEnd && next !== CR) isBroken = true;
    }
    found.end = Math.min(at, length);
    found.cells = search.delimiters + 1;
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
      this.passUnchanged(input, start, end);
      this.lines.add(this.line);
      return null;
    }
    const cells = splitCells(input.toString('utf8', start, end), this.layout.delimiter);
    if (!cells) return 'broken-quotes';
    if (cells.length < width || cells.slice(width).some((cell) => cell.trim())) return 'cell-count';
    if (hasBadBytes) this.events.onBadBytes(this.line);
    const quoted = cells.slice(0, width).map((cell) => `"${cell.replaceAll('"', '""')}"`);
    const strict = Buffer.from(`${quoted.join(this.layout.delimiter)}\n`);
    this.copyRun();
    this.reserve(strict.length);
    this.written += strict.copy(this.space, this.written);
    this.lines.add(this.line);
    return null;
  }

  private isBlank(input: Buffer, start: number, end: number): boolean {
    for (let at = start; at < end; at++) {
      const byte = input[at] as number;
      if (byte > SPACE && byte !== this.delimiter && byte !== QUOTE) return false;
    }
    return true;
  }

  private passUnchanged(input: Buffer, start: number, end: number): void {
    if (start !== this.runEnd) {
      this.copyRun();
      this.runStart = start;
    }
    const hasLf = input[end] === LF;
    this.runEnd = hasLf ? end + 1 : end;
    if (!hasLf) {
      this.copyRun();
      this.space[this.written++] = LF;
    }
  }

  /** Leaves room for one more byte. */
  private copyRun(): void {
    const bytes = this.runEnd - this.runStart;
    this.reserve(bytes + 1);
    this.space.copyWithin(this.written, this.runStart, this.runEnd);
    this.written += bytes;
    this.runStart = this.runEnd;
  }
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
