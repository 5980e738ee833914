// What a query may name. docs/reference/queries.md describes each field.

export const QUERY_SIGNALS = ['logs', 'spans'] as const;
export type QuerySignal = (typeof QUERY_SIGNALS)[number];

export const MAX_QUERY_LENGTH = 4000;
export const MAX_QUERY_DEPTH = 20;
export const MAX_QUERY_TERMS = 100;
/** How many objects deep an attribute is sought. */
export const MAX_ATTRIBUTE_DEPTH = 12;

const SHARED_FIELDS = ['service', 'pod', 'node', 'namespace', 'trace', 'span'] as const;

/** The fields that rows of any source have. Any other name is an attribute's path. */
export const OWN_FIELDS = {
  logs: ['level', ...SHARED_FIELDS, 'message'],
  spans: ['operation', 'duration', 'status', 'kind', 'error', ...SHARED_FIELDS],
} as const;
export type OwnField<Signal extends QuerySignal = QuerySignal> =
  (typeof OWN_FIELDS)[Signal][number];

export function ownField<Signal extends QuerySignal>(
  signal: Signal,
  name: string,
): OwnField<Signal> | undefined {
  const fields: readonly OwnField<Signal>[] = OWN_FIELDS[signal];
  return fields.find((field) => field === name.toLowerCase());
}

/** `*:word` seeks the word wherever a bare one is sought, and in every attribute's value. */
export const ANY_FIELD = '*';

/** Reaches an attribute that has the name of an own field. */
export const ATTRIBUTE_PREFIX = 'attributes.';

/** The name by which a query means this attribute. */
export const attributeField = (signal: QuerySignal, path: string): string =>
  ownField(signal, path) ? ATTRIBUTE_PREFIX + path : path;
