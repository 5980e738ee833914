import { MINUTE, timeRange, type TimeRange } from '@contract/time';
import { largest, median, quantile, smallest, stepOf } from '../statistics';
import { successRateTop } from '../successRate';
import { isKnownTrouble, stretchesOf, type Stretch, type Track } from './track';

/** A track leaves its normal this many spreads away, and is back at half of that. */
export const FAR = 3;
/** The least spread, as a share of the level. Nobody is paged for less than 3 × 5%. */
const MIN_SPREAD = 0.05;
/** The least spread of a success rate, as a share of all: 3 × 0.2% spends a 99.5% target. */
const MIN_FAILURE_SPREAD = 0.002;
/** Normal is the latest calm readings: the fewest that have a median, and enough for deciles. */
export const NORMAL = { min: 3, max: 20 };
/** The range of this many readings is about that between the first and the last decile. */
export const BLOCK = 8;
/** A change that lasts this long also becomes a normal of its own, so that it hides no later one. */
export const SETTLES_AFTER = 30 * MINUTE;

/** A run of readings far from their track's normal level. */
export interface Excursion extends TimeRange {
  /** The median distance, in spreads. */
  size: number;
  readings: number;
  /** How many calm readings it was compared with. */
  calmReadings: number;
}

interface Normal {
  level: number;
  spread: number;
}

interface Readings extends Track {
  step: number;
  /** The spread that the track has most of the time, wherever its level lies. */
  usualSpread: number;
}

/** The median range of short blocks, which faults in a third of them do not move. */
function usualSpreadOf(values: number[]): number {
  const ranges = Array.from({ length: Math.floor(values.length / BLOCK) }, (_, index) => {
    const block = values.slice(index * BLOCK, (index + 1) * BLOCK);
    return largest(block) - smallest(block);
  });
  // Of so few blocks, one fault's two ends could mark half.
  return ranges.length > 4 ? median(ranges) : 0;
}

/** A series that never reaches 1 or 100 must rest closer to it to be taken for a success rate. */
const SUCCESS_RATE_SLACK = { reached: MIN_SPREAD, neverReached: 0.01 };

/** A success rate is judged by what it lacks: 97% is far from 100%. */
function toReadings(track: Track): Readings {
  const top =
    track.kind === 'metric'
      ? successRateTop(median(track.values), largest(track.values), SUCCESS_RATE_SLACK)
      : null;
  const values = top === null ? track.values : track.values.map((value) => top - value);
  const usualSpread = Math.max(usualSpreadOf(values), MIN_FAILURE_SPREAD * (top ?? 0));
  return { ...track, values, usualSpread, step: stepOf(track.times) };
}

function normalOf({ kind, usualSpread }: Readings, calm: number[]): Normal {
  const level = median(calm);
  // Counts vary by their square root, and a single event is no trend.
  const chance = kind === 'failures' || kind === 'volume' ? Math.max(0.5, Math.sqrt(level)) : 0;
  const spread = Math.max(usualSpread, chance, quantile(calm, 0.9) - quantile(calm, 0.1));
  return { level, spread };
}

/** Signed, in spreads. */
function distanceOf(value: number, { level, spread }: Normal): number {
  const least = MIN_SPREAD * Math.max(Math.abs(level), Math.abs(value));
  return (value - level) / Math.max(spread, least) || 0;
}

/** The distances from `from` until the track is back for two readings running. */
function follow({ values }: Readings, { from, to }: Stretch, normal: Normal): number[] {
  const side = Math.sign((values[from] ?? 0) - normal.level);
  const at = (index: number): number =>
    index < to ? side * distanceOf(values[index] ?? 0, normal) : 0;
  const distances = [];
  for (let index = from; Math.max(at(index), at(index + 1)) >= FAR / 2; index++) {
    distances.push(at(index));
  }
  return distances;
}

/** Walks a stretch. Calm readings join `calm`, and those of an excursion never do. */
function* walk(track: Readings, { from, to }: Stretch, calm: number[]): Generator<Excursion> {
  const { times, values, step } = track;
  let normal: Normal | null = null;
  let unseen = 0;
  for (let index = from; index < to; index++) {
    // Working normal out again at every reading would take most of a scan's time.
    if (calm.length >= NORMAL.min && (!normal || unseen >= calm.length / 4)) {
      calm.splice(0, calm.length - NORMAL.max);
      normal = normalOf(track, calm);
      unseen = 0;
    }
    const value = values[index] ?? 0;
    const distance = normal ? distanceOf(value, normal) : 0;
    if (!normal || (isKnownTrouble(track) ? distance : Math.abs(distance)) < FAR) {
      calm.push(value);
      unseen++;
      continue;
    }
    const distances = follow(track, { from: index, to }, normal);
    const last = index + distances.length - 1;
    const range = timeRange(Math.max(0, (times[index] ?? 0) - step), times[last] ?? 0);
    const readings = distances.filter((one) => one >= FAR / 2).length;
    // A few opening readings that differ from ten times as many were the odd ones themselves.
    if (calm.length >= NORMAL.max || readings <= 10 * calm.length) {
      yield { ...range, size: median(distances), readings, calmReadings: calm.length };
    }
    if (range.end - range.start > SETTLES_AFTER && readings > NORMAL.max) {
      yield* walk(track, { from: index + 1, to: last + 1 }, []);
    }
    index = last;
  }
}

/** Where only a rise is trouble, the lower readings tell what is normal even if the data opens with it. */
function firstNormal(track: Readings, { from, to }: Stretch): number[] {
  if (!isKnownTrouble(track)) return [];
  const opening = track.values.slice(from, Math.min(to, from + 3 * NORMAL.max));
  const bound = quantile(opening, 2 / 3);
  const lower = opening.filter((value) => value <= bound).slice(0, NORMAL.max);
  const opensFar = distanceOf(median(opening.slice(0, NORMAL.min)), normalOf(track, lower)) >= FAR;
  return opensFar ? lower : [];
}

export function excursionsOf(track: Track): Excursion[] {
  if (track.values.every((value) => value === track.values[0])) return [];
  const readings = toReadings(track);
  let calm: number[] = [];
  return stretchesOf(track.times, readings.step).flatMap((stretch) => {
    // Stretches recorded apart may differ in level. One too short to judge itself borrows a normal.
    if (stretch.to - stretch.from >= NORMAL.max) calm = firstNormal(readings, stretch);
    return [...walk(readings, stretch, calm)];
  });
}
