// Which of a row's fields are worth comparing.
import { attributeField, type QuerySignal } from '@contract/query/fields';
import type { FlatAttributes } from '@contract/telemetry/attributes';
import { fieldKey, LOG_FIELDS } from '../../logFieldNames';
import { ORIGIN_FIELDS } from '../../origin';
import type { Fields } from './rank';

/** A longer value is a text, and no one filters by it. */
const MAX_VALUE_LENGTH = 200;

const keysOf = (...lists: (readonly string[])[]): Set<string> =>
  new Set(lists.flat().map(fieldKey));
const ORIGIN_KEYS = keysOf(...Object.values(ORIGIN_FIELDS));
const { time, message, level, traceId, tracePath, spanId } = LOG_FIELDS;
/** What a log row's own columns were read from. */
const LINE_KEYS = keysOf(time, message, level, traceId, tracePath, spanId);

// These test a `fieldKey`.
const ONE_OFF_ID = /(?:trace|span|parent|req|request|correlation)\.?id$|timestamp$/;
const TELLS_OF_FAILURE =
  /^(?:err|error|exception|stack|stacktrace)(?:\.|$)|(?:^|\.)(?:status|status\.?(?:code|description|message)|grpc\.code)$/;
const TELLS_OF_DURATION = /duration|latency|elapsed|took|(?:response|request|resp)\.?time/;

/** Fields that differ because of how the rows were chosen. */
export type Restates = (field: string) => boolean;
export const restatesFailure: Restates = (field) => TELLS_OF_FAILURE.test(fieldKey(field));
export const restatesDuration: Restates = (field) => TELLS_OF_DURATION.test(fieldKey(field));

/** Adds a row's own columns and its attributes, each under its name in a query. */
export function addFields(
  fields: Fields,
  signal: QuerySignal,
  columns: Record<string, string | null>,
  attributes: FlatAttributes,
  isLeftOut: Restates,
): Fields {
  const add = (field: string, value: FlatAttributes[string]): void => {
    const text = String(value ?? '');
    // A list is given as its JSON, by which no query finds it.
    if (text === '' || /^[[{]/.test(text) || text.length > MAX_VALUE_LENGTH) return;
    fields.set(field, (fields.get(field) ?? new Set<string>()).add(text));
  };
  for (const [field, value] of Object.entries(columns)) if (!isLeftOut(field)) add(field, value);
  const own = Object.values(columns);
  for (const [field, value] of Object.entries(attributes)) {
    const key = fieldKey(field);
    const isCopy = ORIGIN_KEYS.has(key)
      ? own.includes(`${value}`)
      : signal === 'logs' && LINE_KEYS.has(key);
    if (!isCopy && !ONE_OFF_ID.test(key) && !isLeftOut(field))
      add(attributeField(signal, field), value);
  }
  return fields;
}
