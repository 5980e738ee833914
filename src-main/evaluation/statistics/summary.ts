import { decidingColumn, DEFAULT_RANKING } from '@contract/evaluation/scoreColumns';
import { indicatorsOf, type IndicatorScores } from '@contract/evaluation/scores';
import type { StudyResults } from '@contract/evaluation/studies';
import type { StudySummary, SummaryDataset, SummaryRow } from '@contract/evaluation/studySummary';
import { meansOf } from '@contract/evaluation/tables/studyTables';
import { Failure } from '@contract/failure';
import { mean } from '../scoring/arithmetic';
import { inRankOrder } from '../scoring/rankOrder';
import { pairedTests } from './pairedTests';
import { spreadsOf } from './spread';
import { sweepsOf } from './sweeps';
import { allOrNone, variantsOf, type FinishedRun, type Variant } from './variants';

const scoresOf = ({ judgement }: FinishedRun): IndicatorScores => judgement.scores.textbook;

function answersOf(runs: FinishedRun[]): SummaryRow['answers'] {
  // A detector does not answer case by case.
  const cases = runs.flatMap(({ judgement }) =>
    judgement.type === 'anomaly' ? [] : judgement.cases,
  );
  const ignored = runs.flatMap(({ judgement }) => judgement.ignoredRows);
  return {
    cases: cases.length,
    unanswered: cases.filter(({ answer }) => !answer.some(Boolean)).length,
    ignoredRows: ignored.length,
    firstIgnored: ignored[0]?.label ?? null,
  };
}

/** A mean of the runs that happened to finish would flatter, since hard cases fail first. */
function rowOf(variant: Variant, { datasets, seeds }: StudyResults): Omit<SummaryRow, 'place'> {
  const { label, algorithm, params, finished, byDataset, complete } = variant;
  const meanOfSeed = (seed: number): IndicatorScores =>
    meansOf(spreadsOf(finished.filter((run) => run.seed === seed).map(scoresOf)));
  const times = complete && allOrNone(finished.map(({ seconds }) => seconds));
  const peaks = complete && allOrNone(finished.map(({ peakMemoryBytes }) => peakMemoryBytes));
  return {
    label,
    algorithm,
    params,
    scores: complete && spreadsOf(seeds.map(meanOfSeed)),
    byDataset: byDataset.map((runs) => runs && spreadsOf(runs.map(scoresOf))),
    runs: { finished: finished.length, expected: datasets.length * seeds.length },
    seconds: times && mean(times),
    peakMemoryBytes: peaks && Math.max(...peaks),
    answers: answersOf(finished),
    sighted: finished.some(({ judgement }) => !judgement.blind && !judgement.selfReported),
    selfReported: finished.some(({ judgement }) => judgement.selfReported),
    trainedOnTestData: finished.some(({ training }) => training?.overlaps),
    trivial: finished.some(({ judgement }) => judgement.trivial),
    levels: [...new Set(finished.flatMap(({ judgement }) => judgement.level ?? []))],
  };
}

function baselineOf(datasets: SummaryDataset[]): StudySummary['baseline'] {
  const scores = datasets.map(({ baseline }) => baseline?.scores.textbook);
  if (!scores.some(Boolean)) return null;
  const all = allOrNone(scores);
  return {
    scores: all && spreadsOf([meansOf(spreadsOf(all))]),
    byDataset: scores.map((one) => (one ? spreadsOf([one]) : null)),
  };
}

export function checkRankBy(type: StudyResults['type'], name = DEFAULT_RANKING[type]): void {
  const known = indicatorsOf(type).map((indicator) => indicator.name);
  if (!known.includes(name))
    throw new Failure('rank-by-unknown', { name, known: known.join(', ') });
}

/** The ranking, tests and sweeps of a study. `rankBy` is one of its type's indicators. */
export function summarizeStudy(
  results: StudyResults,
  rankBy = DEFAULT_RANKING[results.type],
): StudySummary {
  const { type, seeds, algorithms, runs } = results;
  const indicators = indicatorsOf(type).map(({ name }) => name);
  checkRankBy(type, rankBy);
  const rankedBy = decidingColumn(rankBy);
  const variants = variantsOf(results).map((one) => ({ ...one, row: rowOf(one, results) }));
  const ranked = inRankOrder(variants, ({ row }) => (row.trivial ? {} : meansOf(row.scores)), [
    rankBy,
    ...indicators,
  ]);
  const datasets = results.datasets.map((dataset) => ({
    ...dataset,
    leftOut:
      runs.find((run) => run.dataset === dataset.name && run.judgement?.leftOut)?.judgement
        ?.leftOut ?? null,
  }));
  return {
    type,
    rankedBy,
    datasets,
    trainingSets: results.trainingSets.filter(
      ({ name }) => !datasets.some((one) => one.name === name),
    ),
    seeds,
    rows: ranked.map(({ row: variant, place }) => ({ ...variant.row, place })),
    baseline: baselineOf(datasets),
    tests: pairedTests(
      ranked.map(({ row }) => row),
      results,
      rankedBy,
    ),
    sweeps: sweepsOf(
      algorithms,
      variants,
      ({ row }) => row.scores?.[rankedBy.indicator]?.[rankedBy.field] ?? null,
    ),
  };
}
