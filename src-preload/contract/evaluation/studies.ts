import type { FailureData } from '../failure';
import type { Language } from '../language';
import type { Millis, Seconds, TimeRange } from '../time';
import type { Baseline, Leak } from './dataChecks';
import type { EnvironmentLock } from './environments';
import type { Params, ParamValue } from './parameters';
import type { AlgorithmType, IndicatorScores, Judgement } from './scores';

export interface StudyDataset {
  /** Its `name`, or else its path as the study file spells it. Runs refer to it by this. */
  name: string;
  /** Short, for tables, and unique within the study. */
  label: string;
  /** Of its rows and labels, as the lab shows it. */
  hash: string;
  /** Of the files that it was read from. */
  sourceHash: string;
  range: TimeRange;
  faults: number;
  simulated: boolean;
  /** What was lost or assumed in reading it. Results of earlier releases do not say. */
  warnings?: Record<Language, string[]> | undefined;
  /** For the study's type. */
  leaks: Leak[];
  baseline: Baseline | null;
}

export interface StudyAlgorithm {
  name: string;
  builtIn: boolean;
  blind: boolean;
  isSplit: boolean;
  /** Of a package's files. Null for a built-in. */
  codeHash: string | null;
  /** Null for a built-in. */
  environment: EnvironmentLock | null;
  /** The swept parameters with their values, in the file's order. A run's others are constant. */
  sweep: Record<string, ParamValue[]>;
}

export interface StudyRun {
  algorithm: string;
  /** All that the package got in `ARENA_PARAMS`. Empty for a built-in. */
  params: Params;
  seed: number;
  dataset: string;
  status: 'finished' | 'failed';
  /** An earlier command or another shard computed it. */
  cached: boolean;
  /** The textbook scores. Null when it failed. */
  scores: IndicatorScores | null;
  /** With each case's answer. Null when it failed. */
  judgement: Judgement | null;
  failure: FailureData | null;
  /** The algorithm's own time, without data preparation, training and judging. */
  seconds: Seconds | null;
  /** Null where the system does not tell. */
  peakMemoryBytes: number | null;
  /** Null unless the algorithm is split. `overlaps`: it was trained on some of the tested data. */
  training: { dataset: string; overlaps: boolean; seconds: Seconds | null } | null;
  /** Relative to the results folder, with forward slashes. */
  logPath: string;
  /** What the algorithm returned, as JSON. Null if it returned nothing. */
  predictionsPath: string | null;
}

/** The content of `results.json`. */
export interface StudyResults {
  name: string;
  type: AlgorithmType;
  finishedAt: Millis;
  /** The release that ran it, and a hash of its built-in algorithms, scoring and runner. */
  engine: { version: string; hash: string };
  /** Those that are tested. */
  datasets: StudyDataset[];
  trainingSets: StudyDataset[];
  algorithms: StudyAlgorithm[];
  seeds: number[];
  /** By data set, then algorithm, parameters and seed, each in the file's order. */
  runs: StudyRun[];
}

export interface StudyProgress {
  /** In this order. */
  stage: 'code' | 'data' | 'environments' | 'runs';
  done: number;
  total: number;
  /** The run that has just ended. */
  run?: StudyRun;
}
