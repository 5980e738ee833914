// Weighs each series' move by what it measures, and against the noise of the whole system.
import { VISIBLE, type Topic } from '../finding';
import { memoize } from '../memoize';
import type { Observed } from '../observe';
import { perMinute } from '../observe/coverage';
import { isEntry } from '../observe/spans';
import { byPhase, filterPhases, groupPhases } from '../phases';
import { median } from '../statistics';
import { isNamedForNode } from './meanings';
import type { Move, RehearsedShift } from './moves';

/** How much a move says about where trouble began. */
const CAUSE = 1;
const SYMPTOM = 0.9;
/** Time spent waiting for others, or traffic that went away. */
const ECHO = 0.6;
const HINT = 0.4;

/** For a move the way of trouble, and for one the other way. */
const WEIGHTS: Record<Topic, [worse: number, other: number]> = {
  cpu: [CAUSE, HINT],
  memory: [CAUSE, HINT],
  network: [CAUSE, 0],
  life: [CAUSE, 0],
  disk: [SYMPTOM, 0],
  handles: [SYMPTOM, HINT],
  errors: [SYMPTOM, 0],
  latency: [SYMPTOM, 0],
  unknown: [SYMPTOM, ECHO],
  waiting: [ECHO, 0],
  traffic: [HINT, ECHO],
  'side-effect': [HINT, HINT / 2],
};
/** Memory that falls to less than this share belongs to a process that has ended. */
const COLLAPSE = 0.1;
/** A deviation is visible from 2, about six spreads, and well above what calm stretches reach. */
const BAR = { least: 2, overNoise: 1.6 };

/** A move, the way in which it says most. */
export interface MetricChange {
  move: Move;
  topic: Topic;
  /** It went the way of trouble. */
  isWorse: boolean;
  during: number;
  strength: number;
}

interface Weighted extends Pick<MetricChange, 'move' | 'topic' | 'isWorse'> {
  shift: RehearsedShift;
  weight: number;
}

export function weighMoves(observed: Observed, moves: Move[]): MetricChange[] {
  const isOfNode = memoize(isNamedForNode);
  const workloads = new Set(
    moves.flatMap(({ series: { ref } }) => (isOfNode(ref.name) ? [] : ref.pod)),
  );
  const ways = moves.map((move) => {
    const { pod, name } = move.series.ref;
    // A node's metric that is filed under a pod tells of all the pods there. A mesh's counts say
    // little one by one, and have their own rules.
    const isShared = move.series.mesh !== null || (workloads.has(pod) && isOfNode(name));
    return bothWays(move, isShared ? 'side-effect' : move.topic);
  });
  const bar = Math.max(BAR.least, BAR.overNoise * noiseOf(ways.flat()));
  const traffic = trafficFactors(observed);

  const deviationOf = ({ move, topic, isWorse, shift, weight }: Weighted): number => {
    // The use of CPU also rises with the service's traffic.
    const factor = topic === 'cpu' && isWorse ? traffic.get(move.series.ref.service) : 1;
    return weight * Math.max(0, shift.deviation - Math.log(Math.max(1, factor ?? 1)));
  };
  return ways.map(([worse, other]) => {
    const way = deviationOf(worse) >= deviationOf(other) ? worse : other;
    // It nears 1 and never gets there, so the worse of two large changes stays ahead.
    const odds = ((deviationOf(way) / bar) ** 2 * VISIBLE) / (1 - VISIBLE);
    const { move, topic, isWorse, shift } = way;
    return { move, topic, isWorse, during: shift.level, strength: odds / (1 + odds) };
  });
}

function bothWays(move: Move, topic: Topic): [Weighted, Weighted] {
  const { rise, fall, before, isInverse, isNewPod } = move;
  const [weight, otherWeight] = WEIGHTS[topic];
  const worse = { move, topic, isWorse: true, shift: isInverse ? fall : rise, weight };
  const other = { ...worse, isWorse: false, shift: isInverse ? rise : fall };
  // A pod that has just started has yet to fill up.
  if (isNewPod) return [worse, { ...other, weight: 0 }];
  const hasEnded = topic === 'memory' && !isInverse && fall.level < COLLAPSE * before;
  return [
    worse,
    hasEnded
      ? { ...other, topic: 'life', isWorse: true, weight: CAUSE }
      : { ...other, weight: otherWeight },
  ];
}

/** The largest deviation that a calm stretch usually has among all the series. */
function noiseOf(ways: Weighted[]): number {
  const largestOfStretch: number[] = [];
  for (const { shift, weight } of ways) {
    shift.rehearsals.forEach((deviation, index) => {
      largestOfStretch[index] = Math.max(largestOfStretch[index] ?? 0, weight * deviation);
    });
  }
  return median(largestOfStretch);
}

/** How many times its usual traffic each service served in the window. */
function trafficFactors({ spans, spanSamples }: Observed): Map<string | null, number> {
  const groups = groupPhases(filterPhases(spans, isEntry), ({ service }) => service);
  return new Map(
    groups.map((served) => {
      const rates = byPhase((phase) => perMinute(served[phase].length, spanSamples[phase]));
      return [served.first.service, rates.before > 0 ? rates.during / rates.before : 1];
    }),
  );
}
