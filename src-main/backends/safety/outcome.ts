import type { FailureData } from '@contract/failure';
import type { StopReport } from '@contract/faults/gameDay';
import type { Millis } from '@contract/time';
import type { FaultOrder } from '../parts';

/** The times and pods that the injector confirmed. */
export interface Observed {
  start: Millis;
  end: Millis;
  pods: string[];
}

export interface ActiveFault {
  order: FaultOrder;
  phase: 'starting' | 'active' | 'stopping';
  /** Its `end` is the deadline. */
  observed: Observed | null;
  undoFailure: FailureData | null;
}

export interface FaultOutcome {
  name: string;
  /** Null for a leftover that no journal here knows. */
  order: FaultOrder | null;
  /** A probe refuses a fault before its start, and aborts it afterwards. */
  result: 'completed' | 'stopped' | 'aborted' | 'refused' | 'failed' | 'recovered';
  probe: string | null;
  failure: FailureData | null;
  /** The label. Null if the fault never took hold. */
  observed: Observed | null;
  /** If set, the fault may still be in place. */
  undoFailure: FailureData | null;
}

export const reportOf = (outcomes: FaultOutcome[]): StopReport => ({
  stopped: outcomes.filter(({ undoFailure }) => !undoFailure).map(({ name }) => name),
  failed: outcomes.flatMap(({ name, undoFailure: failure }) => (failure ? { name, failure } : [])),
});

/** Why a fault ends. */
export type Ending = Pick<FaultOutcome, 'result' | 'probe' | 'failure'>;

export const ending = (
  result: Ending['result'],
  failure: FailureData | null = null,
  probe: string | null = null,
): Ending => ({ result, failure, probe });
