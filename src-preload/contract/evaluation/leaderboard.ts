import type { DatasetType, Scores } from './algorithms';
import type { Baseline, Leak } from './dataChecks';
import type { FailureData } from '../failure';
import type { Comparison, IndicatorScores, Placing, AlgorithmType } from './scores';
import type { RunDetails } from './tasks';
import type { Millis, TimeRange } from '../time';

export type MedalCounts = Record<'gold' | 'silver' | 'copper' | 'strawberry' | 'total', number>;

/** AIOpsArena's counts are always zero. */
export interface AlgorithmMedals {
  algorithmName: string;
  byIndicator: Record<string, MedalCounts>;
}

export interface EvaluationRecord {
  id: number;
  name: string;
  datasetName: string;
  /** Distinct. Some may have been deleted since. */
  algorithmIds: number[];
  /** With the `stored-datasets` capability. */
  datasetId?: number;
  /** With `run-details`: how many of its runs are still to end, and how many ended without a score. */
  runs?: { active: number; failed: number };
  /** With `versions`, where one algorithm may have several runs. */
  runCount?: number;
}

/**
 * On AIOpsArena an algorithm has none until it reports, so a pending run and a failed one look
 * alike. With `run-details` each has one from the start, whose `byIndicator` is empty until then.
 */
export interface EvaluationResult {
  algorithmId: number;
  byIndicator: Record<string, Scores>;
  /** With the `run-details` capability. */
  details?: RunDetails;
  /** By indicator, with the `medals` capability. */
  placings?: Record<string, Omit<Placing, 'algorithmId'>>;
}

export interface DatasetDetails {
  /** A window of the lab's telemetry, an uploaded archive, or a scenario made for the starter. */
  origin: 'window' | 'archive' | 'starter';
  /** Null for an archive until it is read. */
  range: TimeRange | null;
  /** The library id that the uploader's archive had, which is the same wherever its files lie. */
  archiveId: string | null;
  simulated: boolean;
  failure: FailureData | null;
  /** Null until it has finished. */
  hash: string | null;
  faultCount: number | null;
  /** Those that have rows. */
  signals: DatasetType[];
  /** False for one that the first release stored: it has no Parquet, and its gaps are not known. */
  hasFullRows: boolean;
  leaks: Leak[];
  baselines: Partial<Record<AlgorithmType, Baseline | null>>;
}

export interface Dataset {
  id: number;
  name: string;
  status: 'waiting' | 'running' | 'finished' | 'failed' | 'unknown';
  createdBy: string;
  createdAt: Millis;
  /** With the `stored-datasets` capability. */
  details?: DatasetDetails;
}

/** What the starter made, or found from an earlier call. Its runs go on in the background. */
export interface Starter {
  datasetId: number;
  records: { id: number; typeId: number }[];
}

/** The records of one algorithm type, and the medals won in them. */
export interface Overview {
  /** Null for a type that we have no medal rules for. */
  type: AlgorithmType | null;
  records: EvaluationRecord[];
  medals: AlgorithmMedals[];
  /** The server awards none, so they were worked out here from its records. */
  computed: boolean;
  /** Records that the server failed to score, which therefore count for nothing. */
  unreadRecords: string[];
}

/** One algorithm's row in a record. */
export interface Standing {
  algorithmId: number;
  /** Null once the algorithm is deleted. */
  name: string | null;
  /** False while AIOpsArena has no row for it: it may be waiting, or have failed. */
  reported: boolean;
  scores: IndicatorScores;
  placings: Record<string, Omit<Placing, 'algorithmId'>>;
  /** With the `run-details` capability. */
  details?: RunDetails;
}

export interface RecordDetail {
  type: AlgorithmType | null;
  record: EvaluationRecord;

  standings: Standing[];
  comparison: Comparison;
}
