import { chanceClassifier, chanceDetector, chanceRanker } from './chance';
import { logDetector, metricDetector, traceDetector } from './detectors';
import { diagnosisRanker } from './diagnosis';
import { nearestNeighbour } from './nearestNeighbour';
import { PUBLISHED_RANKERS } from './published';
import { combinedRanker, metricRanker, traceRanker } from './rankers';
import { metricRules, traceRules } from './ruleClassifiers';
import type { BuiltInAlgorithm } from './types';

export type { BuiltInAlgorithm, TestInput } from './types';

/** All are blind. docs/reference/built-in-algorithms.md describes them. */
export const BUILT_IN_ALGORITHMS: readonly BuiltInAlgorithm[] = [
  chanceDetector,
  metricDetector,
  traceDetector,
  logDetector,
  chanceRanker,
  metricRanker,
  traceRanker,
  combinedRanker,
  diagnosisRanker,
  chanceClassifier,
  metricRules,
  traceRules,
  nearestNeighbour,
  ...PUBLISHED_RANKERS,
];

/** A lab lists a built-in with this ending if a user's algorithm had its name first. */
export const NAME_TAKEN_SUFFIX = '-builtin';

/** The built-in that a lab lists under a name. */
export const findBuiltIn = (listedName: string): BuiltInAlgorithm | undefined =>
  BUILT_IN_ALGORITHMS.find(({ name }) => name === listedName.replaceAll(NAME_TAKEN_SUFFIX, ''));
