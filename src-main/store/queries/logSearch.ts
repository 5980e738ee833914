import { LOG_LEVELS, type LogFilter, type LogSearch } from '@contract/telemetry/logs';
import { DAY, HOUR, millis, MINUTE, SECOND, type TimeRange } from '@contract/time';
import { z } from 'zod';
import type { Store } from '../store';
import { findCandidates, prepareCandidates } from './logCandidates';
import { LogPositions } from './logPositions';
import { stretchesOf } from './logRange';
import { tallyLogs } from './logTally';
import { storeCache } from './storeCache';

const SEARCHES_KEPT = 8;
const MAX_BARS = 150;
const STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

export const levelSchema = z.enum(LOG_LEVELS);
export const timeSchema = z.number().transform(millis);

export interface Found {
  summary: LogSearch;
  positions: LogPositions;
}

const recentSearches = storeCache<Found>(SEARCHES_KEPT);
const recentCandidates = storeCache<Uint8Array>(SEARCHES_KEPT);

/** Searches once. Every later page of the same filter is a look-up by position. */
export const findLogs = (store: Store, filter: LogFilter): Promise<Found> =>
  recentSearches(store, filter, () => search(store, filter));

function histogramStep({ start, end }: TimeRange): number {
  const minStep = (end - start) / MAX_BARS;
  return STEPS.find((step) => step >= minStep) ?? Math.ceil(minStep / DAY) * DAY;
}

async function search(store: Store, filter: LogFilter): Promise<Found> {
  const step = histogramStep(filter.range);
  // The tally applies these, so a tick in a facet needs no new search.
  const unchosen = { ...filter, service: '', pods: [], levels: [] };
  const stretches = await stretchesOf(store, filter.range, step);
  const candidates = await recentCandidates(store, unchosen, () =>
    findCandidates(store, unchosen, stretches),
  );
  const { kept, ...counts } = await tallyLogs(store, candidates, stretches, filter);
  store.inBackground(() => prepareCandidates(store, stretches));
  const positions = new LogPositions(kept);
  return { summary: { filter, total: positions.count, step, ...counts }, positions };
}
