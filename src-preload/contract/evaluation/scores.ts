import type { Scores, DatasetType } from './algorithms';
import type { Fault } from '../faults/faults';
import type { Seconds } from '../time';

const F1_FIELDS = ['precision', 'recall', 'f1_score'] as const;
const ACCURACIES = ['accuracy@1', 'accuracy@2', 'accuracy@3', 'accuracy@4', 'accuracy@5'] as const;
const AVERAGES = ['avg@1', 'avg@2', 'avg@3', 'avg@4', 'avg@5'] as const;

export const ALGORITHM_TYPE_KEYS = ['anomaly', 'rca', 'classification'] as const;
export type AlgorithmType = (typeof ALGORITHM_TYPE_KEYS)[number];

/** Each type's id and name on the platform. */
export const ALGORITHM_TYPES = {
  anomaly: { id: 1, name: 'AnomalyDetection' },
  rca: { id: 2, name: 'RootCauseLocalization' },
  classification: { id: 3, name: 'FailureClassification' },
} as const satisfies Record<AlgorithmType, { id: number; name: string }>;

export interface IndicatorDefinition {
  id: number;
  name: string;
  type: AlgorithmType;
  fields: readonly string[];
  /** The fields that decide places, each breaking the ties of the one before. */
  rankBy: readonly string[];
  lowerIsBetter?: true;
}

const BY_F1 = { fields: F1_FIELDS, rankBy: ['f1_score'] };

/** The platform's nine indicators, with the ids of a fresh install. */
export const INDICATORS: readonly IndicatorDefinition[] = [
  { id: 1, name: 'point_based_f1', type: 'anomaly', ...BY_F1 },
  { id: 2, name: 'range_based_f1', type: 'anomaly', ...BY_F1 },
  { id: 3, name: 'event_based_f1', type: 'anomaly', ...BY_F1 },
  { id: 4, name: 'accuracy_at_k', type: 'rca', fields: ACCURACIES, rankBy: ACCURACIES },
  { id: 5, name: 'average_accuracy_at_k', type: 'rca', fields: AVERAGES, rankBy: ['avg@5'] },
  {
    id: 6,
    name: 'mean_average_rank',
    type: 'rca',
    fields: ['mar'],
    rankBy: ['mar'],
    lowerIsBetter: true,
  },
  { id: 7, name: 'f1_micro', type: 'classification', ...BY_F1 },
  { id: 8, name: 'f1_macro', type: 'classification', ...BY_F1 },
  { id: 9, name: 'f1_weighted', type: 'classification', ...BY_F1 },
];

/** Stands beside `point_based_f1` in textbook scores. It is no indicator and wins no medal. */
export const POINT_ADJUSTED = 'point_adjusted_f1';

export const indicatorsOf = (type: AlgorithmType): IndicatorDefinition[] =>
  INDICATORS.filter((indicator) => indicator.type === type);

/** `reference` gives AIOpsArena's numbers, with its bugs and its rounding. */
export type ScoreMode = 'textbook' | 'reference';
export type IndicatorScores = Record<string, Scores>;

/** A 95% confidence interval, in the unit of its score. */
export type Interval = [low: number, high: number];
/** By indicator, then field. Fields without an interval are absent. */
export type IndicatorIntervals = Record<string, Record<string, Interval>>;

export type RootCauseLevel = 'pod' | 'service';

/** An entry of a blind run's `cases.json`. */
export interface BlindCase {
  case: string;
  timestamp: Seconds;
  duration: Seconds;
}

/** What a blind algorithm of each type returns. */
export interface BlindResults {
  anomaly: { start: Seconds; step: Seconds; y_pred: number[] };
  rca: ({ case: string } & Record<`top${1 | 2 | 3 | 4 | 5}`, string | null>)[];
  classification: { case: string; failure_type: string }[];
}

export interface CaseResult {
  /** The fault's id in `cases.json`. The pod-level cases of one fault share it. */
  case: string;
  fault: Fault;
  /** The labels that count as right. Empty for anomaly detection. */
  truth: string[];
  /** Best first, with '' for an empty place. Empty for a dropped case and anomaly detection. */
  answer: string[];
  /** For root cause, the first right place, from 1 to 5. Otherwise null. */
  rank: number | null;
  /** Detected, ranked first, or classified rightly. */
  hit: boolean;
}

/** A row of a result that belongs to no case. */
export interface IgnoredRow {
  /** From 1. */
  row: number;
  /** Its `case`, or its `groundtruth`. */
  label: string;
  reason: 'unknown' | 'repeated';
}

export const JUDGEMENT_VERSION = 1;

/** The time that a detector was not scored on, since the data does not cover it. */
export interface LeftOut {
  seconds: Seconds;
  /** The length of the data set. */
  ofSeconds: Seconds;
  /** Those that have no rows for some of that time. */
  signals: DatasetType[];
  /** How many faults lie wholly in it. They are no cases. */
  faults: number;
}

/** Alarms that never stop, or that only show where a signal has rows. */
export type TrivialAlarms = 'always' | DatasetType;

/** The lab's verdict on one run. It is plain JSON. */
export interface Judgement {
  version: typeof JUDGEMENT_VERSION;
  type: AlgorithmType;
  blind: boolean;
  /** The algorithm supplied labels that cannot be checked. There are then no cases. */
  selfReported: boolean;
  /** Null except for root cause. */
  level: RootCauseLevel | null;
  /** A reference value is null where AIOpsArena fails on the result. */
  scores: Record<ScoreMode, IndicatorScores>;
  /** Of the textbook scores. */
  intervals: IndicatorIntervals;
  cases: CaseResult[];
  ignoredRows: IgnoredRow[];
  /** Only for a detector: the point F1 of each fault with the time around it, for paired tests. */
  blockF1?: number[];
  /** The first case in each of those blocks. */
  blockCases?: (string | null)[];
  /** Only for a detector, where the data has gaps. */
  leftOut?: LeftOut;
  /** Only for a detector whose alarms are those of a trivial rule. It gets no place. */
  trivial?: TrivialAlarms;
}

export type Medal = 'gold' | 'silver' | 'copper' | 'strawberry';

export interface Placing {
  algorithmId: number;
  /** From 1. Ties share a place and skip the next. */
  place: number;
  medal: Medal | null;
}

/** One algorithm's run in a record. */
export interface JudgedRun {
  name: string;
  /** AIOpsArena's own types have no `type` here. */
  judgement: Omit<Judgement, 'version' | 'type' | 'ignoredRows'> & { type?: AlgorithmType };
  /** What it takes to repeat the run, and whether its model saw the tested data in training. */
  provenance?: { packageHash: string; datasetHash: string; seed: number; overlaps: boolean };
}

export interface HitRate {
  hits: number;
  cases: number;
  /** Of the share of hits, from 0 to 1. */
  interval: Interval;
}

/** Runs on one data set, side by side. Each row has one cell for each of `algorithms`. */
export interface Comparison {
  /** The runs that have per-case results. */
  algorithms: string[];
  /** A cell has one result, or one for each pod when the run's cases are pods. */
  matrix: { case: string; fault: Fault; cells: CaseResult[][] }[];
  faultTypes: { type: string; faults: number; cells: (HitRate | null)[] }[];
}

export const COMPARISON_TABLES = ['scores', 'cases', 'fault-types'] as const;
export type ComparisonTable = (typeof COMPARISON_TABLES)[number];
