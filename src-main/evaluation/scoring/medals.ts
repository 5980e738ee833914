import type { Choice } from '@contract/evaluation/algorithms';
import type { AlgorithmMedals, MedalCounts, Standing } from '@contract/evaluation/leaderboard';
import {
  indicatorsOf,
  type AlgorithmType,
  type IndicatorDefinition,
  type Medal,
  type Placing,
} from '@contract/evaluation/scores';

/** An algorithm's row in a record. AIOpsArena sends some scores as text. */
export interface ScoredAlgorithm {
  algorithmId: number;
  byIndicator: Record<string, Record<string, number | string | null>>;
}

const PODIUM: Medal[] = ['gold', 'silver', 'copper'];
/** Equal scores can differ in their last bits, when they were summed in another order. */
const TIE_TOLERANCE = 1e-9;

/** The values that decide the place, larger being better. Null unless all are numbers. */
function sortKeyOf(row: ScoredAlgorithm, indicator: IndicatorDefinition): number[] | null {
  const values = indicator.rankBy.map((field) => {
    const value = String(row.byIndicator[indicator.name]?.[field]).trim();
    return value === '' ? NaN : Number(value) * (indicator.lowerIsBetter ? -1 : 1);
  });
  return values.every(Number.isFinite) ? values : null;
}

function beats(merit: number[], other: number[]): boolean {
  const leads = merit.map((value, index) => value - (other[index] ?? 0));
  return (leads.find((lead) => Math.abs(lead) > TIE_TOLERANCE) ?? 0) > 0;
}

function placingsBy(indicator: IndicatorDefinition, rows: readonly ScoredAlgorithm[]): Placing[] {
  const scored = rows.flatMap((row) => {
    const merit = sortKeyOf(row, indicator);
    return merit ? [{ algorithmId: row.algorithmId, merit }] : [];
  });
  const placed = scored
    .map(({ algorithmId, merit }) => ({
      algorithmId,
      place: 1 + scored.filter((other) => beats(other.merit, merit)).length,
    }))
    .sort((a, b) => a.place - b.place);
  const medalFor = (place: number): Medal | null =>
    PODIUM[place - 1] ?? (place === placed.at(-1)?.place ? 'strawberry' : null);
  return placed.map((one) => ({ ...one, medal: placed.length < 2 ? null : medalFor(one.place) }));
}

/** The places in one record, by indicator, best first. Unscored algorithms have none. */
export function awardMedals(
  type: AlgorithmType,
  record: readonly ScoredAlgorithm[],
): Record<string, Placing[]> {
  return Object.fromEntries(
    indicatorsOf(type).map((indicator) => [indicator.name, placingsBy(indicator, record)]),
  );
}

/** One algorithm's share of the awards, by indicator. */
export function placingsOf(
  awards: Record<string, Placing[]>,
  algorithmId: number,
): Standing['placings'] {
  return Object.fromEntries(
    Object.entries(awards).flatMap(([indicator, places]) =>
      places
        .filter((placing) => placing.algorithmId === algorithmId)
        .map(({ place, medal }) => [indicator, { place, medal }] as const),
    ),
  );
}

/** Each algorithm's medals, summed over the records. */
export function medalBoard(
  type: AlgorithmType,
  algorithms: readonly Choice[],
  records: readonly (readonly ScoredAlgorithm[])[],
): AlgorithmMedals[] {
  const awards = records.map((record) => awardMedals(type, record));
  function countsOf(id: number, indicator: string): MedalCounts {
    const counts = { gold: 0, silver: 0, copper: 0, strawberry: 0 };
    for (const { algorithmId, medal } of awards.flatMap((award) => award[indicator] ?? [])) {
      if (algorithmId === id && medal) counts[medal]++;
    }
    return { ...counts, total: counts.gold + counts.silver + counts.copper };
  }
  return algorithms.map(({ id, name: algorithmName }) => ({
    algorithmName,
    byIndicator: Object.fromEntries(
      indicatorsOf(type).map(({ name }) => [name, countsOf(id, name)]),
    ),
  }));
}
