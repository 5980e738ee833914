/** Records from `record` on, each `step` lines after the one before. */
interface Run {
  record: number;
  line: number;
  step: number;
}

/** Tells on which line of a file a record starts. Records are numbered from 0. */
export class LineIndex {
  recordCount = 0;
  private readonly runs: Run[] = [];

  /** Adds `count` records, one on each line from `line` on. */
  add(line: number, count = 1): void {
    const last = this.runs.at(-1);
    const length = this.recordCount - (last?.record ?? 0);
    if (last && length === 1 && count === 1) last.step = line - last.line;
    else if (last?.line !== line - length * (last?.step ?? 0) || (count > 1 && last.step !== 1)) {
      this.runs.push({ record: this.recordCount, line, step: 1 });
    }
    this.recordCount += count;
  }

  lineOf(record: number): number {
    const run = this.runs.findLast((one) => one.record <= record);
    return run ? run.line + (record - run.record) * run.step : 0;
  }
}
