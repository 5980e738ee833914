import type { AlgorithmType, IndicatorScores, ScoreMode } from '@contract/evaluation/scores';
import { Failure } from '@contract/failure';
import { isObject } from '../../store/jsonShapes';
import { scoreAnomalyResult } from './anomaly';
import { scoreClassificationResult } from './classification';
import { decode } from './reading';
import { scoreRootCauseResult } from './rootCause';

const SCORERS = {
  anomaly: scoreAnomalyResult,
  rca: scoreRootCauseResult,
  classification: scoreClassificationResult,
};

/** A blind run's answers name their cases or their start, and carry no labels. */
export function refuseBlindResult(type: AlgorithmType, result: unknown): void {
  const keys = new Set(
    [decode(result)]
      .flat()
      .filter(isObject)
      .flatMap(Object.keys)
      .map((key) => key.toLowerCase()),
  );
  const path = type === 'rca' ? 'groundtruth' : 'y_true';
  if (!keys.has(path) && keys.has(type === 'anomaly' ? 'start' : 'case')) {
    throw new Failure('result-blind', { path });
  }
}

/** Scores a result in the platform's form by its own labels, which nothing checks. */
export function scoreResult(
  type: AlgorithmType,
  result: unknown,
  mode: ScoreMode = 'textbook',
): IndicatorScores {
  return SCORERS[type](decode(result), mode);
}
