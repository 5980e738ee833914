// The tables of a study, which the window, the terminal and the saved files share.
import { fillText, type Language, type TextParams } from '../../language';
import { describeLeftOut } from '../dataChecks';
import {
  isPercentage,
  printScore,
  scoreColumns,
  scoreKey,
  scoreName,
  scoreTitle,
  type ScoreColumn,
} from '../scoreColumns';
import type { IndicatorScores } from '../scores';
import {
  faultsNeeded,
  SIGNIFICANCE_LEVEL,
  type Spreads,
  type StudySummary,
  type SummaryRow,
} from '../studySummary';
import { STUDY_TEXTS, type StudyText } from './studyTexts';
import {
  csvColumns,
  markBest,
  scoreFigure,
  type Cell,
  type Column,
  type Figure,
  type Table,
} from './table';

export const STUDY_TABLES = ['scores', 'datasets', 'tests'] as const;
export type StudyTableName = (typeof STUDY_TABLES)[number];

export interface StudyTableOptions {
  language?: Language;
  /** Every score in place of the main ones. */
  allColumns?: boolean | undefined;
}

interface Context {
  language: Language;
  allColumns: boolean;
  say: (text: StudyText, params?: TextParams) => string;
}

const MIB = 2 ** 20;
const SMALLEST_PRINTED_P = 0.001;

export const meansOf = (spreads: Spreads | null): IndicatorScores =>
  Object.fromEntries(
    Object.entries(spreads ?? {}).map(([indicator, fields]) => [
      indicator,
      Object.fromEntries(Object.entries(fields).map(([field, { mean }]) => [field, mean])),
    ]),
  );

const markedLabel = ({ label, selfReported, trainedOnTestData, trivial }: SummaryRow): string =>
  label + (selfReported ? '†' : '') + (trainedOnTestData ? '‡' : '') + (trivial ? '§' : '');

/** A row of the ranking, or the baseline below them, which has no runs. */
type Line = Pick<SummaryRow, 'scores' | 'byDataset'> & { row?: SummaryRow };

const linesOf = ({ rows, baseline }: StudySummary): Line[] => [
  ...rows.map((row) => ({ ...row, row })),
  ...(baseline ? [baseline] : []),
];

function spreadFigures(
  lines: Line[],
  column: ScoreColumn,
  spreadsOf: (line: Line) => Spreads | null | undefined = ({ scores }) => scores,
): (Figure | null)[] {
  const figures = lines.map((line) => {
    const spread = spreadsOf(line)?.[column.indicator]?.[column.field];
    if (!spread) return null;
    const { mean, sd } = spread;
    const uncertainty = sd === null ? undefined : `± ${printScore(column, sd)}`;
    const unranked = line.row?.trivial ?? true;
    return { ...scoreFigure(column, mean), uncertainty, unranked, extras: { sd } };
  });
  return markBest(figures, column);
}

function lineHeadings(lines: Line[], { say }: Context): Column[] {
  const rows = lines.map(({ row }) => row);
  return [
    { key: 'place', title: '#', cells: rows.map((row) => row?.place ?? null) },
    {
      key: 'algorithm',
      title: say('algorithm'),
      isText: true,
      cells: rows.map((row) =>
        row ? { value: row.algorithm, text: markedLabel(row) } : say('baseline'),
      ),
    },
    ...csvColumns(rows, {
      params: (row) => (row ? JSON.stringify(row.params) : null),
      finished_runs: (row) => row?.runs.finished ?? null,
      expected_runs: (row) => row?.runs.expected ?? null,
      self_reported: (row) => String(row?.selfReported ?? false),
      trained_on_test_data: (row) => String(row?.trainedOnTestData ?? false),
      trivial: (row) => String(row?.trivial ?? true),
    }),
  ];
}

function simulatedNotes({ datasets }: StudySummary, { say }: Context): string[] {
  const simulated = datasets.filter((one) => one.simulated).map(({ label }) => label);
  return simulated.length > 0 ? [say('simulated', { names: simulated.join(', ') })] : [];
}

