import { Failure, type FailureCode } from '@contract/failure';
import { parseLikePython } from '@contract/evaluation/pythonJson';
import { isObject } from '../../store/jsonShapes';

export type Members = Record<string, unknown>;
type Reader<T> = (value: unknown, path: string) => T;

const MAX_JSON_LAYERS = 3;
const MAX_QUOTE_LENGTH = 40;

function parseJson(text: string): unknown {
  try {
    // As null, a NaN is reported with its place.
    return parseLikePython(text);
  } catch (error) {
    throw new Failure('result-not-json', { reason: (error as Error).message });
  }
}

/** A result may be a value, its JSON text, or the JSON text of that text. */
export function decode(result: unknown): unknown {
  let value = result;
  for (let depth = 0; depth < MAX_JSON_LAYERS && typeof value === 'string'; depth++) {
    value = value.trim() === '' ? null : parseJson(value.trim());
  }
  if (value === null || value === undefined) throw new Failure('result-empty');
  return value;
}

export function readMembers(value: unknown, shape: string): Members {
  if (isObject(value)) return value;
  throw new Failure('result-wrong-shape', { shape });
}

function refusal(code: FailureCode, value: unknown, path: string): Failure {
  if (value === undefined) return new Failure('result-missing', { path });
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  const found = text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text;
  return new Failure(code, { path, found });
}

export function readList<T>(value: unknown, path: string, readItem: Reader<T>): T[] {
  if (!Array.isArray(value)) throw refusal('result-not-list', value, path);
  return value.map((item, index) => readItem(item, `${path}[${index}]`));
}

export const readBit: Reader<number> = (value, path) => {
  if (value === 0 || value === 1 || typeof value === 'boolean') return Number(value);
  throw refusal('result-not-binary', value, path);
};

export const readNumber: Reader<number> = (value, path) => {
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  throw refusal('result-not-number', value, path);
};

export const readPositive: Reader<number> = (value, path) => {
  const number = readNumber(value, path);
  if (number > 0) return number;
  throw refusal('result-not-positive', value, path);
};

export const readClassIndex: Reader<number> = (value, path) => {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0) return value;
  throw refusal('result-not-class', value, path);
};

export const readLabel: Reader<string> = (value, path) => {
  if (typeof value === 'number' || (typeof value === 'string' && value !== '')) return `${value}`;
  throw refusal('result-not-label', value, path);
};

/** An algorithm may leave an answer out, which gives ''. */
export const readAnswer: Reader<string> = (value, path) =>
  value === null || value === undefined || value === '' ? '' : readLabel(value, path);

type NamedList = [path: string, list: readonly unknown[]];

export function checkSameLength([path, list]: NamedList, [other, otherList]: NamedList): void {
  if (list.length === otherList.length) return;
  const lengths = { length: list.length, otherLength: otherList.length };
  throw new Failure('result-uneven', { path, other, ...lengths });
}

/** Reads a list of rows, or an object of columns. Keys are lower-cased and keep their order. */
export function readRows(value: unknown, shape: string): Members[] {
  const rows = Array.isArray(value) ? value : transpose(readMembers(value, shape), shape);
  return rows.map((row) =>
    Object.fromEntries(
      Object.entries(readMembers(row, shape)).map(([key, cell]) => [key.toLowerCase(), cell]),
    ),
  );
}

function transpose(table: Members, shape: string): Members[] {
  const columns = Object.entries(table).map(([key, column]): NamedList => {
    // pandas writes a column as an object, keyed by row number.
    return [key, Array.isArray(column) ? column : Object.values(readMembers(column, shape))];
  });
  const [first] = columns;
  if (!first) return [];
  for (const column of columns) checkSameLength(column, first);
  return first[1].map((_, row) =>
    Object.fromEntries(columns.map(([key, cells]) => [key, cells[row]])),
  );
}

/** A column counts as present when any row has it. */
export function checkColumns(rows: readonly Members[], names: readonly string[]): void {
  const path = names.find((name) => !rows.some((row) => name in row));
  if (rows.length > 0 && path) throw new Failure('result-missing', { path });
}
