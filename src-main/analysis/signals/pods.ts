import { MINUTE } from '@contract/time';
import type { Finding, Topic } from '../finding';
import { memoize } from '../memoize';
import { meaningOfName } from '../metrics/meanings';
import type { Observed } from '../observe';
import type { Series } from '../observe/series';
import { mapPhases } from '../phases';
import { bestBy, largest, smallest } from '../statistics';

/** A rollout starts a pod at most this long before the window, to count as part of it. */
const HANDOVER = 3 * MINUTE;
/** `doubtful` silence may be a failed scrape, scaling down, or a service that nobody called. */
const STRENGTHS = { silent: 0.8, doubtful: 0.4, replacing: 0.25, added: 0.15 };
/** These also fall silent when nobody calls. */
const OF_REQUESTS: Topic[] = ['latency', 'waiting', 'errors'];
/** A pod that gave less than this share of its baseline's readings is often silent. */
const STEADY = 0.8;

/** When a pod reported metrics, within the time that was read. */
interface Life {
  pod: string;
  service: string;
  series: Series;
  /** It reports more than its traffic. */
  hasVitals: boolean;
  first: number;
  /** The last reading up to the window's end. */
  last: number;
}

function livesOf({ series }: Observed): Life[] {
  const meaningOf = memoize(meaningOfName);
  const own = series.filter(
    ({ link, points, ref }) =>
      !link && points.length > 0 && !OF_REQUESTS.includes(meaningOf(ref.name).topic),
  );
  const lastOf = ({ before, during }: Series): number =>
    during.at(-1)?.time ?? largest(before.map(({ time }) => time));
  return [...Map.groupBy(own, ({ ref }) => ref.pod)].flatMap(([pod, all]): Life | [] => {
    const latest = bestBy(all, lastOf);
    const service = latest?.ref.service;
    if (!latest || !service || pod === null) return [];
    const first = smallest(all.map(({ points }) => points[0]?.time ?? Infinity));
    const hasVitals = all.some(({ ref }) => meaningOf(ref.name).topic !== 'traffic');
    return { pod, service, hasVitals, series: latest, first, last: lastOf(latest) };
  });
}

/** Pods that fell silent, unless a rollout retired them, and pods that are new. */
export function findPodChanges(observed: Observed): Finding[] {
  const { window, baseline } = observed;
  const witness = bestBy(observed.series, ({ during }) => during.length);
  const end = witness?.during.at(-1)?.time;
  if (baseline.metrics.length === 0 || !witness || end === undefined) return [];
  const lives = livesOf(observed);
  const dataStart = smallest(lives.map(({ first }) => first));

  const isNew = ({ first, last, series }: Life): boolean =>
    first > Math.max(window.start - HANDOVER, dataStart + 2 * series.step) && last > window.start;
  const missedBy = ({ last, series }: Life): number =>
    Math.round((end - Math.max(last, window.start)) / series.step);
  const isSilent = (life: Life): boolean => {
    const { series, first, last } = life;
    const watched = witness.before.filter(({ time }) => time >= first).length * witness.step;
    if (series.before.length * series.step < STEADY * watched) return false;
    return series.during.length > 0 ? missedBy(life) > 2 : last >= window.start - 2 * series.step;
  };
  const silent = new Set(lives.filter(isSilent));
  const living = lives.filter(({ series }) => series.during.length > 0);
  // When most pods fall silent at once, it is their collection that ended.
  if (silent.size > living.length && silent.size > 2) return [];

  const toFinding = (
    { service, series }: Life,
    [from, to]: [number, number],
    rest: Pick<Finding, 'facts' | 'strength'>,
  ): Finding => ({
    ...rest,
    service,
    mayFollow: 'nothing',
    link: { to: 'metric', series: series.ref, range: window },
    spans: [],
    looks: mapPhases(witness, ({ time }) => ({ time, odd: time > from && time < to })),
    isCoarse: true,
  });

  return [...Map.groupBy(lives, ({ service }) => service).values()].flatMap((pods) => {
    const retired = pods.filter((life) => silent.has(life)).sort((a, b) => a.last - b.last);
    const started = pods.every(isNew) ? [] : pods.filter(isNew).sort((a, b) => a.first - b.first);
    const hasSurvivor = pods.some(
      (life) => life.last > window.start && !silent.has(life) && !isNew(life),
    );
    const stops = retired.flatMap((life, place): Finding | [] => {
      const { pod, last, series } = life;
      if ((started[place]?.first ?? Infinity) <= last + 2 * series.step) return [];
      return toFinding(life, [last, series.after[0]?.time ?? Infinity], {
        facts: { kind: 'metrics-stopped', pod },
        strength:
          missedBy(life) > 1 && life.hasVitals && !hasSurvivor
            ? STRENGTHS.silent
            : STRENGTHS.doubtful,
      });
    });
    const starts = started.map((life, place) => {
      const replaces = retired[place]?.pod ?? null;
      return toFinding(life, [life.first, Infinity], {
        facts: { kind: 'pod-started', pod: life.pod, replaces },
        strength: replaces === null ? STRENGTHS.added : STRENGTHS.replacing,
      });
    });
    return [...stops, ...starts];
  });
}
