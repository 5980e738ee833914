import type { Scores } from './algorithms';
import type { Millis } from './time';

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
}

/** An algorithm has none until it reports, so a pending run and a failed one look alike. */
export interface EvaluationResult {
  algorithmId: number;
  byIndicator: Record<string, Scores>;
}

export interface Dataset {
  id: number;
  name: string;
  status: 'waiting' | 'running' | 'finished' | 'failed' | 'unknown';
  createdBy: string;
  createdAt: Millis;
}
