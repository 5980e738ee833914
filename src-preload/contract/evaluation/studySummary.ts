import type { ScoreColumn } from './scoreColumns';
import type { AlgorithmType, RootCauseLevel, LeftOut } from './scores';
import type { Params, ParamValue } from './parameters';
import type { StudyDataset } from './studies';

export const SIGNIFICANCE_LEVEL = 0.05;

/** With fewer faults, a win on every one is not significant among this many pairs. */
export const faultsNeeded = (pairs: number): number =>
  Math.ceil(1 + Math.log2(pairs / SIGNIFICANCE_LEVEL));

export interface Spread {
  mean: number;
  /** The sample standard deviation over seeds. Null for one seed. */
  sd: number | null;
}

/** By indicator, then field. */
export type Spreads = Record<string, Record<string, Spread>>;

/** An algorithm with one choice of parameters. */
export interface SummaryRow {
  /** With its swept parameters, as in `mine (window=30)`. */
  label: string;
  algorithm: string;
  params: Params;
  /** Ties share a place. Null for a row without `scores`, and for a trivial one. */
  place: number | null;
  /** Of the mean over the data sets, in which each weighs the same. Null unless every run finished. */
  scores: Spreads | null;
  /** In the study's order. Null where a seed's run failed or is missing. */
  byDataset: (Spreads | null)[];
  runs: { finished: number; expected: number };
  /** The mean of a run. Null unless every run finished and was measured. */
  seconds: number | null;
  /** The largest of a run, on the same terms. */
  peakMemoryBytes: number | null;
  /** Over its finished runs. */
  answers: { cases: number; unanswered: number; ignoredRows: number; firstIgnored: string | null };
  selfReported: boolean;
  /** Its answers were checked, but it could read the labels. */
  sighted: boolean;
  trainedOnTestData: boolean;
  /** In some run, its alarms were those of a trivial rule. */
  trivial: boolean;
  levels: RootCauseLevel[];
}

/** `too-few`: not even a win on every fault would have been significant. */
export type Verdict = 'significant' | 'unclear' | 'too-few';

/** Two rows compared fault by fault. The first has the better place. */
export interface PairedTest {
  first: string;
  second: string;
  /** The faults on which the first did better, worse, and the same. */
  wins: number;
  losses: number;
  ties: number;
  /** First minus second, in the tested score. */
  difference: number;
  p: number;
  /** By Holm's method, over all pairs. */
  adjustedP: number;
  verdict: Verdict;
}

/** One algorithm's ranked score against one of its parameters. */
export interface Sweep {
  algorithm: string;
  parameter: string;
  /** Numbers ascend. Other values keep the study's order. */
  values: ParamValue[];
  /** One for each choice of its other swept parameters. A point is null where runs are lacking. */
  lines: { label: string; points: (Spread | null)[] }[];
}

export type SummaryDataset = StudyDataset & { leftOut: LeftOut | null };

export interface StudySummary {
  type: AlgorithmType;
  rankedBy: ScoreColumn;
  datasets: SummaryDataset[];
  /** Those that are not tested too. */
  trainingSets: StudyDataset[];
  seeds: number[];
  /** Best first. Rows without a place come last. */
  rows: SummaryRow[];
  /** The best trivial rule of each data set, as if they were one algorithm. */
  baseline: Pick<SummaryRow, 'scores' | 'byDataset'> | null;
  tests: {
    column: ScoreColumn;
    /** The number of paired faults. */
    faults: number;
    pairs: PairedTest[];
    /** Rows that lack runs, or scores for single faults. */
    untested: string[];
    /** Data sets with the content of an earlier one. Their faults are no new evidence. */
    repeated: string[];
    /** How many of the paired faults are in more than one of the other data sets. */
    sharedFaults: number;
  };
  sweeps: Sweep[];
}
