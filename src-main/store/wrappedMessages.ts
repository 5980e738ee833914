// Some sources give a whole structured line as a row's message. It is stored as it came, and
// unwrapped when it is shown or queried.
import { sqlText } from './database';
import { LOG_FIELDS } from './logFieldNames';
import { foldCaseSql } from './messageText';
import { searchHintOf } from './searchHint';

/** How a shipper writes a line of which it kept two fields: `severity:info,message:paid`. */
const LEVEL_PREFIX = String.raw`^(?i:(severity|level):\s*([a-z]+)\s*,\s*(?:message|msg): ?)`;
const JSON_START = String.raw`^\s*\{\s*"`;

const MESSAGE_PATHS = [...LOG_FIELDS.message, 'Message', 'MESSAGE', 'Body'].map((name) =>
  sqlText(`/${name.replaceAll('.', '/')}`),
);

export const startsAsJsonSql = (text: string): string => `regexp_matches(${text}, '${JSON_START}')`;
const isJsonSql = (text: string): string => `${startsAsJsonSql(text)} AND json_valid(${text})`;

export const isWrappedSql = (text: string): string =>
  `regexp_matches(${text}, '${JSON_START}|${LEVEL_PREFIX}')`;

/** The first message field of valid JSON that holds a text. */
const messageInSql = (json: string): string => `json_extract_string(list_filter(
  try(json_extract(${json}, [${MESSAGE_PATHS.join()}])), lambda one: prefix(one, '"') AND one <> '""'
)[1], '$')`;

/** SQL for a list of the JSON objects in a message. A container runtime puts one in another. */
export const wrapperFieldsSql = (text: string): string => `CASE
  WHEN NOT ${startsAsJsonSql(text)} THEN []
  WHEN contains(${text}, '"{') THEN [${text}, ${messageInSql(text)}]
  ELSE [${text}] END`;

/** The same, or the level before a message. That is no attribute, but users will ask for it. */
export const queriedFieldsSql = (text: string): string => `CASE
  WHEN regexp_matches(${text}, '${LEVEL_PREFIX}')
    THEN [regexp_replace(regexp_extract(${text}, '${LEVEL_PREFIX}'), '${LEVEL_PREFIX}', '{"\\1":"\\2"}')]
  ELSE ${wrapperFieldsSql(text)} END`;

/** SQL for the message inside a wrapper, or NULL. */
export const unwrappedSql = (text: string): string => `nullif(CASE
  WHEN regexp_matches(${text}, '${LEVEL_PREFIX}') THEN regexp_replace(${text}, '${LEVEL_PREFIX}', '')
  WHEN ${isJsonSql(text)} THEN list_transform([${messageInSql(text)}], lambda line: rtrim(
    coalesce(CASE WHEN ${isJsonSql('line')} THEN ${messageInSql('line')} END, line), chr(13) || chr(10)
  ))[1]
  END, '')`;

/** Characters that some writer of JSON escapes. */
const ESCAPED = /[^ -~]|["'\\/<>&=+]/;

/**
 * SQL for whether a row of `messages` holds `needle`, given that for a text whose case is folded.
 * What is shown unwrapped is found, though its JSON spells it with escapes.
 */
export function seekSql(needle: string, holds: (folded: string) => string): string {
  const hint = searchHintOf(needle);
  const mayHold = hint ? `contains(folded, ${sqlText(hint)})` : 'true';
  const asWritten =
    hint === needle.toLowerCase() ? holds('folded') : `(${mayHold} AND ${holds('folded')})`;
  if (!ESCAPED.test(needle)) return asWritten;
  return `(${asWritten} OR CASE
    WHEN prefix(folded, '{') AND contains(folded, '\\') AND (${mayHold} OR contains(folded, '\\u'))
    THEN ${holds(foldCaseSql(unwrappedSql('text')))} END IS TRUE)`;
}
