import { MINUTE } from '@contract/time';

/** One quantity over time, whichever signal it comes from. */
export interface Track {
  /** The service, or whatever else reports it. */
  owner: string;
  /** Only a rise in `failures` or `latency` is trouble. `failures` and `volume` count events. */
  kind: 'metric' | 'latency' | 'failures' | 'volume';
  /** When each reading ends, in rising order. It tells of the step before. */
  times: number[];
  values: number[];
}

export const isKnownTrouble = ({ kind }: Track): boolean =>
  kind === 'failures' || kind === 'latency';

/** Indexes of readings, `to` left out. */
export interface Stretch {
  from: number;
  to: number;
}

/** A missed scrape or two is no hole, and neither is a pause in light traffic. */
const HOLE = { steps: 4, atLeast: 2 * MINUTE };

/** Splits readings at the holes between them. */
export function stretchesOf(times: number[], step: number): Stretch[] {
  const hole = Math.max(HOLE.atLeast, HOLE.steps * step);
  const starts = [...times.keys()].filter(
    (index) => (times[index] ?? 0) - (times[index - 1] ?? -Infinity) > hole,
  );
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? times.length }));
}
