import type { DatasetType, Scores } from './algorithms';
import type { FailureData } from './failure';
import type { Placing } from './scores';
import type { RunDetails } from './tasks';
import type { Millis, TimeRange } from './time';

export type MedalCounts = Record<'gold' | 'silver' | 'copper' | 'strawberry' | 'total', number>;

/** A real server's counts are always zero. */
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
}

/**
 * On a real server an algorithm has none until it reports, so a pending run and a failed one look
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
  simulated: boolean;
  failure: FailureData | null;
  /** Null until it has finished. */
  hash: string | null;
  faultCount: number | null;
  /** Those that have rows. */
  signals: DatasetType[];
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
