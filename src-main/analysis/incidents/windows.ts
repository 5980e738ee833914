import type { Incident } from '@contract/evidence/incidents';
import { sum } from '@contract/sum';
import { timeRange, type TimeRange } from '@contract/time';
import { median } from '../statistics';
import { SETTLES_AFTER } from './excursions';
import type { Sign } from './signs';

/** What the signs were drawn from. */
export interface Extent {
  tracks: number;
  /** Signs that begin within this time of each other begin together. */
  moment: number;
  /** How many such moments hold data. */
  moments: number;
  end: number;
}

/** The n-th heaviest counts 1/n^power, since most of them repeat the first. */
const sumWithRepeats = (weights: number[], power: number): number =>
  sum(weights.toSorted((a, b) => b - a).map((weight, index) => weight / (index + 1) ** power));

/** Agreement within a service says more than between services, of which some always stir. */
function scoreOf(signs: Sign[]): number {
  const owners = [...Map.groupBy(signs, ({ owner }) => owner).values()];
  const scores = owners.map((own) =>
    sumWithRepeats(
      own.map(({ weight }) => weight),
      1,
    ),
  );
  return sumWithRepeats(scores, 2);
}

/** An ordinary moment's score, plus what chance adds, which grows with the logarithm of the tracks. */
function thresholdOf(signs: Sign[], { tracks, moment, moments }: Extent): number {
  const scores = [...Map.groupBy(signs, ({ start }) => Math.floor(start / moment)).values()].map(
    scoreOf,
  );
  const background = median(Array.from({ length: moments }, (_, index) => scores[index] ?? 0));
  return Math.max(1, Math.log10(tracks)) + background;
}

/** The sign by which a share of the signs' weight has begun, or ended. */
function signBy(signs: Sign[], edge: 'start' | 'end', share: number): Sign | undefined {
  let left = share * sum(signs.map(({ weight }) => weight));
  const inOrder = signs.toSorted((a, b) => a[edge] - b[edge]);
  return inOrder.find(({ weight }) => (left -= weight) <= 0);
}

/** For each sign's start, the signs that begin from then on within a moment. */
function* onsetsOf(signs: Sign[], moment: number): Generator<Sign[]> {
  const inOrder = signs.toSorted((a, b) => a.start - b.start);
  // Starts much closer than a moment would only give the same signs again.
  const stride = moment / 4;
  let [next, to] = [-Infinity, 0];
  for (const [from, { start }] of inOrder.entries()) {
    if (start < next) continue;
    next = start + stride;
    while ((inOrder[to]?.start ?? Infinity) <= start + moment) to++;
    yield inOrder.slice(from, to);
  }
}

/** What begins before this still belongs to the window. */
const reachOf = ({ start, end }: TimeRange): number => Math.min(end, start + SETTLES_AFTER);

/** The windows that open with more signs at once than chance explains, in order of time. */
export function incidentsOf(signs: Sign[], extent: Extent): Incident[] {
  const { moment } = extent;
  const threshold = thresholdOf(signs, extent);
  const candidates = onsetsOf(signs, moment)
    .map((together) => ({ together, score: scoreOf(together) }))
    .filter(({ score }) => score >= threshold)
    .toArray()
    .sort((a, b) => b.score - a.score);
  const incidents: Incident[] = [];
  for (const { together } of candidates) {
    // Effects spread, so the early signs tell the start. A few linger, so the median tells the end.
    const [first, last] = [signBy(together, 'start', 1 / 4), signBy(together, 'end', 1 / 2)];
    if (!first || !last) continue;
    const found = timeRange(first.start, last.end);
    const isOngoing = last.isOngoing && extent.end - last.end <= 2 * moment;
    const [same, another] = incidents
      .map(({ window }) => window)
      .filter(
        (other) => found.start <= reachOf(other) + moment && other.start <= reachOf(found) + moment,
      );
    if (!same) incidents.push({ window: found, isOngoing });
    // Milder trouble that led into it was its beginning.
    else if (!another && found.start < same.start - moment && found.end > same.start)
      same.start = found.start;
  }
  return incidents.sort((a, b) => a.window.start - b.window.start);
}
