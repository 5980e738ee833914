import { Failure } from '@contract/failure';
import { parse } from 'csv-parse/sync';
import type { FileHead } from '../format';

const DELIMITERS = [',', ';', '\t', '|'];
/** For a table of one column, whose commas are part of its cells. */
const NO_DELIMITER = '\x1f';
const MAX_TITLE_LINES = 30;
const SAMPLE_ROWS = 200;
const JSON_OBJECT = /^\s*\{\s*"/;

/** The columns by which a kind of table is recognised, as `columnKey` spells them. */
export interface Columns {
  required: readonly string[];
  optional: readonly string[];
  /** Of two columns with one name the first is used, instead of refusing the file. */
  mayRepeat?: boolean;
}

/** How one CSV file is written. */
export interface CsvLayout {
  delimiter: string;
  lineEnd: '\n' | '\r';
  /** Counted from 1. Titles and a `sep=` line lie above it. */
  headerLine: number;
  /** Up to the last column that is in use. */
  header: string[];
  /** The same columns as the file spells them. */
  titles: string[];
  /** The first rows below the header. */
  sample: string[][];
}

/** `Trace ID`, `trace-id` and `trace_id` are one column. */
const columnKey = (title: string): string => title.toLowerCase().replace(/[\s-]+/g, '_');

/** The first rows' cells in one column. */
export const sampleOf = ({ header, sample }: CsvLayout, column: string): string[] =>
  sample.map((row) => row[header.indexOf(column)]?.trim() ?? '');

function splitTitles(line: string, delimiter: string): string[] {
  const options = { delimiter, relax_quotes: true, trim: true, skip_records_with_error: true };
  const [parsed] = line.includes('"') ? parse(line.trimEnd(), options) : [];
  return (parsed ?? line.split(delimiter).map((title) => title.replaceAll('"', ''))).map((title) =>
    title.trim(),
  );
}

interface HeaderLine {
  delimiter: string;
  titles: string[];
}

interface SplitHead {
  lines: string[];
  lineEnd: '\n' | '\r';
  /** By line, for those that have been asked for. */
  headers: HeaderLine[][];
  /** Of the lines that may be the header, as `columnKey` spells them. */
  keys: string[];
}

/** Each format of tables asks for these. */
const splitHeads = new WeakMap<FileHead, SplitHead>();

function splitHead(head: FileHead): SplitHead {
  let split = splitHeads.get(head);
  if (!split) {
    const lineEnd = /^[^\n\r]*\r(?!\r*\n)/.test(head.text) ? '\r' : '\n';
    const lines = head.text.split(lineEnd, MAX_TITLE_LINES + 1 + SAMPLE_ROWS);
    const keys = lines
      .slice(0, MAX_TITLE_LINES + 1)
      .map((line) => (JSON_OBJECT.test(line) ? '' : columnKey(line.replaceAll('"', ''))));
    splitHeads.set(head, (split = { lines, lineEnd, headers: [], keys }));
  }
  return split;
}

/** The ways to split a line into titles, the one with the most first. */
function headersIn(line: string, isFirst: boolean): HeaderLine[] {
  const delimiters = DELIMITERS.filter((delimiter) => line.includes(delimiter));
  if (isFirst && delimiters.length === 0) delimiters.push(NO_DELIMITER);
  else if (JSON_OBJECT.test(line)) return [];
  return delimiters
    .map((delimiter) => ({ delimiter, titles: splitTitles(line, delimiter) }))
    .sort((a, b) => b.titles.length - a.titles.length);
}

/** Splitting is slow, so `mayBeHeader` first sees each line whole. */
function* headersOf(
  { lines, headers, keys }: SplitHead,
  mayBeHeader: (key: string) => boolean,
): Generator<HeaderLine & { index: number }> {
  for (const [index, key] of keys.entries()) {
    if (!mayBeHeader(key)) continue;
    headers[index] ??= headersIn(lines[index] ?? '', index === 0);
    for (const header of headers[index]) yield { ...header, index };
  }
}

/** The ways to read a file's start as a table with titles that pass `isHeader`, from the top. */
export function* candidateLayouts(
  head: FileHead,
  isHeader: (titles: string[]) => boolean,
  mayBeHeader: (key: string) => boolean = () => true,
): Generator<CsvLayout> {
  const split = splitHead(head);
  const { lines, lineEnd } = split;
  for (const { index, delimiter, titles: all } of headersOf(split, mayBeHeader)) {
    if (!isHeader(all)) continue;
    const sample = parse(lines.slice(index + 1, index + 1 + SAMPLE_ROWS).join('\n'), {
      delimiter,
      record_delimiter: ['\r\n', '\n'],
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_error: true,
    }).filter((row) => row.some((cell) => cell.trim()));
    // An unnamed last column may be the row number, or only a spreadsheet's padding.
    const titles = all.slice(
      0,
      all.findLastIndex((name, place) => name || sample[0]?.[place]?.trim()) + 1,
    );
    yield {
      delimiter,
      lineEnd,
      headerLine: index + 1,
      header: titles.map(columnKey),
      titles,
      sample,
    };
  }
}

/** Finds which of `forms` the start of a file is, and how it is written. */
export function findLayout<Form extends { columns: Columns }>(
  head: FileHead,
  forms: readonly Form[],
): { form: Form; layout: CsvLayout } | null {
  const formOf = (titles: string[]): Form | undefined => {
    const header = titles.map(columnKey);
    return forms.find(({ columns }) => columns.required.every((column) => header.includes(column)));
  };
  const [layout] = candidateLayouts(
    head,
    (titles) => formOf(titles) !== undefined,
    (key) => forms.some(({ columns }) => columns.required.every((column) => key.includes(column))),
  );
  const form = layout && formOf(layout.titles);
  if (!layout || !form) return null;
  const { required, optional, mayRepeat } = form.columns;
  const { header } = layout;
  const column = [...required, ...optional].find(
    (name) => header.indexOf(name) !== header.lastIndexOf(name),
  );
  if (column && !mayRepeat)
    throw new Failure('archive-repeated-column', { file: head.file.name, column });
  return { form, layout };
}
