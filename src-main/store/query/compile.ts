// Turns a parsed query into SQL. Whatever the user typed goes through a `Bind`, never as it is.
import { isNumberText, type Bound, type Query, type Test } from '@contract/query/terms';
import { foldCaseSql } from '../messageText';
import { idKeySql } from '../spanLinks';
import { binder, type Bind } from './binder';

export interface Condition {
  /** NULL counts as no, as it does in a WHERE. */
  sql: string;
  params: Record<string, string>;
}

/** SQL for whether a field passes any of the tests. NULL counts as no. */
export type FieldSql = (field: string | null, tests: Test[], bind: Bind) => string;

export const anyOf = (conditions: string[]): string => `(${conditions.join(' OR ')})`;

/** How a query's parts are made and put together. */
export interface Logic<Part> {
  /** Whether a field passes any of the tests. */
  term: (field: string | null, tests: Test[]) => Part;
  not: (part: Part) => Part;
  and: (parts: Part[]) => Part;
  or: (parts: Part[]) => Part;
}

export function foldQuery<Part>(query: Query, logic: Logic<Part>): Part {
  const partOf = (node: Query): Part => foldQuery(node, logic);
  if (query.type === 'term') return logic.term(query.field, [query.test]);
  if (query.type === 'not') return logic.not(partOf(query.part));
  if (query.type === 'and') return logic.and(query.parts.map(partOf));
  // A field is read once for all of its alternatives.
  const terms = query.parts.filter((part) => part.type === 'term');
  return logic.or([
    ...Array.from(
      Map.groupBy(terms, ({ field }) => field),
      ([field, own]) =>
        logic.term(
          field,
          own.map(({ test }) => test),
        ),
    ),
    ...query.parts.filter((part) => part.type !== 'term').map(partOf),
  ]);
}

export function compile(query: Query | null, prefix: string, fieldSql: FieldSql): Condition {
  const { bind, params } = binder(prefix);
  const conditions: Logic<string> = {
    term: (field, tests) => `(${fieldSql(field, tests, bind)})`,
    // Only here must NULL become false. Around every term, that would keep DuckDB from using joins.
    not: (part) => `(NOT coalesce(${part}, false))`,
    and: (parts) => `(${parts.join(' AND ')})`,
    or: anyOf,
  };
  return { sql: query ? foldQuery(query, conditions) : 'true', params };
}

/** A double cannot tell such integers from their neighbours. */
export const isLongInteger = (text: string): boolean => /^[+-]?\d{16,38}$/.test(text);

function boundSql(text: string, { operator, value }: Bound, bind: Bind): string {
  if (!isNumberText(value)) {
    return `(regexp_matches(${text}, '^\\d{4}-') AND upper(${text}) ${operator} upper(${bind(value)}))`;
  }
  const type = isLongInteger(value) ? 'HUGEINT' : 'DOUBLE';
  return `(isfinite(try_cast(${text} AS DOUBLE))
    AND try_cast(${text} AS ${type}) ${operator} ${bind(value)}::${type})`;
}

/** Tests the whole of a value. */
export function valueSql(text: string, test: Test, bind: Bind): string {
  switch (test.kind) {
    case 'exists':
      return `${text} IS NOT NULL`;
    case 'equals':
      return `${foldCaseSql(text)} = ${foldCaseSql(bind(test.value))}`;
    case 'wildcard':
      return `regexp_full_match(${text}, ${bind(test.pattern)}, 'is')`;
    case 'between':
      return `(${test.bounds.map((bound) => boundSql(text, bound, bind)).join(' AND ')})`;
  }
}

/** Seeks a word anywhere in a text whose case is folded. */
export function withinSql(folded: string, test: Test, bind: Bind): string {
  if (test.kind === 'equals') return `contains(${folded}, ${foldCaseSql(bind(test.value))})`;
  if (test.kind === 'wildcard') return `regexp_matches(${folded}, ${bind(test.pattern)}, 'is')`;
  return 'true';
}

/** The fields that logs and spans share. */
export function originSql(
  field: 'service' | 'pod' | 'node' | 'namespace' | 'trace' | 'span',
  test: Test,
  bind: Bind,
): string {
  if (field !== 'trace' && field !== 'span') return valueSql(field, test, bind);
  return test.kind === 'equals'
    ? `${idKeySql(`${field}_id`)} = ${idKeySql(bind(test.value))}`
    : valueSql(`${field}_id`, test, bind);
}
