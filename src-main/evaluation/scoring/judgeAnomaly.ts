import type { LeftOut, TrivialAlarms } from '@contract/evaluation/scores';
import { Failure } from '@contract/failure';
import { sum } from '@contract/sum';
import { seconds } from '@contract/time';
import { runsOf, scoreTally, tallier } from './anomaly';
import type { Marks, Stretch, Tally } from './anomaly';
import { numberFaults } from './cases';
import { STEP, type Grid } from './grid';
import { bootstrap, wilson } from './intervals';
import { readBit, readList, readMembers, readNumber, readPositive } from './reading';
import type { Judge } from './run';
import { both, not, Timeline } from './timeline';

/** The share of their steps in which two sets of alarms may differ and still be alike. */
const LIKENESS_SLACK = 0.1;

interface Alarms {
  marks: Marks;
  /** The steps of the detector's own grid, in seconds. */
  start: number;
  step: number;
}

function readAlarms(value: unknown, grid: Grid): Alarms {
  const result = readMembers(value, '{"start": seconds, "step": seconds, "y_pred": [0, 1, …]}');
  const start = readNumber(result.start, 'start');
  const step = readPositive(result.step, 'step');
  const predicted = readList(result.y_pred, 'y_pred', readBit);
  if (predicted.length === 0) throw new Failure('result-empty');
  const stepsOf = (run: Stretch): Stretch =>
    grid.steps(start + run.start * step, start + run.end * step);
  const covered = stepsOf({ start: 0, end: predicted.length });
  if (covered.start === covered.end) {
    throw new Failure('result-outside-range', { start, from: grid.start, to: grid.end });
  }
  return { marks: grid.marks(runsOf(predicted).map(stepsOf)), start, step };
}

/** The marks as a detector with these steps would report them. */
function coarsened(marks: Marks, { start, step }: Alarms, grid: Grid): Marks {
  const onOwnGrid = (at: number, round: (value: number) => number): number =>
    start + round((grid.start + at * STEP - start) / step) * step;
  return grid.marks(
    runsOf(marks).map((run) =>
      grid.steps(onOwnGrid(run.start, Math.floor), onOwnGrid(run.end, Math.ceil)),
    ),
  );
}

/** Such alarms can top the event and range scores of any data set, and detect nothing. */
function findTrivial(alarms: Alarms, timeline: Timeline): TrivialAlarms | undefined {
  const { grid, faulty, scored, signals } = timeline;
  // Apart, so that a little healthy time is enough to tell a good detector from a constant one.
  const kinds = [both(faulty, scored), both(not(faulty), scored)];
  const isLike = (other: Marks): boolean =>
    kinds.every((kind) => {
      const [own, others] = [both(alarms.marks, kind), both(other, kind)];
      const shared = sum(both(own, others));
      return shared >= (1 - LIKENESS_SLACK) * (sum(own) + sum(others) - shared);
    });
  if (!both(alarms.marks, scored).includes(1)) return undefined;
  if (isLike(scored)) return 'always';
  return signals.find(({ rows }) => isLike(rows) || isLike(coarsened(rows, alarms, grid)))?.signal;
}

function leftOutOf({ scored, lacking }: Timeline, faults: number): LeftOut | undefined {
  if (!scored.includes(0)) return undefined;
  return {
    seconds: seconds(sum(not(scored)) * STEP),
    ofSeconds: seconds(scored.length * STEP),
    signals: lacking,
    faults,
  };
}

/** One block for each true run, cut halfway between them. Steps are not independent; blocks are. */
function blocksOf(truth: Marks): Stretch[] {
  const runs = runsOf(truth);
  const starts = runs.map((run, index) => {
    const before = runs[index - 1];
    return before ? Math.floor((before.end + run.start) / 2) : 0;
  });
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? truth.length }));
}

function addTallies(total: Tally, next: Tally): Tally {
  const added = { ...total };
  for (const key of Object.keys(next) as (keyof Tally)[]) added[key] += next[key];
  return added;
}

export const judgeBlindAnomaly: Judge = (run) => {
  const timeline = new Timeline(run);
  const { grid, scored } = timeline;
  const alarms = readAlarms(run.result, grid);
  const [truth, predicted] = [both(timeline.faulty, scored), both(alarms.marks, scored)];
  const scores = timeline.score(predicted);

  const stretches = blocksOf(truth);
  const blocks = stretches.map(tallier(truth, predicted));
  const intervals = bootstrap(blocks, (drawn) => scoreTally(drawn.reduce(addTallies)), run.seed);
  if (blocks.length > 0) {
    const recall = wilson(scores.textbook.event_based_f1?.recall ?? 0, blocks.length);
    intervals.event_based_f1 = { ...intervals.event_based_f1, recall };
  }
  const cases = numberFaults(run.faults).flatMap((one) => {
    const { start, end } = grid.stepsOf(one.fault);
    if (start < end && !scored.slice(start, end).includes(1)) return [];
    const hit = predicted.slice(start, end).includes(1);
    return { ...one, truth: [], answer: [], rank: null, hit };
  });
  const blockCases = stretches.map((block) => {
    const first = cases.find(({ fault }) => {
      const { start, end } = grid.stepsOf(fault);
      return start < block.end && end > block.start;
    });
    return first?.case ?? null;
  });
  const leftOut = leftOutOf(timeline, run.faults.length - cases.length);
  const trivial = findTrivial(alarms, timeline);
  return {
    level: null,
    scores,
    intervals,
    cases,
    ignoredRows: [],
    blockF1: blocks.map((block) => scoreTally(block).point_based_f1?.f1_score ?? 0),
    blockCases,
    ...(leftOut && { leftOut }),
    ...(trivial && { trivial }),
  };
};
