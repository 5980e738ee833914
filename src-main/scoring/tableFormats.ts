import type { Interval } from '@contract/scores';
import { SPREADSHEET_CSV } from '@contract/spreadsheet';
import { stringify } from 'csv-stringify/sync';

export interface Estimate {
  value: number;
  interval?: Interval | undefined;
}

export type Cell = string | number | Estimate | null;

export interface Table {
  header: string[];
  rows: Cell[][];
  /** What a reader must know about every row, such as that the data is simulated. */
  note: { title: string; text: string };
}

const isEstimate = (cell: Cell | undefined): cell is Estimate =>
  typeof cell === 'object' && cell !== null;

/** Values are unrounded. An interval takes two more columns, and the note a last one. */
export function toCsv({ header, rows, note }: Table): string {
  const hasInterval = header.map((_, column) =>
    rows.map((row) => row[column]).some((cell) => isEstimate(cell) && cell.interval),
  );
  const titles = header.flatMap((title, column) =>
    hasInterval[column] ? [title, `${title} 2.5%`, `${title} 97.5%`] : [title],
  );
  const records = rows.map((row) =>
    row.flatMap((cell, column) => {
      const { value, interval = [null, null] } = isEstimate(cell) ? cell : { value: cell };
      return hasInterval[column] ? [value, ...interval] : [value];
    }),
  );
  return stringify(
    [[...titles, note.title], ...records.map((record) => [...record, note.text])],
    SPREADSHEET_CSV,
  );
}

const LATEX_ESCAPES: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // At the start of a row, these would be read as an argument of the line break before.
  '[': '{[}',
  '*': '{*}',
};

const escapeLatex = (text: string): string =>
  text
    .replace(/\p{Cc}+/gu, ' ')
    .replace(/[\\~^<>|[*&%$#_{}]/g, (mark) => LATEX_ESCAPES[mark] ?? `\\${mark}`);

function latexCell(cell: Cell): string {
  if (cell === null) return '--';
  if (!isEstimate(cell)) return escapeLatex(String(cell));
  const bounds = cell.interval?.map((bound) => bound.toFixed(2)).join(', ');
  return cell.value.toFixed(2) + (bounds ? ` [${bounds}]` : '');
}

/** A `tabular` that needs no package. */
export function toLatex({ header, rows, note }: Table): string {
  const alignment = header.map((_, column) =>
    rows.some((row) => typeof row[column] === 'string') ? 'l' : 'r',
  );
  const line = (cells: Cell[]): string => `${cells.map(latexCell).join(' & ')} \\\\`;
  return [
    `\\begin{tabular}{${alignment.join('')}}`,
    '\\hline',
    line(header),
    '\\hline',
    ...rows.map(line),
    '\\hline',
    `\\multicolumn{${header.length}}{l}{\\footnotesize ${escapeLatex(note.text)}} \\\\`,
    '\\end{tabular}\n',
  ].join('\n');
}