function markNotes(rows: SummaryRow[], { say }: Context): string[] {
  const sighted = rows.filter((row) => row.sighted).map(({ label }) => label);
  return [
    ...(['selfReported', 'trainedOnTestData', 'trivial'] as const)
      .filter((mark) => rows.some((row) => row[mark]))
      .map((mark) => say(mark)),
    ...(sighted.length > 0 ? [say('sighted', { rows: sighted.join('; ') })] : []),
  ];
}

function answerNotes({ label, answers }: SummaryRow, { say }: Context): string[] {
  const { cases, unanswered, ignoredRows, firstIgnored } = answers;
  const counts = { label, cases, unanswered, ignoredRows, first: firstIgnored ?? '' };
  return (['unanswered', 'ignoredRows'] as const)
    .filter((kind) => answers[kind] > 0)
    .map((kind) => say(kind, counts));
}

function warningsOf({ rows, datasets, trainingSets }: StudySummary, context: Context): string[] {
  const { say, language } = context;
  const incomplete = rows
    .filter(({ scores }) => !scores)
    .map(({ label, runs }) => say('finishedRuns', { label, ...runs }));
  const levels = new Set(rows.flatMap((row) => row.levels));
  return [
    ...(incomplete.length > 0 ? [say('incomplete', { rows: incomplete.join('; ') })] : []),
    ...rows.flatMap((row) => answerNotes(row, context)),
    ...(levels.size > 1 ? [say('mixedLevels')] : []),
    ...[...datasets, ...trainingSets].flatMap(({ label: name, warnings }) =>
      (warnings?.[language] ?? []).map((text) => say('aboutDataset', { name, text })),
    ),
    ...datasets.flatMap(({ label: name, leaks, leftOut }) =>
      [
        ...leaks.map(({ message }) => message[language]),
        ...(leftOut ? [describeLeftOut(leftOut, language)] : []),
      ].map((text) => say('aboutDataset', { name, text })),
    ),
  ];
}

function rankingNotes(summary: StudySummary, context: Context): string[] {
  const { rows, seeds, datasets } = summary;
  const { say, language } = context;
  return [
    seeds.length > 1 ? say('manySeeds', { count: seeds.length }) : say('oneSeed'),
    ...markNotes(rows, context),
    ...datasets.flatMap(({ label: name, baseline }) =>
      baseline ? say('baselineOn', { name, rule: baseline.description[language] }) : [],
    ),
    ...simulatedNotes(summary, context),
  ];
}

function costColumns(lines: Line[], { say }: Context): Column[] {
  const figures = (
    field: 'seconds' | 'peakMemoryBytes',
    print: (value: number) => string,
  ): Cell[] =>
    lines.map(({ row }) => {
      const value = row?.[field] ?? null;
      return value === null ? null : { value, text: print(value) };
    });
  return [
    { key: 'seconds', title: say('time'), cells: figures('seconds', (time) => time.toFixed(1)) },
    {
      key: 'peak_memory_bytes',
      title: say('memory'),
      cells: figures('peakMemoryBytes', (bytes) => (bytes / MIB).toFixed(0)),
    },
  ];
}

function scoresTable(summary: StudySummary, context: Context): Table {
  const { datasets, rankedBy } = summary;
  const { say, language, allColumns } = context;
  const lines = linesOf(summary);
  const means = lines.map(({ scores }) => meansOf(scores));
  const faults = datasets.reduce((total, dataset) => total + dataset.faults, 0);
  return {
    columns: [
      ...lineHeadings(lines, context),
      ...scoreColumns(means, allColumns).map((column) => ({
        key: scoreKey(column),
        title: scoreTitle(column, language),
        cells: spreadFigures(lines, column),
      })),
      ...costColumns(lines, context),
    ],
    warnings: warningsOf(summary, context),
    notes: [
      datasets.length > 1
        ? say('manyDatasets', { count: datasets.length, faults })
        : say('oneDataset', { name: datasets[0]?.label ?? '', faults }),
      say('ranked', { score: scoreName(rankedBy, language) }),
      say('cost'),
      ...rankingNotes(summary, context),
    ],
  };
}

