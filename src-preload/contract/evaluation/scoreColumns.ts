// How each score is named and printed in a table.
import type { Bilingual, Language } from '../language';
import { INDICATORS, POINT_ADJUSTED, type AlgorithmType, type IndicatorScores } from './scores';

export interface ScoreColumn {
  indicator: string;
  field: string;
}

const INDICATOR_NAMES: Record<string, Bilingual> = {
  point_based_f1: { en: 'Point', zh: '逐点' },
  [POINT_ADJUSTED]: { en: 'Adjusted', zh: '点调整' },
  range_based_f1: { en: 'Range', zh: '区间' },
  event_based_f1: { en: 'Event', zh: '事件' },
  f1_micro: { en: 'Micro', zh: '微平均' },
  f1_macro: { en: 'Macro', zh: '宏平均' },
  f1_weighted: { en: 'Weighted', zh: '加权' },
};
const FIELD_NAMES: Record<string, Bilingual> = {
  precision: { en: 'precision', zh: '精确率' },
  recall: { en: 'recall', zh: '召回率' },
  f1_score: { en: 'F1', zh: 'F1' },
  mar: { en: 'Mean rank', zh: '平均名次' },
};
const MAIN_FIELDS = ['accuracy@1', 'accuracy@3', 'avg@5', 'mar', 'f1_score'];

const definitionOf = (indicator: string): (typeof INDICATORS)[number] | undefined =>
  INDICATORS.find(({ name }) => name === indicator);

/** AIOpsArena may have indicators of its own, whose unit and direction we do not know. */
export const isKnown = ({ indicator }: ScoreColumn): boolean =>
  indicator === POINT_ADJUSTED || definitionOf(indicator) !== undefined;

export const isLowerBetter = ({ indicator }: ScoreColumn): boolean =>
  definitionOf(indicator)?.lowerIsBetter ?? false;

export const isPercentage = (column: ScoreColumn): boolean =>
  isKnown(column) && column.field !== 'mar';

/** The score that is read first for a place. */
export const decidingColumn = (indicator: string): ScoreColumn => ({
  indicator,
  field: definitionOf(indicator)?.rankBy[0] ?? '',
});

export const DEFAULT_RANKING: Record<AlgorithmType, string> = {
  anomaly: 'point_based_f1',
  rca: 'accuracy_at_k',
  classification: 'f1_micro',
};

/** The columns that these scores have: the few that papers print, or all. */
export function scoreColumns(scores: readonly IndicatorScores[], all = false): ScoreColumn[] {
  const byIndicator = Map.groupBy(scores.flatMap(Object.entries<object>), ([name]) => name);
  const columns = [...byIndicator].flatMap(([indicator, entries]) => {
    const fields = new Set(entries.flatMap(([, values]) => Object.keys(values)));
    return Array.from(fields, (field) => ({ indicator, field }));
  });
  const few = columns.filter(
    (column) =>
      !isKnown(column) ||
      (column.indicator !== POINT_ADJUSTED && MAIN_FIELDS.includes(column.field)),
  );
  return all || few.length === 0 ? columns : few;
}

export const scoreIn = (scores: IndicatorScores | null, column: ScoreColumn): number | null =>
  scores?.[column.indicator]?.[column.field] ?? null;

/** The heading in CSV, which is the same in every language. */
export const scoreKey = ({ indicator, field }: ScoreColumn): string => `${indicator} ${field}`;

export function scoreName(column: ScoreColumn, language: Language): string {
  if (!isKnown(column)) return scoreKey(column);
  const { indicator, field } = column;
  const name =
    FIELD_NAMES[field]?.[language] ?? field.replace('accuracy@', 'Acc@').replace('avg@', 'Avg@');
  return [INDICATOR_NAMES[indicator]?.[language] ?? [], name].flat().join(' ');
}

export const scoreTitle = (column: ScoreColumn, language: Language): string =>
  scoreName(column, language) + (isPercentage(column) ? ' (%)' : '');

/** The platform gives accuracies in percent and F1 as a fraction. In print, both are percentages. */
export const inPrintedUnit = (column: ScoreColumn, value: number): number =>
  isPercentage(column) && !column.field.includes('@') ? 100 * value : value;

export const printScore = (column: ScoreColumn, value: number): string =>
  inPrintedUnit(column, value).toFixed(isPercentage(column) ? 1 : 2);
