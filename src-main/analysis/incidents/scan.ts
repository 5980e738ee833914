import type { Scan } from '@contract/evidence/incidents';
import { Failure } from '@contract/failure';
import type { TelemetrySignal } from '@contract/telemetry/gaps';
import { millis, MINUTE } from '@contract/time';
import { setImmediate } from 'node:timers/promises';
import type { WorkContext } from '../../jobs/work';
import type { QueryOptions } from '../../store/store';
import { largest, median, smallest, stepOf } from '../statistics';
import type { Queryable } from './bins';
import { logTracks, spanTracks } from './eventTracks';
import { metricTracks } from './metricTracks';
import { signsOf, type Sign } from './signs';
import type { Track } from './track';
import { incidentsOf } from './windows';

/** With less in every track, finding nothing says nothing. */
const ENOUGH = { readings: 10, time: 5 * MINUTE };
/** A fault's first effects show within a few steps of each other, and within about a minute. */
const MOMENT = { steps: 4, max: MINUTE };
/** Between so many tracks, other queries and a cancel get their turn. */
const TRACKS_AT_ONCE = 20;

/** Null for a signal that is absent. */
type ReadTracks = (store: Queryable, options: QueryOptions) => Promise<Track[] | null>;

const READERS: [TelemetrySignal, ReadTracks][] = [
  ['metrics', metricTracks],
  ['traces', spanTracks],
  ['logs', logTracks],
];

async function signsOfAll(tracks: Track[], signal?: AbortSignal): Promise<Sign[]> {
  const signs = [];
  for (const [index, track] of tracks.entries()) {
    if (index % TRACKS_AT_ONCE === 0) await setImmediate();
    if (signal?.aborted) throw new Failure('cancelled');
    signs.push(signsOf(track));
  }
  return signs.flat();
}

/** Finds the windows in which something happened. It reads no label. Progress counts signals. */
export async function scan(
  store: Queryable,
  { signal, onProgress }: WorkContext = {},
): Promise<Scan> {
  const coverage: Omit<Scan, 'incidents'> = { scanned: [], thin: [] };
  const read: { tracks: Track[]; steps: number[]; signs: Sign[] }[] = [];
  for (const [done, [name, readTracks]] of READERS.entries()) {
    onProgress?.({ done, total: READERS.length });
    const tracks = await readTracks(store, { signal });
    if (!tracks) continue;
    const steps = tracks.flatMap(({ times }) => {
      const step = stepOf(times);
      return times.length >= ENOUGH.readings && times.length * step >= ENOUGH.time ? step : [];
    });
    // A rare route or a slow exporter does not set the step of a whole signal.
    if (steps.length > 0) coverage.scanned.push({ signal: name, step: millis(median(steps)) });
    else coverage.thin.push(name);
    read.push({ tracks, steps, signs: await signsOfAll(tracks, signal) });
  }

  const tracks = read.flatMap((one) => one.tracks);
  const finest = smallest(coverage.scanned.map(({ step }) => step));
  // Nothing can be timed more closely than most tracks are read.
  const usual = median(read.flatMap(({ steps }) => steps));
  const moment = Math.max(usual, Math.min(MOMENT.max, MOMENT.steps * finest));
  const moments = new Set<number>();
  for (const { times } of tracks) for (const time of times) moments.add(Math.floor(time / moment));
  const end = largest(tracks.map(({ times }) => times.at(-1) ?? 0));
  const incidents = incidentsOf(
    read.flatMap(({ signs }) => signs),
    { tracks: tracks.length, moment, moments: moments.size, end },
  );
  return { incidents, ...coverage };
}