function datasetsTable(summary: StudySummary, context: Context): Table {
  const { datasets, rankedBy } = summary;
  const { say, language } = context;
  const lines = linesOf(summary);
  return {
    columns: [
      ...lineHeadings(lines, context),
      ...datasets.map(({ label }, index) => ({
        // The score's name keeps a data set called "mean" or "place" apart from those columns.
        key: `${label} ${rankedBy.field}`,
        title: label,
        cells: spreadFigures(lines, rankedBy, ({ byDataset }) => byDataset[index]),
      })),
      { key: 'mean', title: say('mean'), cells: spreadFigures(lines, rankedBy) },
    ],
    warnings: warningsOf(summary, context),
    notes: [
      say('byDataset', { score: scoreTitle(rankedBy, language) }),
      ...rankingNotes(summary, context),
    ],
  };
}

const pFigure = (value: number): Figure => ({
  value,
  text: value < SMALLEST_PRINTED_P ? `<${SMALLEST_PRINTED_P}` : value.toFixed(3),
});

function testsTable(summary: StudySummary, context: Context): Table {
  const { column, faults, pairs, untested, repeated, sharedFaults } = summary.tests;
  const { say, language } = context;
  const marked = new Map(summary.rows.map((row) => [row.label, markedLabel(row)]));
  const names = (side: 'first' | 'second'): Figure[] =>
    pairs.map((pair) => ({ value: pair[side], text: marked.get(pair[side]) ?? '' }));
  const tested = { score: scoreName(column, language), faults, pairs: pairs.length };
  return {
    columns: [
      { key: 'first', title: say('algorithm'), isText: true, cells: names('first') },
      { key: 'second', title: say('against'), isText: true, cells: names('second') },
      {
        key: `${scoreKey(column)} difference`,
        title: say('difference') + (isPercentage(column) ? ' (%)' : ''),
        cells: pairs.map(({ difference }) => scoreFigure(column, difference)),
      },
      {
        key: null,
        title: say('outcomes'),
        cells: pairs.map(({ wins, losses, ties }) => `${wins}/${losses}/${ties}`),
      },
      ...csvColumns(pairs, {
        wins: ({ wins }) => wins,
        losses: ({ losses }) => losses,
        ties: ({ ties }) => ties,
      }),
      { key: 'p', title: 'p', cells: pairs.map(({ p }) => pFigure(p)) },
      { key: 'p_holm', title: say('adjustedP'), cells: pairs.map((one) => pFigure(one.adjustedP)) },
      {
        key: 'verdict',
        title: say('verdict'),
        isText: true,
        cells: pairs.map(({ verdict }) => ({
          value: verdict,
          text: say(verdict),
          best: verdict === 'significant',
        })),
      },
    ],
    warnings: [
      pairs.some(({ verdict }) => verdict === 'too-few') &&
        say('tooFew', { needed: faultsNeeded(pairs.length) }),
      repeated.length > 0 && say('repeated', { names: repeated.join(', ') }),
      sharedFaults > 0 && say('sharedFaults', { count: sharedFaults }),
      untested.length > 0 && say('untested', { rows: untested.join('; ') }),
    ].filter((note) => note !== false),
    notes: [
      pairs.length > 0 ? say('tested', { ...tested, level: SIGNIFICANCE_LEVEL }) : say('noPairs'),
      ...(pairs.length > 0 && summary.type === 'anomaly' ? [say('testedBlocks')] : []),
      ...markNotes(
        summary.rows.filter(({ label }) => !untested.includes(label)),
        context,
      ),
      ...simulatedNotes(summary, context),
    ],
  };
}

const BUILDERS = { scores: scoresTable, datasets: datasetsTable, tests: testsTable };

export function studyTable(
  summary: StudySummary,
  name: StudyTableName,
  { language = 'en', allColumns = false }: StudyTableOptions = {},
): Table {
  const say: Context['say'] = (text, params = {}) => fillText(STUDY_TEXTS[language][text], params);
  return BUILDERS[name](summary, { language, allColumns, say });
}
