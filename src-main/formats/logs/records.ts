import { LIMITS } from '../../store/limits';
import type { LogRow } from '../../store/model';
import type { RowSink } from '../../store/rowSink';
import type { AddIds } from './idsInText';

/** java.util.logging writes its class and method after the time, and the rest on a second line. */
const JAVA_SOURCE = /^[\w.$]+(?: [\w$<>]+)?$/;
const JAVA_LEVEL = /^(SEVERE|WARNING|INFO|CONFIG|FINE|FINER|FINEST): /;
/** Written past the logger, so it is no part of the record before it. */
const NEW_RECORD =
  /^(?:panic: |fatal error: |Exception in thread |\[?(?:DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)[\]: ])/;

/** A record takes no more lines once this many of other containers have begun after it. */
const MAX_WAITING = 1000;

interface LogRecord {
  row: LogRow;
  number: number;
  lastNumber: number;
  isOpen: boolean;
}

/**
 * Joins the lines of a stack trace to the record that they follow. A `source` is the container that
 * a line's prefix names, or '' without one. Rows come out in the order of their first lines.
 */
export class Records {
  private readonly into: RowSink;
  private readonly addIds: AddIds;
  private readonly waiting: LogRecord[] = [];
  /** The last record of each source whose lines are joined. */
  private readonly last = new Map<string, LogRecord>();

  constructor(into: RowSink, addIds: AddIds) {
    this.into = into;
    this.addIds = addIds;
  }

  start(row: LogRow, number: number, source: string): void {
    const record = { row, number, lastNumber: number, isOpen: row.body !== undefined };
    this.add(record, source);
    this.last.set(source, record);
  }

  /** Takes a line that the next ones do not belong to. */
  single(row: LogRow, number: number, source: string): void {
    this.add({ row, number, lastNumber: number, isOpen: false }, source);
    this.last.delete(source);
  }

  /** Takes a line that has no time of its own. */
  continue(row: LogRow, line: string, number: number, source: string): void {
    const last = this.last.get(source);
    if (!last) {
      this.single(row, number, source);
      return;
    }
    const { body = '' } = last.row;
    // The blank lines inside a record are kept. Behind a prefix they come as lines.
    const lineEnds = source ? 1 : number - last.lastNumber;
    const isSecond = last.lastNumber === last.number && lineEnds === 1 && JAVA_SOURCE.test(body);
    const level = isSecond ? JAVA_LEVEL.exec(line)?.[1] : undefined;
    const fits = last.isOpen && body.length + lineEnds + line.length <= LIMITS.recordLength;
    if (fits && (level !== undefined || !NEW_RECORD.test(line))) {
      last.row.body = body + '\n'.repeat(lineEnds) + line;
      last.row.level ??= level;
      last.lastNumber = number;
    } else {
      this.start(row, number, source);
    }
  }

  finish(): void {
    while (this.waiting.length > 0) this.emitFirst();
  }

  private add(record: LogRecord, source: string): void {
    const { waiting } = this;
    const last = this.last.get(source);
    if (last) last.isOpen = false;
    waiting.push(record);
    while (waiting[0]?.isOpen === false || waiting.length > MAX_WAITING) this.emitFirst();
  }

  private emitFirst(): void {
    const record = this.waiting.shift() as LogRecord;
    record.isOpen = false;
    this.into.log(this.addIds(record.row), record.number);
  }
}
