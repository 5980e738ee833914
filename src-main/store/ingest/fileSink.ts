import type { Call, FaultLabel, LogRow, Point, Series, Signal, SpanRow } from '../model';
import { originOfPath } from '../origin';
import type { BulkQuery, BulkWriter, Problem, RowSink } from '../rowSink';
import { LineIndex } from '../lineIndex';
import { placeOfRecord, WRITERS_PER_FILE, type StagedFile } from '../places';
import type { Problems } from '../problems';
import { logRecord, pointRecord, rowQuery, spanRecord } from './rowRecords';
import { originOfSeries } from './seriesRows';
import type { Stager } from './stager';
import type { Staging } from './staging';

/** Records become bytes this soon. Held as text, they would keep the garbage collector busy. */
const CHARACTERS_PER_WRITE = 2 ** 15;

interface Pending {
  writer: BulkWriter;
  /** The latest records, and their lines. */
  text: string;
  lines: number[];
  earlier: { bytes: Buffer; lines: number[] }[];
}

function encodeLatest(pending: Pending): void {
  pending.earlier.push({ bytes: Buffer.from(pending.text), lines: pending.lines });
  Object.assign(pending, { text: '', lines: [] });
}

/** Stages the rows of one file. */
export class FileSink implements RowSink {
  private readonly file: StagedFile;
  private readonly pending = new Map<Signal, Pending>();
  private readonly seriesNumbers = new WeakMap<Series, number>();

  constructor(
    private readonly staging: Staging,
    private readonly stager: Stager,
    private readonly fileNumber: number,
    private readonly problems: Problems,
  ) {
    this.file = staging.files[fileNumber] as StagedFile;
  }

  get hasRows(): boolean {
    return this.file.lines.length > 0;
  }

  log(row: LogRow, line?: number): void {
    this.add('logs', logRecord(row), line);
  }

  span(row: SpanRow, line?: number): void {
    this.add('spans', spanRecord(row), line);
  }

  point(series: Series, point: Point, line?: number): void {
    const record = pointRecord(this.numberOf(series), point);
    if (!point.isDerived) this.add('points', record, line);
    else if (typeof record === 'string') this.queue('points', record, line);
  }

  call(call: Call): void {
    this.staging.calls.push(call);
  }

  fault(label: FaultLabel): void {
    this.staging.labels.push({ ...label, file: this.fileNumber });
  }

  reject(signal: Signal, problem: Problem, count = 1): void {
    this.staging.counts[signal].read += count;
    this.staging.counts[signal].unstaged += count;
    this.report(problem);
  }

  report({ code, line = null, params }: Problem): void {
    this.problems.add(this.file.name, line, code, params);
  }

  markAsReference(): void {
    this.file.isReference = true;
  }

  markAsSimulated(): void {
    this.file.isSimulated = true;
  }

  bulk(query: BulkQuery): BulkWriter {
    const { signal = query.signal, mixesSignals } = this.file;
    // The other signal's table may be built already.
    if (signal !== query.signal && !mixesSignals)
      throw new Error(`A file of ${signal} gave ${query.signal} without mixesSignals`);
    const lines = new LineIndex();
    const writer = this.file.lines.push(lines) - 1;
    if (writer >= WRITERS_PER_FILE) throw new Error('A file has too many writers');
    const write = this.stager.writerFor(query);
    const placeOf = (record: number): number => placeOfRecord(this.fileNumber, writer, record);
    let written = 0;
    return {
      lines,
      write(text) {
        const records = { text, place: placeOf(written), count: lines.recordCount - written };
        written = lines.recordCount;
        return write(records);
      },
      markAsUnfinished: () => this.staging.unfinished.push(placeOf(written - 1)),
    };
  }

  shareResource(json: string): string {
    return this.staging.resources.share(json);
  }

  async drain(): Promise<void> {
    for (const pending of this.pending.values()) {
      if (pending.lines.length > 0) encodeLatest(pending);
      for (const { bytes, lines } of pending.earlier.splice(0)) {
        for (const line of lines) pending.writer.lines.add(line);
        await pending.writer.write(bytes);
      }
    }
  }

  private add(signal: Signal, record: string | Problem, line?: number): void {
    if (typeof record === 'string') {
      this.staging.counts[signal].read++;
      this.queue(signal, record, line);
    } else {
      this.reject(signal, { ...record, line });
    }
  }

  private queue(signal: Signal, record: string, line = 0): void {
    let pending = this.pending.get(signal);
    if (!pending) {
      const seriesOf = signal === 'points' ? this.staging.series.seriesOf : undefined;
      pending = {
        writer: this.bulk({ ...rowQuery(signal), seriesOf }),
        text: '',
        lines: [],
        earlier: [],
      };
      this.pending.set(signal, pending);
    }
    pending.text += record;
    pending.lines.push(line);
    if (pending.text.length >= CHARACTERS_PER_WRITE) encodeLatest(pending);
  }

  private numberOf(series: Series): number {
    let number = this.seriesNumbers.get(series);
    if (number === undefined) {
      // The scrapes of two programs may differ in nothing but their files.
      const owned = originOfSeries(series).pod
        ? series
        : { ...series, labels: { ...series.labels, instance: originOfPath(this.file.name).pod } };
      this.seriesNumbers.set(series, (number = this.staging.series.numberOf(owned)));
    }
    return number;
  }
}
