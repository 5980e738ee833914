import { ANY_FIELD, ownField, type OwnField } from '@contract/query/fields';
import { parseQuery } from '@contract/query/parse';
import type { Test } from '@contract/query/terms';
import { foldCaseSql } from '../messageText';
import { isOperationSql } from '../routes';
import { SPAN_TYPE } from '../spanLinks';
import { attributeSql } from './attributeSql';
import type { Bind } from './binder';
import { anyOf, compile, originSql, valueSql, withinSql, type Condition } from './compile';

/** Where a span's attributes are. `resource` is JSON, or the number of a row of `resources`. */
const attributesWith = (resource: string): { text: string; documents: string } => ({
  text: `concat(attributes, ${resource}, events)`,
  documents: `list_concat([attributes, ${resource}], try(json_extract(events, '$[*].attributes'))::VARCHAR[])`,
});

/** Joins `rows`, a table with the columns of `spans`, to what `SPAN_ATTRIBUTES` reads. */
export const withResourcesSql = (rows: string): string => `${rows} LEFT JOIN (
  SELECT resource_id::VARCHAR AS resource, attributes AS shared FROM resources
) USING (resource)`;
export const SPAN_ATTRIBUTES = attributesWith('coalesce(shared, resource)');

/** A shared resource is tested once, for all its spans. */
function hasAttributeSql(field: string, tests: Test[], bind: Bind): string {
  const shared = { text: 'attributes', documents: '[attributes]' };
  return anyOf([
    attributeSql(attributesWith('resource'), field, tests, bind),
    `resource IN (SELECT resource_id::VARCHAR FROM resources WHERE ${attributeSql(shared, field, tests, bind)})`,
  ]);
}

interface Setting {
  /** The condition on the spans from which routes are learnt. */
  scope: string;
  /** The condition on a span that counts as an error. */
  failed: string;
}

function ownSql(
  field: OwnField<'spans'>,
  test: Test,
  bind: Bind,
  { scope, failed }: Setting,
): string {
  const any = (...texts: string[]): string =>
    anyOf(texts.map((text) => valueSql(text, test, bind)));
  switch (field) {
    case 'operation':
      return test.kind === 'equals' && /[{?]/.test(test.value)
        ? anyOf([any('operation'), isOperationSql(bind(test.value), scope)])
        : any('operation');
    case 'duration':
      return any(test.kind === 'equals' ? 'duration_us::VARCHAR' : 'duration_us');
    case 'status':
      return any('status::VARCHAR', `if(${failed}, 'error', 'ok')`);
    case 'error':
      return any(`${failed}::VARCHAR`);
    case 'kind':
      return any('kind', SPAN_TYPE);
    default:
      return originSql(field, test, bind);
  }
}

/** The condition on a row of `spans` that a query states. */
export function spanQuerySql(
  text: string,
  { prefix = 'q', scope = 'true', failed = 'is_error' } = {},
): Condition {
  return compile(parseQuery(text, 'spans'), prefix, (field, tests, bind) => {
    if (field === null || field === ANY_FIELD) {
      const names = ['operation', 'service'].map(foldCaseSql);
      return anyOf([
        ...tests.flatMap((test) => names.map((name) => withinSql(name, test, bind))),
        ...(field === null ? [] : [hasAttributeSql(field, tests, bind)]),
      ]);
    }
    const own = ownField('spans', field);
    if (!own) return hasAttributeSql(field, tests, bind);
    return anyOf(tests.map((test) => ownSql(own, test, bind, { scope, failed })));
  });
}
