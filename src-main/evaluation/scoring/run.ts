import type { Fault } from '@contract/faults/faults';
import type { AlgorithmType, Judgement } from '@contract/evaluation/scores';
import type { TimeRange } from '@contract/time';
import type { Presence } from './timeline';

export interface ListedFault extends Fault {
  /** What the ground truth calls the service, if not its name: a server lists `redis-cart` as `redis`. */
  listedAs?: string;
  /** The ground truth that the package got leaves it out. */
  withheld?: true;
}

export interface RunToJudge {
  type: AlgorithmType;
  /** What the algorithm returned: a value, or JSON text that may be doubly encoded. */
  result: unknown;
  blind: boolean;
  /** The data set's ground truth. Each is a case, so pass the list that `blindCases` got. */
  faults: readonly ListedFault[];
  range: TimeRange;
  /** From the data's facts. Without it, a detector is scored on the whole range. */
  presence?: Presence;
  /** For the resampled intervals. */
  seed?: number;
}

/** The part of a judgement that depends on the type. */
export type Findings = Omit<Judgement, 'version' | 'type' | 'blind' | 'selfReported'>;
export type Judge = (run: RunToJudge & { seed: number }) => Findings;
