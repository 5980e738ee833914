import type { Diagnosis } from '@contract/evidence/evidence';
import { millis, MINUTE, type Millis, type TimeRange } from '@contract/time';
import { shareOf, VISIBLE, type Finding, type Look } from './finding';
import { largest, smallest } from './statistics';

interface Extent {
  start: number;
  end: number;
  /** Normal looks follow, with no hole in the data before them. */
  isOver: boolean;
}

/** The log-likelihood that later looks must give before a change counts as over. */
const PROOF_OF_END = 2;
const MAX_HOLE = 2 * MINUTE;

/** The run of looks that is likeliest to follow the window's rate and not the baseline's. */
function extentOf({ looks, link }: Finding): Extent | null {
  const smoothed = (some: Look[]): number => (shareOf(some).hits + 0.1) / (some.length + 0.2);
  const [usual, raised] = [smoothed(looks.before), smoothed(looks.during)];
  const gain = ({ odd }: Look): number =>
    Math.log(odd ? raised / usual : (1 - raised) / (1 - usual));
  const all = [...looks.during, ...looks.after].sort((a, b) => a.time - b.time);

  let best = { total: 0, first: -1, last: -1 };
  let run = { total: 0, first: 0 };
  all.forEach((look, index) => {
    if (run.total <= 0) run = { total: 0, first: index };
    run.total += gain(look);
    if (run.total > best.total) best = { ...run, last: index };
  });
  const [first, last, next] = [all[best.first], all[best.last], all[best.last + 1]];
  if (!first || !last) return null;
  const proof = -all.slice(best.last + 1).reduce((total, look) => total + gain(look), 0);
  const isOver = !!next && proof >= PROOF_OF_END && next.time - last.time <= MAX_HOLE;
  // A rate tells of the time up to its reading, but a gauge was still odd then.
  const isGauge = link.to === 'metric' && !link.series.isRate;
  return { start: first.time, end: isOver && isGauge ? next.time : last.time, isOver };
}

/** When the strongest findings began and ended. Metrics count only where nothing finer does. */
export function timeEffect(
  findings: Finding[],
  window: TimeRange,
): Pick<Diagnosis, 'timeToEffect' | 'timeToRecovery'> {
  const minStrength = Math.max(VISIBLE, largest(findings.map(({ strength }) => strength)) / 2);
  const strong = findings
    .filter(({ strength }) => strength >= minStrength)
    .sort((a, b) => b.strength - a.strength);
  const fine = strong.filter(({ isCoarse }) => !isCoarse);
  const extents = (fine.length > 0 ? fine : strong).flatMap((finding) => extentOf(finding) ?? []);
  if (extents.length === 0) return { timeToEffect: null, timeToRecovery: null };
  const start = smallest(extents.map((extent) => extent.start));
  const end = largest(extents.map((extent) => extent.end));
  // A finding about rare calls may have no later looks, so the strongest one decides.
  const isOver = extents[0]?.isOver;
  const since = (from: number, to: number): Millis => millis(Math.max(0, Math.round(to - from)));
  return {
    timeToEffect: since(window.start, start),
    timeToRecovery: isOver ? since(window.end, end) : null,
  };
}
