// Reads attributes in SQL, from JSON as its source wrote it: an object, or OTLP's list of pairs.
import { ANY_FIELD, ATTRIBUTE_PREFIX, MAX_ATTRIBUTE_DEPTH } from '@contract/query/fields';
import { escapeRegex, isNumberText, type Test } from '@contract/query/terms';
import { foldCaseSql } from '../messageText';
import type { Bind } from './binder';
import { anyOf, isLongInteger, valueSql, withinSql } from './compile';

/**
 * A list of `{key, items}`. A member's items are those of its array, or else its one value. An
 * object is not read as a map, since loggers do write a key twice.
 */
const membersSql = (node: string): string => `coalesce(CASE
  WHEN prefix(${node}, '{') THEN list_transform(
    try(list_zip(json_keys(${node}), json_extract(${node}, '$.*'))),
    lambda pair: {key: pair[1], items: CASE
      WHEN prefix(pair[2], '[') THEN json_extract(pair[2], '$[*]') ELSE [pair[2]] END})
  WHEN prefix(${node}, '[') THEN list_transform(
    try(json_transform(${node}, '[{"key":"VARCHAR","value":"JSON"}]')),
    lambda pair: {key: pair.key, items: CASE
      WHEN prefix(pair.value, '{"array') THEN list_transform(
        json_extract(pair.value, '$.*.values[*].*'), lambda item: coalesce(item->'values', item))
      WHEN prefix(pair.value, '{"kvlist') THEN json_extract(pair.value, '$.*.values')
      ELSE json_extract(pair.value, '$.*') END})
  END, [])`;

/** Moves each `{rest, node}` down by every key that starts the rest of its path. */
const descendSql = (places: string): string => `flatten(list_transform(${places}, lambda here: CASE
  WHEN here.rest = '' THEN [here]
  ELSE flatten(list_transform(
    list_filter(${membersSql('here.node')}, lambda member: prefix(here.rest, ${foldCaseSql('member.key')} || '.')),
    lambda member: list_transform(
      member.items, lambda item: {rest: here.rest[length(member.key) + 2:], node: item::VARCHAR})
  )) END))`;

/** The paths that a field may mean. Some sources do keep their attributes under `attributes`. */
export const pathsOf = (field: string): string[] =>
  field.toLowerCase().startsWith(ATTRIBUTE_PREFIX)
    ? [field, field.slice(ATTRIBUTE_PREFIX.length)]
    : [field];

/** Walks `document` key by key. That is slow, so an object's own keys are looked at first. */
function walkedValuesSql(field: string, bind: Bind): string {
  const paths = pathsOf(field).map((path) => foldCaseSql(bind(`${path}.`)));
  let places = `[${paths.map((path) => `{rest: ${path}, node: ltrim(document)}`).join()}]`;
  const depth = Math.min(field.split('.').length, MAX_ATTRIBUTE_DEPTH);
  for (let step = 0; step < depth; step++) places = descendSql(places);
  const leadsOn = anyOf(paths.map((path) => `prefix(${path}, ${foldCaseSql('key')} || '.')`));
  return `CASE
    WHEN prefix(document, '{') AND len(list_filter(try(json_keys(document)), lambda key: ${leadsOn})) = 0 THEN []
    ELSE list_transform(
      list_filter(${places}, lambda here: here.rest = '' AND here.node <> 'null'), lambda here: here.node)
  END`;
}

/**
 * RE2 ignores case three times as fast where an expression starts with a letter of just two forms.
 * `s` and `k` have a third in Unicode.
 */
const withQuickStart = (text: string): string => text.replace(/^(?:[sk]|\.\*)+/i, '');

/** Short enough to spell out, and without anything that JSON would escape. */
export const isPlainPath = (path: string): boolean => /^[\w@-]+(?:\.[\w@-]+){0,4}$/.test(path);

/** `a.b` as `"a"."b"` and as `"a.b"`. */
function spellings(path: string): string[] {
  const [first = '', ...rest] = path.split('.');
  return rest.reduce(
    (starts, key) => starts.flatMap((start) => [`${start}"."${key}`, `${start}.${key}`]),
    [first],
  );
}

/** One look-up in a document, which finds a value that is where and as the path spells it. */
function lookedUpSql(document: string, field: string, bind: Bind): string {
  const paths = pathsOf(field).flatMap(spellings);
  const scalar = String.raw`"(?:[^"\\]|\\.)*"|[\w.+-]+`;
  const pair = String.raw`"key": ?"(?:${pathsOf(field).map(escapeRegex).join('|')})", ?"value": ?\{"\w+": ?(${scalar})\}`;
  return `CASE
    WHEN prefix(${document}, '{') THEN list_filter(
      try(json_extract(${document}, [${paths.map((path) => bind(`$."${path}"`)).join()}])),
      lambda one: one IS NOT NULL)[1]::VARCHAR
    WHEN NOT contains(${document}, 'kvlist') THEN regexp_extract(${document}, ${bind(pair)}, 1)
  END`;
}

/** Expressions for a path's last key. A longer key may end as `end` does, which is far quicker. */
function lastKeyOf(field: string): { key: string; end: string } {
  const last = field.split('.').at(-1) ?? '';
  return { key: `[."]${last}"`, end: `${withQuickStart(last)}"` };
}

const holdsSql = (text: string, pattern: string, bind: Bind): string =>
  `regexp_matches(${text}, ${bind(pattern)}, 'is')`;

/** Walking is slow. Where the last key occurs only once, a value that is looked up is the only one. */
function soleValueSql(document: string, field: string, bind: Bind): string {
  const { key, end } = lastKeyOf(field);
  const isRepeated = `CASE WHEN ${holdsSql(document, `${end}.*${end}`, bind)}
    THEN ${holdsSql(document, `${key}.*${key}`, bind)} ELSE false END`;
  return `CASE WHEN NOT ${isRepeated} THEN ${lookedUpSql(document, field, bind)} END`;
}

