import type { TextParams } from '@contract/language';
import type { LineIndex } from './lineIndex';
import type { ProblemCode } from './problems';
import type { Call, FaultLabel, LogRow, Point, Series, Signal, SpanRow } from './model';

/**
 * Takes the rows of one file. `line` is where a row stands there, for reports. The store checks
 * each row: one with an impossible time or an empty id is counted as rejected.
 */
export interface RowSink {
  log(row: LogRow, line?: number): void;
  span(row: SpanRow, line?: number): void;
  /** Quickest when the points of a series share one `series` object. */
  point(series: Series, point: Point, line?: number): void;
  call(call: Call): void;
  fault(label: FaultLabel): void;

  /** Counts `count` rows as read and rejected, and reports why. */
  reject(signal: Signal, problem: Problem, count?: number): void;
  /** Reports something that changes no count of rows. */
  report(problem: Problem): void;
  /** The file is fault-free data to compare with, which does not widen the default range. */
  markAsReference(): void;
  markAsSimulated(): void;

  /** For large text that DuckDB reads itself, without an object for each row. */
  bulk(query: BulkQuery): BulkWriter;
  /** A short stand-in for the JSON of a resource, which any number of bulk spans may give. */
  shareResource(json: string): string;
  /** Waits until the store has caught up. Reading a chunk of the file does so too. */
  drain(): Promise<void>;
}

export interface Problem {
  code: ProblemCode;
  line?: number | null;
  params?: TextParams;
}

/** How strict records, each ending in LF, become staged rows. */
export interface BulkQuery {
  signal: Signal;
  /** Null when each record is one line, which then holds no CR and no U+0001. */
  csv: { delimiter: string; width: number } | null;
  /**
   * A SELECT from `cells (place, c0, c1, …)` that gives columns of the signal's table in
   * ingest/staging.ts, `place`, `problem` and `rejected` among them.
   */
  select: string;
  /** How many rows each record must give. Null when that varies. */
  rowsPerRecord: number | null;
  /** For logs: `select` also gives the JSON columns `fields` and `attributes`, as in a `LogRow`. */
  hasAttributes?: boolean;
  /** For such logs: a record gives at most one row, and a row with `fields` has nothing else. */
  hasBareFields?: boolean;
  /** For points: the series that their `metric` and `owner` stand for. */
  seriesOf?: (metric: string, owner: string) => Series;
}

export interface BulkWriter {
  /** Add each record's line here before writing the record. */
  lines: LineIndex;
  /** Takes the records that were added since the last call. The text may be reused afterwards. */
  write(text: Buffer): Promise<void>;
  /** The file ends within the last value of the last record, which may thus be cut short. */
  markAsUnfinished(): void;
}
