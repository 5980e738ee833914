// Attributes are stored as their source wrote them, and flattened only when they are shown.
import type { FlatAttributes } from '@contract/telemetry/attributes';
import type { SpanDetail } from '@contract/telemetry/traces';
import { micros } from '@contract/time';
import { isObject, membersOf, parseExactly, type JsonObject } from './jsonShapes';

/** Deeper values are given as their JSON text. */
const MAX_DEPTH = 12;

/** A string, or else what DuckDB lets pass in JSON: Python's bare NaN or Infinity, or a last comma. */
const LOOSE_PART = /("[^"\\]*(?:\\.[^"\\]*)*")|(-?(?:inf(?:inity)?|nan))|,(?=\s*[\]}])/gi;

const toStrictJson = (json: string): string =>
  json.replace(LOOSE_PART, (_, text?: string, word?: string) => text ?? (word ? `"${word}"` : ''));

/** Reads what DuckDB takes for JSON. Undefined for any other text. */
export const parseStoredJson = (json: string | null): unknown =>
  json === null ? undefined : (parseExactly(json) ?? parseExactly(toStrictJson(json)));

/** OTLP wraps each value in an object that names its type. What a number would round stays text. */
export function fromAnyValue(wrapped: unknown): unknown {
  if (!isObject(wrapped)) return wrapped;
  const [type, value] = Object.entries(wrapped).find(([, own]) => own !== null) ?? ['', null];
  const items = isObject(value) && Array.isArray(value.values) ? value.values : [];
  if (type.startsWith('array')) return items.map(fromAnyValue);
  if (type.startsWith('kvlist')) return fromPairs(items);
  const text = JSON.isRawJSON(value) ? value.rawJSON : value;
  if (typeof text !== 'string' || !/^(int|double)/.test(type)) return value;
  const fits = type.startsWith('int') ? Number.isSafeInteger : Number.isFinite;
  return /\d/.test(text) && fits(Number(text)) ? Number(text) : text;
}

export function fromPairs(list: unknown[]): JsonObject {
  const pairs = list.filter(isObject);
  return Object.fromEntries(
    pairs.map(({ key, value }) => [
      typeof key === 'string' ? key : '',
      fromAnyValue(value) ?? null,
    ]),
  );
}

function flatten(attributes: unknown): FlatAttributes {
  const flat = new Map<string, FlatAttributes[string]>();
  const add = (path: string, value: unknown, depth: number): void => {
    if (isObject(value) && depth < MAX_DEPTH && Object.keys(value).length > 0) {
      for (const [key, inner] of Object.entries(value)) add(`${path}.${key}`, inner, depth + 1);
      return;
    }
    // `a.b` may be both a key and a path.
    let name = path;
    for (let copy = 2; flat.has(name); copy++) name = `${path} (${copy})`;
    const isScalar = typeof value !== 'object' || value === null;
    flat.set(name, isScalar ? (value as FlatAttributes[string]) : JSON.stringify(value));
  };
  const members = Array.isArray(attributes) ? fromPairs(attributes) : attributes;
  for (const [key, value] of Object.entries(membersOf(members))) add(key, value, 1);
  return Object.fromEntries(flat);
}

/** Of several texts, the first keeps a name that another repeats. */
export function readAttributes(...texts: (string | null)[]): FlatAttributes {
  const [own = {}, ...others] = texts.map((text) =>
    text === null ? {} : flatten(parseStoredJson(text)),
  );
  const added = others.flatMap((other) =>
    Object.entries(other).flatMap(([name, value]): [string, typeof value][] => {
      if (!Object.hasOwn(own, name)) return [[name, value]];
      return own[name] === value ? [] : [[`${name} (2)`, value]];
    }),
  );
  return { ...own, ...Object.fromEntries(added) };
}

export function readEvents(json: string | null): SpanDetail['events'] {
  const events = parseStoredJson(json);
  return (Array.isArray(events) ? events : []).filter(isObject).map((event) => {
    const nanos = event.timeUnixNano ?? event.time_unix_nano;
    const digits = /^\d+(?=\d{3}$)/.exec(JSON.stringify(nanos ?? null).replaceAll('"', ''))?.[0];
    const time = Number(digits ?? event.time ?? NaN);
    return {
      name: typeof event.name === 'string' ? event.name : '',
      time: Number.isFinite(time) ? micros(time) : null,
      attributes: flatten(event.attributes),
    };
  });
}

/** For the window, which cannot take a value of many megabytes. */
export const clipAttributes = (attributes: FlatAttributes, characters: number): FlatAttributes =>
  Object.fromEntries(
    Object.entries(attributes).map(([name, value]) => [
      name,
      typeof value === 'string' && value.length > characters
        ? `${value.slice(0, characters)}…`
        : value,
    ]),
  );
