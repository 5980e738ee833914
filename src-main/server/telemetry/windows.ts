import type { DatasetType } from '@contract/evaluation/algorithms';
import { Failure } from '@contract/failure';
import { SECOND, timeRange, type TimeRange } from '@contract/time';
import type { SimulatedBackend } from '../../backends/simulated/backend';
import type { Jobs, ShopWindow } from '../../evaluation/runner/jobProtocol';
import { METRIC_STEP } from '../../evaluation/jobs/tree';
import type { Firings } from '../faults/firings';
import { Refusal } from '../http/answers';

export const NO_TELEMETRY = 'The range has no telemetry.';

export interface WindowNeeds {
  signals: readonly DatasetType[];
  /** For files that must last until the window is collected. */
  folder: string;
  signal: AbortSignal;
}

/** Ranges of the lab's own telemetry, as data for algorithms. */
export interface Windows {
  /** The part of a range that has happened. */
  sourceOf(range: TimeRange, needs: WindowNeeds): Promise<Jobs['collect']['input']['source']>;
  /** Refuses a range of which nothing will have happened by `time`. */
  requireTelemetry(range: TimeRange, time: number): void;
}

export function shopWindows(backend: SimulatedBackend, firings: Firings): Windows {
  const { seed, origin } = backend.identity;

  function windowOf(asked: TimeRange): ShopWindow {
    const past = backend.happened(asked, METRIC_STEP);
    const range = past && timeRange(past.start, past.end - (past.end % SECOND));
    if (!range || range.start >= range.end) throw new Failure('dataset-empty');
    // Counters remember every fault since the shop opened.
    return { seed, origin, range, firings: firings.overlapping(timeRange(origin, range.end)) };
  }

  return {
    sourceOf: (range) => Promise.try(() => ({ window: windowOf(range) })),
    requireTelemetry({ start, end }, time) {
      if (Math.max(start, origin) >= Math.min(end, time)) throw new Refusal(NO_TELEMETRY);
    },
  };
}
