import { chanceClassifier, chanceDetector, chanceRanker } from './chance';
import type { BuiltInAlgorithm } from './types';

export type { BuiltInAlgorithm, TestInput, TrainInput } from './types';

/** All are blind. docs/built-in-algorithms.md describes them. */
export const BUILT_IN_ALGORITHMS: readonly BuiltInAlgorithm[] = [
  chanceDetector,
  chanceRanker,
  chanceClassifier,
];
