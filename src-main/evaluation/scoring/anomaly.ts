import { Failure } from '@contract/failure';
import { POINT_ADJUSTED, type IndicatorScores, type ScoreMode } from '@contract/evaluation/scores';
import { sum } from '@contract/sum';
import { ratio, rounded, withF1, type F1Scores } from './arithmetic';
import { checkSameLength, readBit, readList, readMembers } from './reading';

/** A 0 or a 1 for each time step. */
export type Marks = readonly number[];

/** The steps from `start` until just before `end`. */
export interface Stretch {
  start: number;
  end: number;
}

interface Run extends Stretch {
  /** Shares a step with a run of the other side. */
  matched: boolean;
}

/** What the scores are made from. The tallies of stretches add up to that of the whole. */
export type Tally = Record<
  | 'hitPoints'
  | 'adjustedPoints'
  | 'falsePoints'
  | 'truePoints'
  | 'foundRanges'
  | 'trueRanges'
  | 'falseRanges'
  | 'foundEvents'
  | 'trueEvents'
  | 'rightAlarms'
  | 'alarms',
  number
>;

/** The longest stretches of 1s. */
export function runsOf(marks: Marks): Stretch[] {
  const runs: Stretch[] = [];
  marks.forEach((mark, step) => {
    if (!mark) return;
    const last = runs.at(-1);
    if (last?.end === step) last.end++;
    else runs.push({ start: step, end: step + 1 });
  });
  return runs;
}

const matchRuns = (marks: Marks, other: Marks): Run[] =>
  runsOf(marks).map((run) => ({ ...run, matched: other.slice(run.start, run.end).includes(1) }));

const withoutLonePoints = (marks: Marks): Marks =>
  marks.map((mark, step) => (marks[step - 1] || marks[step + 1] ? mark : 0));

const matched = (runs: Run[]): Run[] => runs.filter((run) => run.matched);

/** Counts a stretch of the series. A run belongs to the stretch in which it starts. */
export function tallier(truth: Marks, predicted: Marks): (stretch: Stretch) => Tally {
  const [longTruth, longPredicted] = [withoutLonePoints(truth), withoutLonePoints(predicted)];
  const events = matchRuns(truth, predicted);
  const alarms = matchRuns(predicted, truth);
  const ranges = matchRuns(longTruth, longPredicted);
  const longAlarms = matchRuns(longPredicted, longTruth);
  return ({ start, end }) => {
    const within = (runs: Run[]): Run[] =>
      runs.filter((run) => run.start >= start && run.start < end);
    const raised = predicted.slice(start, end);
    const hitPoints = sum(raised.map((mark, step) => mark * (truth[start + step] ?? 0)));
    return {
      hitPoints,
      adjustedPoints: sum(matched(within(events)).map((run) => run.end - run.start)),
      falsePoints: sum(raised) - hitPoints,
      truePoints: sum(truth.slice(start, end)),
      foundRanges: matched(within(ranges)).length,
      trueRanges: within(ranges).length,
      falseRanges: within(longAlarms).filter((run) => !run.matched).length,
      foundEvents: matched(within(events)).length,
      trueEvents: within(events).length,
      rightAlarms: matched(within(alarms)).length,
      alarms: within(alarms).length,
    };
  };
}

const fromCounts = (found: number, wrong: number, all: number): F1Scores =>
  withF1(ratio(found, found + wrong), ratio(found, all));

const rangeScores = (tally: Tally): F1Scores =>
  fromCounts(tally.foundRanges, tally.falseRanges, tally.trueRanges);

export function scoreTally(tally: Tally): IndicatorScores {
  return {
    point_based_f1: fromCounts(tally.hitPoints, tally.falsePoints, tally.truePoints),
    [POINT_ADJUSTED]: fromCounts(tally.adjustedPoints, tally.falsePoints, tally.truePoints),
    range_based_f1: rangeScores(tally),
    event_based_f1: withF1(
      ratio(tally.rightAlarms, tally.alarms),
      ratio(tally.foundEvents, tally.trueEvents),
    ),
  };
}

export function scoreMarks(truth: Marks, predicted: Marks, mode: ScoreMode): IndicatorScores {
  const end = Math.max(truth.length, predicted.length);
  const tally = tallier(truth, predicted)({ start: 0, end });
  if (mode === 'textbook') return scoreTally(tally);

  // The server's point precision is accuracy. Its events match when they merely touch, and its
  // event precision divides true runs by predicted ones, so it can exceed 1.
  const agreeing = truth.filter((mark, step) => mark === predicted[step]).length;
  const touched = runsOf(truth).filter((run) =>
    predicted.slice(Math.max(0, run.start - 1), run.end + 1).includes(1),
  ).length;
  return {
    point_based_f1: rounded(
      withF1(agreeing / truth.length, ratio(tally.hitPoints, tally.truePoints)),
    ),
    range_based_f1: rounded(rangeScores(tally)),
    event_based_f1: rounded(withF1(ratio(touched, tally.alarms), ratio(touched, tally.trueEvents))),
  };
}

/** Scores a result in the platform's form, by the labels that it carries. */
export function scoreAnomalyResult(value: unknown, mode: ScoreMode): IndicatorScores {
  const result = readMembers(value, '{"y_true": [0, 1, …], "y_pred": [0, 1, …]}');
  const truth = readList(result.y_true, 'y_true', readBit);
  const predicted = readList(result.y_pred, 'y_pred', readBit);
  if (mode === 'textbook') checkSameLength(['y_pred', predicted], ['y_true', truth]);
  if (truth.length > 0) return scoreMarks(truth, predicted, mode);
  if (mode === 'textbook') throw new Failure('result-empty');
  // The server fails on the point indicator alone.
  const point_based_f1 = { precision: null, recall: null, f1_score: null };
  return { ...scoreMarks(truth, predicted, mode), point_based_f1 };
}
