import { z } from 'zod';

export type JsonObject = Record<string, unknown>;

/** Undefined for text that is not JSON. */
export function parseJson(text: string, revive?: Parameters<JSON['parse']>[1]): unknown {
  try {
    return JSON.parse(text, revive);
  } catch {
    return undefined;
  }
}

/** Past 15 digits, a number may not survive being parsed and written again. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:\d{16}|[\d.]+[eE]\+?\d)/;

/** As `parseJson`, but an integer too long for a number keeps its digits. */
export function parseExactly(text: string): unknown {
  const revive = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && context?.source
      ? JSON.rawJSON(context.source)
      : value;
  return parseJson(text, LONG_NUMBER.test(text) ? revive : undefined);
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

/** Empty for what is no list. */
export const itemsOf = (value: unknown): unknown[] => (isList(value) ? value : []);

/** Empty for what is no object. */
export const membersOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const hasOnly = (value: JsonObject, names: readonly string[]): boolean =>
  Object.keys(value).every((name) => names.includes(name));

/** A string as it is, and any other value as JSON. */
export const textOf = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value ?? null);

/** The values at a path such as `.data.*`, in which `*` is any item of a list. */
export function valuesAt(value: unknown, path: string): unknown[] {
  let values = [value];
  for (const name of path.split('.').slice(1)) {
    values = name === '*' ? values.flatMap(itemsOf) : values.map((each) => membersOf(each)[name]);
  }
  return values.filter((each) => each !== undefined);
}

/** Unlike `z.record`, this copies nothing and keeps a member named `__proto__`. */
export const objectSchema = z.custom<JsonObject>(isObject);

/** Go writes an empty list as null, or leaves it out. */
export const listSchema = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

/** The same schema, several times quicker. It is compiled at its first use, and not at launch. */
export const compiled = <Value>(schema: z.ZodType<Value>): z.ZodType<Value> =>
  z.lazy(() => z.compile(schema));
