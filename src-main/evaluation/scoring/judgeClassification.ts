import type { CaseResult, IndicatorScores, ScoreMode } from '@contract/evaluation/scores';
import { matchRows, numberFaults } from './cases';
import { scoreLabels } from './classification';
import { bootstrap, wilson } from './intervals';
import { checkColumns, readAnswer, readLabel, readRows } from './reading';
import type { Judge } from './run';

/** A case without an answer is a miss of its own class, and micro F1 stays the share of hits. */
const scoreCases = (cases: CaseResult[], mode: ScoreMode = 'textbook'): IndicatorScores =>
  scoreLabels(
    cases.map(({ fault, answer }) => [fault.type, answer[0] ?? null] as const),
    mode,
  );

export const judgeBlindClassification: Judge = ({ result, faults, seed }) => {
  const table = readRows(result, '[{"case", "failure_type"}]');
  checkColumns(table, ['failure_type']);
  const rows = table.map((row, index) => ({
    label: readLabel(row.case, `[${index}].case`),
    type: readAnswer(row.failure_type, `[${index}].failure_type`),
  }));
  const expected = numberFaults(faults);
  const ids = expected.map((one) => one.case);
  const { matches, ignoredRows } = matchRows(ids, rows);
  const cases = expected.map((one, index): CaseResult => {
    const type = matches[index]?.type;
    const hit = type === one.fault.type;
    return { ...one, truth: [one.fault.type], answer: type ? [type] : [], rank: null, hit };
  });
  const share = wilson(cases.filter(({ hit }) => hit).length / cases.length, cases.length);
  return {
    level: null,
    scores: { textbook: scoreCases(cases), reference: scoreCases(cases, 'reference') },
    intervals: {
      ...bootstrap(cases, scoreCases, seed),
      f1_micro: { precision: share, recall: share, f1_score: share },
    },
    cases,
    ignoredRows,
  };
};
