import {
  indicatorsOf,
  POINT_ADJUSTED,
  type Interval,
  type ScoreMode,
} from '@contract/evaluation/scores';
import type { TaskInfo } from '@contract/evaluation/tasks';

export interface ScoreRow {
  field: string;
  value: number | null;
  interval?: Interval;
}

export interface ScoreGroup {
  indicator: string;
  rows: ScoreRow[];
}

const PLAIN_F1 = 'point_based_f1';

/**
 * The template's indicator, then the others of its type where the server has judged them. The run
 * of a record has no template.
 */
export function scoreGroups(
  { indicator, scores, details }: TaskInfo,
  mode: ScoreMode,
): ScoreGroup[] {
  const judgement = details?.judgement;
  if (!judgement) {
    if (!indicator || !scores) return [];
    const fields = [...new Set([...indicator.fields, ...Object.keys(scores)])];
    const rows = fields.map((field) => ({ field, value: scores[field] ?? null }));
    return [{ indicator: indicator.name, rows }];
  }

  const group = (name: string, fields: readonly string[]): ScoreGroup => ({
    indicator: name,
    rows: fields.map((field) => ({
      field,
      value: judgement.scores[mode][name]?.[field] ?? null,
      interval: mode === 'textbook' ? judgement.intervals[name]?.[field] : undefined,
    })),
  });
  const others = indicatorsOf(judgement.type).filter(({ name }) => name !== indicator?.name);
  return (indicator ? [indicator, ...others] : others).flatMap(({ name, fields }) =>
    name === PLAIN_F1 && POINT_ADJUSTED in judgement.scores[mode]
      ? [group(name, fields), group(POINT_ADJUSTED, fields)]
      : [group(name, fields)],
  );
}

const isPercent = (field: string): boolean => /^(accuracy|avg)@/.test(field);
const isShare = (field: string): boolean => ['precision', 'recall', 'f1_score'].includes(field);

/** AIOpsArena rounds shares to two places, and a third would claim more than it said. */
export function formatScore(field: string, value: number | null, mode: ScoreMode): string {
  if (value === null) return '–';
  if (isPercent(field)) return `${value.toFixed(2)}%`;
  return value.toFixed(isShare(field) && mode === 'textbook' ? 3 : 2);
}

/** The top of a chart's scale. A reference score can pass 1. */
export function scaleOf(rows: ScoreRow[]): number {
  const usual = rows.some(({ field }) => isPercent(field)) ? 100 : 1;
  return Math.max(usual, ...rows.flatMap(({ value, interval = [] }) => [value ?? 0, ...interval]));
}
