// A data set on the grid: where its faults are, where it has data, and which steps are scored.
import { deflateSync, inflateSync } from 'node:zlib';
import { DATASET_TYPES, type DatasetType } from '@contract/evaluation/algorithms';
import type { IndicatorScores, ScoreMode } from '@contract/evaluation/scores';
import type { Fault } from '@contract/faults/faults';
import { sum } from '@contract/sum';
import type { TimeRange } from '@contract/time';
import { runsOf, scoreMarks, type Marks, type Stretch } from './anomaly';
import { Grid, STEP } from './grid';

/** For each signal, the steps in which it has a row, from `packMarks`. */
export type Presence = Partial<Record<DatasetType, string>>;

export const packMarks = (marks: Marks): string =>
  deflateSync(Uint8Array.from(marks)).toString('base64');
const unpackMarks = (packed: string): Marks => [...inflateSync(Buffer.from(packed, 'base64'))];

export const MINUTE_STEPS = 60 / STEP;
/** A silence is a gap in the data if it is longer than both of these. */
const GAP = { steps: 2 * MINUTE_STEPS, periods: 3 };
const MAX_PERIOD = 60 * MINUTE_STEPS;

export interface SignalSteps {
  signal: DatasetType;
  /** The steps that have a row. */
  rows: Marks;
  /** Those, and the ordinary silences between them. */
  covered: Marks;
}

export const both = (a: Marks, b: Marks): Marks => a.map((mark, step) => mark * (b[step] ?? 0));
export const not = (marks: Marks): Marks => marks.map((mark) => 1 - mark);

/** The usual distance between a signal's rows, such as a metric's scrape interval. */
function periodOf(rows: Marks): number {
  const steps = rows.flatMap((mark, step) => (mark ? step : []));
  const distances = steps.slice(1).map((step, index) => step - (steps[index] ?? 0));
  // The distance between two stray rows is no period.
  if (distances.length < GAP.periods) return 1;
  const median = distances.sort((a, b) => a - b)[(distances.length - 1) >> 1] ?? 1;
  return Math.min(median, MAX_PERIOD);
}

function coveredBy(rows: Marks, faults: Stretch[], grid: Grid): Marks {
  const period = periodOf(rows);
  const longest = Math.max(GAP.steps, GAP.periods * period);
  // A system that falls silent for just the time of a fault shows a symptom.
  const isOutage = ({ start, end }: Stretch): boolean =>
    start > 0 &&
    end < grid.length &&
    faults.some((fault) => start >= fault.start - period && end <= fault.end + MINUTE_STEPS);
  const gaps = runsOf(not(rows))
    .filter((silence) => silence.end - silence.start > longest && !isOutage(silence))
    // A sample holds until the next one is due.
    .map(({ start, end }) => ({ start: start === 0 ? 0 : start + period - 1, end }));
  return not(grid.marks(gaps));
}

export interface TimelineFacts {
  range: TimeRange;
  faults: readonly Fault[];
  /** Without it, the whole range is scored. */
  presence?: Presence;
}

export class Timeline {
  readonly grid: Grid;
  /** The faults, whether their time is scored or not. */
  readonly faulty: Marks;
  /** Those that have rows, the one that covers most first. */
  readonly signals: SignalSteps[];
  /**
   * The steps that every signal covers. It is the same for all algorithms, whatever they say they
   * read: a package can read any file, and scores on different times cannot be compared.
   */
  readonly scored: Marks;
  /** The signals that narrow it. */
  readonly lacking: DatasetType[] = [];

  constructor({ range, faults, presence = {} }: TimelineFacts) {
    const grid = (this.grid = new Grid(range));
    const stretches = faults.map((fault) => grid.stepsOf(fault));
    this.faulty = grid.marks(stretches);
    this.signals = DATASET_TYPES.flatMap((signal) => {
      const packed = presence[signal];
      const rows = packed === undefined ? [] : unpackMarks(packed);
      return rows.includes(1) ? { signal, rows, covered: coveredBy(rows, stretches, grid) } : [];
    }).sort((a, b) => sum(b.covered) - sum(a.covered));

    let scored = not(grid.marks([]));
    for (const [index, { signal, covered }] of this.signals.entries()) {
      const narrowed = both(scored, covered);
      if (index > 0 && !this.leavesEnough(scored, narrowed)) continue;
      if (covered.includes(0)) this.lacking.push(signal);
      scored = narrowed;
    }
    this.scored = scored;
  }

  /** The scores of alarms. Time that is left out ends a run, so faults on its two sides stay two. */
  score(alarms: Marks): Record<ScoreMode, IndicatorScores> {
    const [truth, predicted] = [both(this.faulty, this.scored), both(alarms, this.scored)];
    const kept = (marks: Marks): Marks => marks.filter((_, step) => this.scored[step]);
    // The server's point precision counts agreeing 0s, so it must not see those steps at all.
    const { point_based_f1 = {} } = scoreMarks(kept(truth), kept(predicted), 'reference');
    return {
      textbook: scoreMarks(truth, predicted, 'textbook'),
      reference: { ...scoreMarks(truth, predicted, 'reference'), point_based_f1 },
    };
  }

  /** A few stray rows of one signal must not take away all the faulty time, or all the healthy. */
  private leavesEnough(before: Marks, after: Marks): boolean {
    return [this.faulty, not(this.faulty)].every(
      (kind) => sum(both(after, kind)) >= Math.min(MINUTE_STEPS, sum(both(before, kind))),
    );
  }
}
