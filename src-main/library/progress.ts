import type { Progress } from '@contract/app/progress';
import type { WorkContext } from '../jobs/work';
import type { Recognised } from '../formats/recognise';
import type { Signal } from '../store/model';

/** Reading the text is about this share of the work, and sorting it into the store the rest. */
const READING_SHARE = 0.7;
const STEPS = 200;

/** Tells how far an import has come, as a share of the bytes that it has to read. */
export class ImportProgress {
  readonly total: number;
  private done = 0;
  private reported = -Infinity;
  private preview: Pick<Progress, 'firstLogs' | 'archive'> = {};

  constructor(
    private readonly files: Recognised[],
    private readonly onProgress: WorkContext['onProgress'],
  ) {
    this.total = files.reduce((sum, { file }) => sum + file.bytes, 0);
  }

  /** Sends these along with every report from now on. */
  show(preview: Pick<Progress, 'firstLogs' | 'archive'>): void {
    this.preview = { ...this.preview, ...preview };
    this.report(this.done);
  }

  readonly addRead = (bytes: number): void => {
    this.advance(bytes * READING_SHARE);
  };

  /** `share` is the part of the signal's rows that has just gone into the store. */
  readonly addBuilt = (signal: Signal, share: number): void => {
    const bytes = this.files
      .filter((one) => one.signal === signal)
      .reduce((sum, { file }) => sum + file.bytes, 0);
    this.advance(share * bytes * (1 - READING_SHARE));
  };

  finish(): void {
    this.report(this.total);
  }

  private advance(bytes: number): void {
    this.done = Math.min(this.done + bytes, this.total);
    if (this.done - this.reported < this.total / STEPS) return;
    this.reported = this.done;
    this.report(this.done);
  }

  private report(done: number): void {
    this.onProgress?.({ done: Math.floor(done), total: this.total, ...this.preview });
  }
}
