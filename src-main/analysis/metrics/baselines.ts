// What each series is compared with.
import { sum } from '@contract/sum';
import { ownerOf, valuesOf, type Series } from '../observe/series';
import { keyOf } from '../phases';
import { largest, median } from '../statistics';
import { normalOf, type Normal } from './deviation';
import { countsFailures, meaningOf, meaningOfName, type Meaning } from './meanings';

const MIN_READINGS = 3;
/** The least spread, as a share of the level. Memory is steadier than most, and success more so. */
const MIN_SPREAD = { usual: 0.05, memory: 0.02, success: 0.0005 };
/** A series is taken to be at least half as noisy as its namesakes, and a quarter as large. */
const OF_NAMESAKES = { noise: 0.5, level: 0.25 };
/** A service that is small beside the others can still have a fault. */
const MAX_UPSIZING = 5;
/** Zero has no scale, so a rise from it counts as this many spreads. */
const SPREADS_FROM_ZERO = 50;
/** A spread from few readings is too small as often as not; this widens it by 2 / n. */
const FEW_READINGS = 2;

export interface Baseline extends Meaning {
  series: Series;
  values: number[];
  normal: Normal;
  /** The usual level of the service's busiest replica. */
  busiest: number;
  /** The pod has no past of its own, so `values` are those of its service's other pods. */
  isNewPod: boolean;
}

const hasPast = ({ before }: Series): boolean => before.length >= MIN_READINGS;

const OF_INSTANCE = /pod|instance|node|host|hash|revision|^uid$|(^|[._])ip$|^container.id$/i;
const OF_CONTAINER = /^(id|name|image)$/;

/** The same for the series that measure one thing on each of a service's pods. */
function replicaKeyOf({ ref, labels }: Series): string {
  const isOfInstance = (label: string): boolean =>
    OF_INSTANCE.test(label) || (ref.name.startsWith('container_') && OF_CONTAINER.test(label));
  const shared = Object.entries(labels).filter(([label]) => !isOfInstance(label));
  return keyOf(ownerOf(ref), ...shared.map((label) => label.join('=')).sort());
}

export function findBaselines(all: Series[]): Baseline[] {
  const knownPods = new Set(all.filter(hasPast).map(({ ref }) => ref.pod));
  return [...Map.groupBy(all, ({ ref }) => ref.name)].flatMap(([name, namesakes]) => {
    const ofName = meaningOfName(name);
    const byService = Map.groupBy(namesakes, replicaKeyOf);
    return withMinSpreads(
      [...byService.values()].flatMap((replicas) => ofReplicas(replicas, ofName, knownPods)),
    );
  });
}

function ofReplicas(
  replicas: Series[],
  ofName: Meaning,
  knownPods: Set<string | null>,
): Baseline[] {
  const pasts = replicas.filter(hasPast).map(({ before }) => valuesOf(before));
  const busiest = largest(pasts.map(median));
  return replicas.flatMap((series): Baseline | [] => {
    const meaning = meaningOf(series, ofName);
    const isNewPod = !knownPods.has(series.ref.pod);
    // A count of failures often begins with the first of them, and was 0 until then.
    const countsErrors = meaning.topic === 'errors' && !meaning.isInverse && knownPods.size > 0;
    // A container that restarts begins new series in its old pod.
    const values = hasPast(series) || pasts.length === 0 ? valuesOf(series.before) : pasts.flat();
    if (values.length < MIN_READINGS && !countsErrors) return [];
    return { ...meaning, series, values, normal: normalOf(values), busiest, isNewPod };
  });
}

/** A series that happened to be steady, or near zero, would make any change look huge. */
function withMinSpreads(namesakes: Baseline[]): Baseline[] {
  const levelOf = ({ normal }: Baseline): number => Math.abs(normal.level);
  const active = namesakes.filter((one) => levelOf(one) > 0);
  const noise = OF_NAMESAKES.noise * median(active.map((one) => one.normal.spread / levelOf(one)));
  const size = OF_NAMESAKES.level * median(namesakes.map(levelOf));
  const peak = largest(
    namesakes.flatMap(({ series, normal }) =>
      valuesOf(series.during).map((value) => Math.abs(value - normal.level)),
    ),
  );
  const byPod = Map.groupBy(namesakes, ({ series }) => series.ref.pod);

  const minSpreadOf = (one: Baseline): number => {
    if (one.topic === 'errors' && one.isInverse) return MIN_SPREAD.success * levelOf(one);
    if (countsFailures(one.series)) {
      const statuses = byPod.get(one.series.ref.pod) ?? [];
      const requests = sum(statuses.map(({ series }) => median(valuesOf(series.during))));
      return MIN_SPREAD.success * requests;
    }
    const share = Math.max(noise, MIN_SPREAD[one.topic === 'memory' ? 'memory' : 'usual']);
    const isNextToZero = levelOf(one) <= peak / SPREADS_FROM_ZERO ** 2;
    return Math.max(
      share *
        (isNextToZero ? size : Math.min(MAX_UPSIZING * levelOf(one), Math.max(levelOf(one), size))),
      isNextToZero ? peak / SPREADS_FROM_ZERO : 0,
    );
  };
  return namesakes.map((one) => {
    const spread = Math.max(one.normal.spread, minSpreadOf(one)) || 1;
    const widening = 1 + FEW_READINGS / Math.max(MIN_READINGS, one.values.length);
    return { ...one, normal: { ...one.normal, spread: spread * widening } };
  });
}
