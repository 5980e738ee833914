import { GOOD_HTTP_STATUSES } from '@contract/telemetry/traces';
import { mayHaveSql } from '../../store/batchCharacters';
import { sqlText } from '../../store/database';
import { isRejection, type ProblemCode } from '../../store/problems';
import { findDateOrder, type DateOrder } from '../../store/times';
import { MAX_MICROS, packedDateSql, unixMicrosSql, unpackTime } from '../../store/timeSql';
import { sampleOf, type CsvLayout } from './layout';

/** In a table with a column per metric, these stand for each such column's title and cell. */
export const WIDE_TITLE = 'wide_title';
export const WIDE_VALUE = 'wide_value';
/** What pandas calls the row number. */
export const ROW_NUMBER = /^(?:unnamed: ?0)?$/i;

interface TimeOptions {
  usualMicrosPerUnit?: number;
  /** Holds the date, where the column has only the clock. */
  dayColumn?: string;
  isOptional?: boolean;
}

const GAPS = ['', 'null', 'none', 'undefined', 'na', 'n/a', '#n/a', '-'];
export const isGap = (cell: string): boolean => GAPS.includes(cell.toLowerCase());

export interface CellColumns {
  /** The columns from which the file's decimal mark is told. */
  numberColumns: readonly string[];
  /** For a table with a column per metric. */
  isMetricColumn?: (title: string, place: number) => boolean;
}

const QUOTED_CHARACTERS = 40;
/** In September 2001, as seconds. A smaller time is taken in the unit of its kind of file. */
const MIN_TELLING_TIME = 1e9;
const DAY_AND_MONTH = String.raw`^\s*(0?[1-9]|1[0-2])[/-](0?[1-9]|1[0-2])[/-]\d{2,4}\b`;

const spelledNumber = (cell: string, mark: string): string => `spelled_number(${cell}, '${mark}')`;
const isRounded = (cell: string): string =>
  `CASE WHEN ${mayHaveSql('plus')} AND contains(${cell}, '+') AND NOT contains(${cell}, ':') THEN is_rounded(${cell}, '') END`;

/**
 * Writes the SQL that reads the cells of one file's rows. Asking for a cell also adds the checks
 * that it must pass, and the first that fails becomes the row's problem.
 */
export class Cells {
  private readonly decimalMark: '.' | ',' | null;
  /** Names for SQL that is worked out once per row, though used several times. */
  private readonly shared = new Map<string, string>();
  private readonly checks: { when: string; code: ProblemCode; column: string }[] = [];

  private readonly used = new Set<number>();
  /** Where the metrics of a wide table are. */
  private readonly widePlaces: number[];

  constructor(
    private readonly layout: CsvLayout,
    { numberColumns, isMetricColumn }: CellColumns,
    private readonly dateOrder?: DateOrder,
  ) {
    this.widePlaces = layout.titles.flatMap((title, place) =>
      title && isMetricColumn?.(title, place) ? [place] : [],
    );
    const places = [
      ...numberColumns.map((column) => layout.header.indexOf(column)),
      ...this.widePlaces,
    ];
    const sample = layout.sample.flatMap((row) => places.map((place) => row[place]?.trim() ?? ''));
    this.decimalMark = findDecimalMark(sample, layout.delimiter);
  }

  get stagedPerRow(): number {
    return Math.max(this.widePlaces.length, 1);
  }

  /** Exactly as written; NULL when empty, or when the file lacks the column. */
  raw(column: string): string {
    if (this.widePlaces.length > 0 && [WIDE_TITLE, WIDE_VALUE].includes(column)) return column;
    const place = this.layout.header.indexOf(column);
    this.used.add(place);
    return place < 0 ? 'NULL::VARCHAR' : `c${place}`;
  }

