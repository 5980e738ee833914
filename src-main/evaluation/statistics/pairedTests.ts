// The fault is the unit of pairing. Seeds are averaged first: a second run on a fault is no second
// fault, and for a deterministic algorithm it is no evidence at all.
import {
  decidingColumn,
  DEFAULT_RANKING,
  isLowerBetter,
  scoreIn,
} from '@contract/evaluation/scoreColumns';
import type { ScoreColumn } from '@contract/evaluation/scoreColumns';
import type { AlgorithmType, Judgement } from '@contract/evaluation/scores';
import type { StudyResults } from '@contract/evaluation/studies';
import { faultsNeeded, SIGNIFICANCE_LEVEL } from '@contract/evaluation/studySummary';
import type { StudySummary, Verdict } from '@contract/evaluation/studySummary';
import type { Fault } from '@contract/faults/faults';
import { sum } from '@contract/sum';
import { mean } from '../scoring/arithmetic';
import { byFault } from '../scoring/intervals';
import { scoreRanks } from '../scoring/rootCause';
import { holm, permutationTest } from './permutationTest';
import { faultIds } from './sharedFaults';
import { allOrNone, type Variant } from './variants';

/** Means of the same scores can differ in their last bits. */
const TIE_TOLERANCE = 1e-9;

/** Only these are a mean over faults, so that each fault has a score of its own. */
const testedColumn = (type: AlgorithmType, rankedBy: ScoreColumn): ScoreColumn =>
  type === 'rca' ? rankedBy : decidingColumn(DEFAULT_RANKING[type]);

/** A detector is not scored by the faults that it finds, since constant alarm finds them all. */
function faultScores({ type, cases, blockF1 = [] }: Judgement, column: ScoreColumn): number[] {
  if (type === 'anomaly') return blockF1;
  return byFault(cases).map((ofFault) =>
    type === 'rca'
      ? (scoreIn(scoreRanks(ofFault.map(({ rank }) => rank)), column) ?? 0)
      : mean(ofFault.map(({ hit }) => Number(hit))),
  );
}

/** The fault behind each of `faultScores`. */
function faultsOf({ type, cases, blockF1 = [], blockCases = [] }: Judgement): (Fault | null)[] {
  const faults = new Map(cases.map((one) => [one.case, one.fault]));
  if (type !== 'anomaly') return [...faults.values()];
  return blockF1.map((_, block) => faults.get(blockCases[block] ?? '') ?? null);
}

/** For each data set, each fault's mean score over the seeds. Null if any is unknown. */
function sampleOf(
  { complete }: Variant,
  column: ScoreColumn,
  isRepeat: boolean[],
): number[][] | null {
  if (!complete || complete.flat().some(({ judgement }) => judgement.selfReported)) return null;
  const sample = allOrNone(
    complete
      .filter((_, dataset) => !isRepeat[dataset])
      .map((runs) => {
        const bySeed = runs.map(({ judgement }) => faultScores(judgement, column));
        const [first = []] = bySeed;
        if (bySeed.some(({ length }) => length !== first.length)) return null;
        return first.map((_, fault) => mean(bySeed.map((scores) => scores[fault] ?? 0)));
      }),
  );
  return sample?.some(({ length }) => length > 0) ? sample : null;
}

const shapeOf = (sample: number[][]): string => sample.map(({ length }) => length).join();

/**
 * Each difference is weighted as in the table, where every data set counts the same. Those of one
 * fault in several data sets add up to one.
 */
function differencesOf(first: number[][], second: number[][], ids: string[][]): number[] {
  const datasets = first.filter(({ length }) => length > 0).length;
  const parts = first.flatMap((scores, dataset) =>
    scores.map((score, fault) => ({
      id: ids[dataset]?.[fault],
      difference: (score - (second[dataset]?.[fault] ?? 0)) / scores.length / datasets,
    })),
  );
  return [...Map.groupBy(parts, ({ id }) => id).values()]
    .map((ofFault) => sum(ofFault.map(({ difference }) => difference)))
    .map((difference) => (Math.abs(difference) < TIE_TOLERANCE ? 0 : difference));
}

/**
 * Tests every pair of the variants, which come best first. The best is known only from the data, so
 * to correct for its comparisons alone would be too kind to it.
 */
export function pairedTests(
  variants: readonly Variant[],
  { type, datasets }: StudyResults,
  rankedBy: ScoreColumn,
): StudySummary['tests'] {
  const column = testedColumn(type, rankedBy);
  const isRepeat = datasets.map((one) => one !== datasets.find(({ hash }) => hash === one.hash));
  const sampled = variants.flatMap((variant) => {
    const sample = sampleOf(variant, column, isRepeat);
    return sample ? [{ ...variant, sample }] : [];
  });
  const common = sampled[0]?.sample ?? [];
  const tested = sampled.filter(({ sample }) => shapeOf(sample) === shapeOf(common));
  const ids = faultIds(
    datasets.flatMap(({ range }, index) => {
      const run = sampled[0]?.complete?.[index]?.[0];
      return run && !isRepeat[index] ? { range, faults: faultsOf(run.judgement) } : [];
    }),
  );
  const sign = isLowerBetter(column) ? -1 : 1;
  const pairs = tested.flatMap((first, index) =>
    tested.slice(index + 1).map((second) => {
      const differences = differencesOf(first.sample, second.sample, ids);
      const count = (side: number): number =>
        differences.filter((difference) => Math.sign(sign * difference) === side).length;
      const difference = sum(differences);
      return {
        first: first.label,
        second: second.label,
        wins: count(1),
        losses: count(-1),
        ties: count(0),
        difference: Math.abs(difference) < TIE_TOLERANCE ? 0 : difference,
        p: permutationTest(differences),
      };
    }),
  );
  const copies = [...Map.groupBy(ids.flat(), (id) => id).values()];
  const faults = copies.length;
  const adjusted = holm(pairs.map(({ p }) => p));
  const verdictOf = (p: number): Verdict => {
    if (p <= SIGNIFICANCE_LEVEL) return 'significant';
    return faults < faultsNeeded(pairs.length) ? 'too-few' : 'unclear';
  };
  const labels = new Set(tested.map(({ label }) => label));
  return {
    column,
    faults,
    pairs: pairs.map((pair, index) => {
      const adjustedP = adjusted[index] ?? 1;
      return { ...pair, adjustedP, verdict: verdictOf(adjustedP) };
    }),
    repeated: datasets.filter((_, index) => isRepeat[index]).map(({ label }) => label),
    sharedFaults: copies.filter(({ length }) => length > 1).length,
    untested: variants.map(({ label }) => label).filter((label) => !labels.has(label)),
  };
}
