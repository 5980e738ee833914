// A table before it becomes LaTeX, Markdown, CSV or part of a screen.
import { isKnown, isLowerBetter, printScore, type ScoreColumn } from '../scoreColumns';

export const TABLE_FORMATS = ['csv', 'latex', 'markdown'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

export const TABLE_EXTENSIONS: Record<TableFormat, string> = {
  csv: 'csv',
  latex: 'tex',
  markdown: 'md',
};

export type Value = string | number | null;

/** A cell that is printed otherwise than CSV holds it. */
export interface Figure {
  value: Value;
  text: string;
  /** Printed after the text, as in `± 1.2`. */
  uncertainty?: string | undefined;
  best?: boolean;
  /** It cannot be the best, as with a trivial rule's score. */
  unranked?: boolean;
  /** More columns of CSV, by what follows the column's key. */
  extras?: Record<string, Value> | undefined;
}

export type Cell = Value | Figure;

export interface Column {
  /** The heading in CSV. Null leaves the column out there. */
  key: string | null;
  /** The heading in print. Null leaves the column out there. */
  title: string | null;
  isText?: boolean;
  cells: Cell[];
}

export interface Table {
  columns: Column[];
  /** What a reader must know about the rows, such as that the data is simulated. */
  notes: string[];
  /** Notes on why the scores may mislead. They come first, and a screen makes them stand out. */
  warnings?: string[];
  /** For the source of a LaTeX table: what it takes to repeat each row. */
  comments?: string[];
}

const NO_VALUE = '–';

export const allNotes = ({ warnings = [], notes }: Table): string[] => [...warnings, ...notes];

export const figureOf = (cell: Cell): Figure =>
  typeof cell === 'object' && cell !== null ? cell : { value: cell, text: `${cell ?? NO_VALUE}` };

export const rowsOf = (columns: readonly Column[]): Figure[][] =>
  (columns[0]?.cells ?? []).map((_, row) =>
    columns.map(({ cells }) => figureOf(cells[row] ?? null)),
  );

/** Columns that only CSV has, by their keys. */
export const csvColumns = <Row>(
  rows: readonly Row[],
  values: Record<string, (row: Row) => Value>,
): Column[] =>
  Object.entries(values).map(([key, valueOf]) => ({ key, title: null, cells: rows.map(valueOf) }));

export interface PrintedTable {
  header: { title: string; isText: boolean }[];
  rows: Figure[][];
}

export function printed({ columns }: Table): PrintedTable {
  const shown = columns.filter(({ title }) => title !== null);
  return {
    header: shown.map(({ title, isText = false }) => ({ title: title ?? '', isText })),
    rows: rowsOf(shown),
  };
}

export const scoreFigure = (column: ScoreColumn, value: number): Figure => ({
  value,
  text: printScore(column, value),
});

/** Marks the best of two or more figures, and those that a reader cannot tell from it. */
export function markBest(figures: (Figure | null)[], column?: ScoreColumn): (Figure | null)[] {
  const rivals = figures.filter((figure) => figure && !figure.unranked);
  if (rivals.length < 2 || (column && !isKnown(column))) return figures;
  const sign = column && isLowerBetter(column) ? -1 : 1;
  const [best] = rivals.toSorted((a, b) => sign * (Number(b?.value) - Number(a?.value)));
  return figures.map(
    (figure) => figure && { ...figure, best: !figure.unranked && figure.text === best?.text },
  );
}