  /** With its own spaces, but without the one that the file puts after each separator. */
  freeText(column: string): string {
    const cell = this.raw(column);
    const own = this.layout.header.indexOf(column);
    const others = this.layout.sample.flatMap((row) =>
      row.filter((other, place) => place > 0 && place !== own && other !== ''),
    );
    const isSpaced = own > 0 && others.length > 0 && others.every((other) => other[0] === ' ');
    return isSpaced ? `if(prefix(${cell}, ' '), ${cell}[2:], ${cell})` : cell;
  }

  /** Without padding. */
  optionalText(column: string): string {
    const cell = this.raw(column);
    const isPadded = `${mayHaveSql('space')} AND (prefix(${cell}, ' ') OR suffix(${cell}, ' '))`;
    return this.share(`CASE WHEN ${isPadded} THEN nullif(trim(${cell}), '') ELSE ${cell} END`);
  }

  text(column: string): string {
    this.check(`${this.optionalText(column)} IS NULL`, 'empty-cell', column);
    return this.optionalText(column);
  }

  /** An id of digits may have been taken for a number and rounded. */
  id(column: string, { optional = false } = {}): string {
    this.check(isRounded(this.raw(column)), 'lost-precision', column);
    return optional ? this.optionalText(column) : this.text(column);
  }

  /** A Unix time in any unit, or a date. A number too small to tell its unit is in the usual one. */
  time(
    column: string,
    { usualMicrosPerUnit = 1e6, dayColumn, isOptional }: TimeOptions = {},
  ): { time_us: string; time_lacks: string } {
    const own = this.raw(column);
    const cell = dayColumn
      ? this.share(`trim(${this.raw(dayColumn)}) || ' ' || trim(${own})`)
      : own;
    const plain = this.plainNumber(column);
    const order = this.dateOrder ?? findDateOrder(sampleOf(this.layout, dayColumn ?? column));
    // 20250310100000 is a date too.
    const isText = `coalesce(${plain} BETWEEN 1e13 AND 1e14, ${cell} IS NOT NULL)`;
    const packed = this.share(`CASE WHEN ${isText} THEN ${packedDateSql(cell, order)} END`);
    const date = unpackTime(packed);
    const value = this[isOptional ? 'number' : 'requiredNumber'](column, `${packed} IS NULL`);
    const usual = `${value} * ${usualMicrosPerUnit}`;
    const time = this.share(`CASE
      WHEN ${packed} IS NOT NULL THEN ${date.time_us}
      WHEN ${value} >= ${MIN_TELLING_TIME} THEN ${unixMicrosSql(value, cell)}
      WHEN ${usual} BETWEEN 0 AND ${MAX_MICROS} THEN (${usual})::BIGINT END`);
    this.check(isRounded(cell), 'lost-precision', column);
    if (!order) {
      const isUnclear = `CASE WHEN ${time} IS NULL THEN regexp_matches(${cell}, '${DAY_AND_MONTH}') END`;
      this.check(isUnclear, 'ambiguous-date', dayColumn ?? column);
    }
    this.check(`${time} IS NULL AND ${own} IS NOT NULL`, 'bad-time', column);
    return { time_us: time, time_lacks: date.time_lacks };
  }

  /** A time in nanoseconds, too long for a double, in microseconds. `fallback` is SQL in those. */
  nanoTime(column: string, fallback = 'NULL'): string {
    const micros = this.share(`try_cast(${this.raw(column)} AS BIGINT) // 1000`);
    const time = this.share(
      `CASE WHEN ${micros} BETWEEN 1 AND ${MAX_MICROS} THEN ${micros} ELSE ${fallback} END`,
    );
    this.check(isRounded(this.raw(column)), 'lost-precision', column);
    this.check(`${time} IS NULL`, 'bad-time', column);
    return time;
  }

  /** In microseconds. */
  duration(column: string, microsPerUnit: number): string {
    const micros = `${this.requiredNumber(column)} * ${microsPerUnit}`;
    return this.wholeNumber(column, micros, MAX_MICROS / 1000, 'bad-number');
  }

