import type { Signal } from './model';
import type { LineIndex } from './lineIndex';

/** More than fit in the largest source. */
const RECORDS_PER_WRITER = 2 ** 32;
export const WRITERS_PER_FILE = 16;
const RECORDS_PER_FILE = RECORDS_PER_WRITER * WRITERS_PER_FILE;

/** What an import knows of one file. */
export interface StagedFile {
  name: string;
  modifiedAt: number;
  bytes?: number;
  /** As its format's `Reading` gives them. */
  signal?: Signal | null;
  columns?: string[];
  mixesSignals?: boolean;
  isReference: boolean;
  isSimulated?: boolean;
  /** Of each writer that took its rows. */
  lines: LineIndex[];
}

/** One number for a record's file and its turn there, which sorts in the order of the source. */
export const placeOfRecord = (file: number, writer: number, record: number): number =>
  file * RECORDS_PER_FILE + writer * RECORDS_PER_WRITER + record;

export const fileOfPlace = (place: number): number => Math.floor(place / RECORDS_PER_FILE);

/** SQL for the file of a staged row. */
export const fileSql = (place: string): string => `(${place} >> ${Math.log2(RECORDS_PER_FILE)})`;
export const FILE = fileSql('place');

/** Finds a place's file and line. */
export function locate(
  place: number,
  files: StagedFile[],
): { file: number; name: string; line: number | null } {
  const file = fileOfPlace(place);
  const { name = '', lines = [] } = files[file] ?? {};
  const writer = Math.floor((place % RECORDS_PER_FILE) / RECORDS_PER_WRITER);
  return { file, name, line: lines[writer]?.lineOf(place % RECORDS_PER_WRITER) || null };
}

/** The records of a batch from `start` on, which follow each other in one file from `place` on. */
export interface Stretch {
  start: number;
  place: number;
}

/** Adds `place` to the `count` records of a batch, which `rows` gives in their order. */
export function withPlacesSql(rows: string, stretches: Stretch[], count: number): string {
  const numbered = `SELECT *, row_number() OVER () - 1 AS record FROM ${rows}`;
  if (stretches.length === 1)
    return `SELECT *, record + ${stretches[0]?.place} AS place FROM (${numbered})`;
  const ends = stretches.map(
    ({ start, place }, index) => place + (stretches[index + 1]?.start ?? count) - start,
  );
  // As text, since DuckDB takes long to plan a thousand constants.
  const each = (numbers: number[]): string => `unnest('[${numbers.join()}]'::BIGINT[])`;
  return `FROM (${numbered}) POSITIONAL JOIN (
    SELECT unnest(range(first, after)) AS place
    FROM (SELECT ${each(stretches.map(({ place }) => place))} AS first, ${each(ends)} AS after)
  ) WHERE record IS NOT NULL`;
}