/** An array's items, and what stands beside a null, must be walked to. */
const IS_SOLE = `sole[1] NOT IN ('', '[', 'n')`;

/**
 * SQL for the JSON of each value at a dotted path, in a list of documents. Any dot may be nesting
 * or part of a key, and arrays are looked into.
 */
export function valuesSql(documents: string, field: string, bind: Bind): string {
  const walked = walkedValuesSql(field, bind);
  if (!isPlainPath(field)) {
    return `flatten(list_transform(${documents}, lambda document: ${walked}))`;
  }
  const { key, end } = lastKeyOf(field);
  return `flatten(list_transform(${documents}, lambda document: CASE
    WHEN ${holdsSql('document', end, bind)} THEN list_transform(
      [${soleValueSql('document', field, bind)}],
      lambda sole: CASE WHEN ${IS_SOLE} THEN [sole] WHEN ${holdsSql('document', key, bind)} THEN ${walked} END
    )[1] END))`;
}

/**
 * Selects `key` and each such value `found` from `rows`. Where `text` is the one document of a row,
 * most are spared the lambdas, which DuckDB sets up anew for every few rows.
 */
export function valueRowsSql(
  rows: string,
  source: { key: string; text: string; documents: string; isOneDocument: string },
  field: string,
  bind: Bind,
): string {
  const sole = isPlainPath(field)
    ? `CASE WHEN ${source.isOneDocument} THEN ${soleValueSql(source.text, field, bind)} END`
    : 'NULL::VARCHAR';
  return `
    SELECT ${source.key},
      unnest(CASE WHEN ${IS_SOLE} THEN [sole] ELSE list_distinct(${valuesSql(source.documents, field, bind)}) END) AS found
    FROM (SELECT *, ${sole} AS sole FROM ${rows})`;
}

/** The pieces of a text that JSON writers do not escape. */
const plainPieces = (text: string): string[] => text.match(/[a-z\d_]+/gi) ?? [];
const longestPiece = (text: string): string =>
  plainPieces(text).reduce((a, b) => (b.length > a.length ? b : a), '');

const MAX_HINT_PIECES = 5;

/** SQL for whether a text has the keys of a path one after another, or '' if nothing tells. */
function mayHavePathSql(text: string, field: string, bind: Bind): string {
  const path = pathsOf(field).at(-1) ?? '';
  const pieces = plainPieces(path).slice(-MAX_HINT_PIECES);
  const start = withQuickStart(pieces.join('.*'));
  if (start === '') return '';
  // A key ends at a quote, which a wrapper escapes, or at the colon of a level before a message.
  const end = /\w$/.test(path) ? String.raw`[\\":\s]` : '';
  const inOrder = holdsSql(text, start + end, bind);
  // In OTLP, a group's key may follow its members.
  return path.includes('.') ? `(${inOrder} OR contains(${text}, 'kvlist'))` : inOrder;
}

/** An expression that any JSON with this value matches. 500 may be written 5.0E2. */
function hintOf(test: Test): string {
  if (test.kind !== 'equals') return '';
  if (!isNumberText(test.value)) return withQuickStart(longestPiece(test.value));
  return Array.from(test.value.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '')).join('\\.?');
}

/** SQL that rules out most texts without the field or the values, far quicker than parsing. */
export function mayHoldSql(text: string, field: string, tests: Test[], bind: Bind): string {
  const value = tests.map(hintOf).join('|');
  const holds = [mayHavePathSql(text, field, bind), value && holdsSql(text, value, bind)];
  return holds.filter(Boolean).join(' AND ') || `${text} IS NOT NULL`;
}

export const textOfJsonSql = (json: string): string => `json_extract_string(${json}, '$')`;

export function jsonValueSql(json: string, test: Test, bind: Bind): string {
  const asText = valueSql(textOfJsonSql(json), test, bind);
  if (test.kind === 'wildcard') return `(${asText} AND NOT prefix(${json}, '{'))`;
  if (test.kind !== 'equals' || !isNumberText(test.value) || isLongInteger(test.value)) {
    return asText;
  }
  // A string keeps its quotes here, so only numbers are equal by their value.
  return `(${asText} OR try_cast(${json} AS DOUBLE) = ${bind(test.value)}::DOUBLE)`;
}

/** A list of pairs has its keys as values, so only what is under `value` counts there. */
function anywhereSql(documents: string, tests: Test[], bind: Bind): string {
  const leaves = `flatten(list_transform(${documents}, lambda document: try(CASE
    WHEN prefix(document, '[') THEN json_extract(document, '$..value..*')
    ELSE json_extract(document, '$..*') END)))`;
  const folded = foldCaseSql(textOfJsonSql('leaf'));
  const holds = anyOf(tests.map((test) => withinSql(folded, test, bind)));
  return `len(list_filter(${leaves}, lambda leaf: NOT regexp_matches(leaf, '^[\\[{]') AND ${holds})) > 0`;
}

/** SQL for whether any value of an attribute passes any test. `text` holds all the documents. */
export function attributeSql(
  { text, documents }: { text: string; documents: string },
  field: string,
  tests: Test[],
  bind: Bind,
): string {
  const passes = (): string => `len(list_filter(${valuesSql(documents, field, bind)},
    lambda found: ${anyOf(tests.map((test) => jsonValueSql('found', test, bind)))})) > 0`;
  return `CASE WHEN ${mayHoldSql(text, field, tests, bind)}
    THEN ${field === ANY_FIELD ? anywhereSql(documents, tests, bind) : passes()} END`;
}