  /** From `start`, in microseconds, to the time in a column. */
  durationUntil(column: string, start: string): string {
    return this.wholeNumber(
      column,
      `(${this.time(column).time_us} - ${start})`,
      MAX_MICROS / 1000,
      'bad-time',
    );
  }

  /** A span's status code, which is 0 when empty or a word, and whether that is a failure. */
  status(column: string): { status: string; is_error: string } {
    const cell = this.raw(column);
    const word = `regexp_replace(lower(trim(${cell})), '^status_?code_?', '')`;
    const number = this.number(column);
    const isError = this.share(
      `CASE WHEN ${number} IS NULL AND ${cell} IS NOT NULL THEN CASE
        WHEN ${word} IN ('ok', 'unset', 'success', 'false') THEN false
        WHEN ${word} IN ('error', 'failed', 'failure', 'true') THEN true END END`,
    );
    const code = this.share(`coalesce(${number}, if(${isError} IS NULL, NULL, 0))`);
    const status = `coalesce(${this.wholeNumber(column, code, 2 ** 31 - 1, 'bad-number')}, 0)`;
    const [low, high] = GOOD_HTTP_STATUSES;
    const isFailure = `${status} <> 0 AND ${status} NOT BETWEEN ${low} AND ${high}`;
    return { status, is_error: `coalesce(${isError}, ${isFailure})` };
  }

  /** JSON of the named columns that nothing has asked for, or null without any. Ask last. */
  rest(): string | null {
    const members = this.layout.titles.flatMap((title, place) =>
      ROW_NUMBER.test(title) || this.used.has(place)
        ? []
        : `${sqlText(`${JSON.stringify(title)}:`)} || to_json(c${place})::VARCHAR`,
    );
    return members.length > 0
      ? `nullif('{' || concat_ws(',', ${members.join(', ')}) || '}', '{}')`
      : null;
  }

  /** NULL for a gap. */
  measurement(column: string): string {
    const cell = this.raw(column);
    const value = this.number(column);
    const isEmpty = `lower(trim(${cell})) IN (${GAPS.map(sqlText).join(', ')})`;
    this.check(`CASE WHEN ${value} IS NULL THEN NOT ${isEmpty} END`, 'bad-number', column);
    // Python writes 1e+16 for an exact value; only spreadsheets write a capital E.
    this.check(
      `CASE WHEN contains(${cell}, 'E') THEN ${isRounded(cell)} END`,
      'rounded-value',
      column,
    );
    return `(CASE WHEN isfinite(${value}) THEN ${value} END)`;
  }

  /** The whole SELECT from `cells`, given the SQL for each staged column. */
  query(columns: Record<string, string>): string {
    const rejections = this.checks.filter(({ code }) => isRejection(code));
    const notices = this.checks.filter(({ code }) => !isRejection(code));
    const cases = [...rejections, ...notices].map(({ when, code, column }) => {
      const value = `coalesce(left(${this.raw(column)}, ${QUOTED_CHARACTERS}), '')`;
      return `WHEN ${when} THEN ${sqlText(`${code} ${column === WIDE_VALUE ? 'value' : column} `)} || ${value}`;
    });
    const isNotice = notices.map(({ code }) => ` AND NOT prefix(problem, '${code}')`).join('');
    const named = Object.entries(columns).map(([name, sql]) => `${sql} AS "${name}"`);
    return `
      SELECT *, problem IS NOT NULL${isNotice} AS rejected FROM (
        SELECT place, CASE WHEN false THEN '' ${cases.join(' ')} END AS problem, ${named.join(', ')}
        FROM (${this.rows()})
      )`;
  }

  /** Names SQL that is worked out once per row. */
  share(sql: string): string {
    const name = this.shared.get(sql) ?? `shared${this.shared.size}`;
    this.shared.set(sql, name);
    return name;
  }

  /** The cells with the shared SQL. A wide row becomes one row for each of its metrics. */
  private rows(): string {
    const shared = [...this.shared].map(([sql, name]) => `${sql} AS ${name}`);
    // Quoted text is the user's, and may hold anything.
    const perValue = shared.filter((sql) => sql.replace(/'[^']*'/g, '').includes('wide_'));
    const perRow = shared.filter((sql) => !perValue.includes(sql));
    const rows = `SELECT ${['*', ...perRow].join(', ')} FROM cells`;
    if (this.widePlaces.length === 0) return rows;
    const names = this.widePlaces.map((place) => sqlText(this.layout.titles[place] ?? ''));
    const values = this.widePlaces.map((place) => `c${place}`);
    return `SELECT ${['*', ...perValue].join(', ')} FROM (
      SELECT *, unnest([${names.join()}]) AS ${WIDE_TITLE}, unnest([${values.join()}]) AS ${WIDE_VALUE}
      FROM (${rows})
    )`;
  }

  private wholeNumber(column: string, value: string, max: number, code: ProblemCode): string {
    const whole = this.share(`CASE WHEN ${value} BETWEEN 0 AND ${max} THEN (${value})::BIGINT END`);
    this.check(isRounded(this.raw(column)), 'lost-precision', column);
    const isFilled = `trim(${this.raw(column)}) <> ''`;
    this.check(`CASE WHEN ${whole} IS NULL THEN ${isFilled} END`, code, column);
    return whole;
  }

  private requiredNumber(column: string, isNumber = 'true'): string {
    const isEmpty = `coalesce(trim(${this.raw(column)}), '') = ''`;
    this.check(
      `CASE WHEN ${this.plainNumber(column)} IS NULL THEN ${isEmpty} END`,
      'empty-cell',
      column,
    );
    return this.number(column, isNumber);
  }

  private plainNumber(column: string): string {
    return this.share(`try_cast(${this.raw(column)} AS DOUBLE)`);
  }

  private number(column: string, isNumber = 'true'): string {
    const cell = this.raw(column);
    const plain = this.plainNumber(column);
    const [dot, comma] = [spelledNumber(cell, '.'), spelledNumber(cell, ',')];
    if (this.decimalMark === ',') return this.share(`coalesce(${comma}, ${plain})`);
    const isUnclear = `CASE WHEN ${plain} IS NULL AND ${isNumber} AND contains(${cell}, ',') THEN ${dot} <> ${comma} END`;
    if (this.decimalMark === null) this.check(isUnclear, 'ambiguous-number', column);
    // Under a bare coalesce, DuckDB works out what both spellings share for every row.
    return this.share(
      `CASE WHEN ${plain} IS NULL AND ${isNumber} AND ${cell} IS NOT NULL THEN coalesce(${dot}, ${comma}) ELSE ${plain} END`,
    );
  }

  private check(when: string, code: ProblemCode, column: string): void {
    this.checks.push({ when, code, column });
  }
}

/** `1,234` and `1.234` can be read both ways, so they prove nothing. Null when nothing does. */
function findDecimalMark(cells: string[], delimiter: string): '.' | ',' | null {
  const telling = cells.filter((cell) => !/^-?[1-9]\d{0,2}[.,]\d{3}$/.test(cell));
  const votes = (mark: string, other: string): number => {
    const spelling = new RegExp(
      `^-?(\\d[\\d\\s'${other}]*[${mark}]\\d+([eE][-+]?\\d+)?|\\d{1,3}([${other}]\\d{3}){2,})$`,
    );
    return telling.filter((cell) => spelling.test(cell)).length;
  };
  const lead = votes(',', '.') - votes('.', ',');
  if (lead !== 0) return lead > 0 ? ',' : '.';
  // Spreadsheets separate with semicolons where the comma marks decimals.
  return delimiter === ';' && cells.some((cell) => cell.includes(',')) ? ',' : null;
}
