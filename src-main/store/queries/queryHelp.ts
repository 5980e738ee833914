// What helps to write a query: the fields and values to choose from, and notices.
import type { FailureData } from '@contract/failure';
import type { QueryScope } from '@contract/query/calls';
import { quoted, termText } from '@contract/query/edit';
import { ANY_FIELD, attributeField, OWN_FIELDS, ownField } from '@contract/query/fields';
import { parseQuery } from '@contract/query/parse';
import { termsOf } from '@contract/query/terms';
import { LOG_LEVELS, type Facet } from '@contract/telemetry/logs';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { readAttributes } from '../attributes';
import { levelOfWordSql } from '../levels';
import { foldCaseSql } from '../messageText';
import { attributeSql } from '../query/attributeSql';
import { binder, type Bind } from '../query/binder';
import { logValuesSql, spanValuesSql, tableValueCountsSql } from '../query/fieldValues';
import { LOG_ATTRIBUTES, logQuerySql } from '../query/logQuery';
import { SPAN_ATTRIBUTES, spanQuerySql, withResourcesSql } from '../query/spanQuery';
import type { SqlValue, Store } from '../store';
import { fieldTable } from './fieldTables';
import { boundsOf, inRangeSql } from './logRange';
import { storeCache } from './storeCache';
import { microsOf, STARTS_IN_RANGE } from './traceRange';

const ROWS_FOR_FIELDS = 3000;
const ROWS_FOR_VALUES = 50_000;
const MAX_FIELDS = 1000;
const MAX_VALUES = 30;
const ANSWERS_KEPT = 50;
const MAX_VALUE_LENGTH = 200;
/** Longer documents are not worth reading for their names. */
const MAX_DOCUMENT_LENGTH = 50_000;

interface Rows {
  /** A table, perhaps with a WHERE. */
  from: string;
  params: Record<string, SqlValue>;
}

const rowsOf = (store: Store, { signal, range }: QueryScope): Rows =>
  signal === 'logs'
    ? { from: `logs WHERE ${inRangeSql(store, range)}`, params: {} }
    : { from: `spans WHERE ${STARTS_IN_RANGE}`, params: microsOf(range) };

/** About `size` rows from all over the range, and the same ones each time. */
async function sampleOf(store: Store, scope: QueryScope, size: number): Promise<Rows> {
  const { from, params } = rowsOf(store, scope);
  const { rows } = await store.one(
    `SELECT count(*) AS rows FROM ${from}`,
    params,
    z.object({ rows: z.int() }),
  );
  const key = scope.signal === 'logs' ? 'position' : 'start_us, duration_us';
  return { from: `${from} AND hash(${key}) % ${Math.ceil(rows / size) || 1} = 0`, params };
}

const knownFields = storeCache<string[]>(ANSWERS_KEPT);
const knownRows = storeCache<boolean>(ANSWERS_KEPT);

const fields = (store: Store, { scope }: { scope: QueryScope }): Promise<string[]> =>
  knownFields(store, scope, () => readFields(store, scope));

async function readFields(store: Store, scope: QueryScope): Promise<string[]> {
  const { from, params } = await sampleOf(store, scope, ROWS_FOR_FIELDS);
  const selects =
    scope.signal === 'logs'
      ? LOG_ATTRIBUTES.map(
          ({ table, key, shown }) =>
            `SELECT unnest(${shown}) AS document FROM ${table} WHERE ${key} IN (SELECT ${key} FROM ${from})`,
        )
      : [
          `SELECT unnest(${SPAN_ATTRIBUTES.documents}) AS document FROM ${withResourcesSql(`(FROM ${from})`)}`,
        ];
  const documents = await store.all(
    `SELECT DISTINCT document FROM (${selects.join(' UNION ALL ')})
     WHERE strlen(document) < ${MAX_DOCUMENT_LENGTH}`,
    params,
    z.object({ document: z.string() }),
  );
  const paths = documents.flatMap(({ document }) => Object.keys(readAttributes(document)));
  const commonest = [...Map.groupBy(paths, (path) => path)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_FIELDS)
    .map(([path]) => path)
    .sort();
  return [
    ...OWN_FIELDS[scope.signal],
    ...commonest.map((path) => attributeField(scope.signal, path)),
  ];
}

/** A table of each `value` of a field with its `count`, which may be that of a sample. */
async function valueCounts(
  store: Store,
  scope: QueryScope,
  field: string,
  bind: Bind,
): Promise<Rows> {
  const own = ownField(scope.signal, field);
  // The query that is being typed will need this table, and a sample takes half as long to read.
  const hasTable = scope.signal === 'logs' && !own && field !== ANY_FIELD;
  const table = hasTable ? await fieldTable(store, field, scope.range) : undefined;
  if (table && isDeepStrictEqual(table.range, scope.range) && table.isSmall) {
    return { from: `(${tableValueCountsSql(table)})`, params: {} };
  }
  // A service that seldom writes must still be offered, and a column is quick to read whole.
  const isOwn = own && !/^(trace|span)$/i.test(field);
  const rows = isOwn ? rowsOf(store, scope) : await sampleOf(store, scope, ROWS_FOR_VALUES);
  const valuesSql =
    scope.signal === 'logs'
      ? logValuesSql('chosen', field, bind, table)
      : spanValuesSql('chosen', field, bind);
  const from = `(WITH chosen AS NOT MATERIALIZED (FROM ${rows.from})
    SELECT value, count(*) AS count FROM (${valuesSql}) GROUP BY ALL)`;
  return { from, params: rows.params };
}

async function values(
  store: Store,
  { scope, field, part }: { scope: QueryScope; field: string; part: string },
): Promise<Facet[]> {
  const { bind, params } = binder('v');
  const counted = await valueCounts(store, scope, field, bind);
  return store.all(
    `FROM ${counted.from}
     WHERE length(value) <= ${MAX_VALUE_LENGTH} AND contains(${foldCaseSql('value')}, ${foldCaseSql(bind(part))})
     ORDER BY count DESC, value LIMIT ${MAX_VALUES}`,
    { ...counted.params, ...params },
    z.object({ value: z.string(), count: z.int() }),
  );
}

/** Each new query asks the same again, and would slow down its own search. */
const hasRow = (store: Store, { from, params }: Rows): Promise<boolean> =>
  knownRows(store, [from, params], async () => {
    const found = await store.all(`SELECT 1 FROM ${from} LIMIT 1`, params, z.unknown());
    return found.length > 0;
  });

async function isFieldInUse(store: Store, scope: QueryScope, field: string): Promise<boolean> {
  if (scope.signal === 'spans' || ownField('logs', field)) {
    const rows = rowsOf(store, scope);
    const querySql = scope.signal === 'logs' ? logQuerySql : spanQuerySql;
    const { sql, params } = querySql(termText(field, null, true));
    return hasRow(store, {
      from: `${rows.from} AND ${sql}`,
      params: { ...rows.params, ...params },
    });
  }
  // Asked of the attributes themselves, the search stops at the first that has the field.
  const bounds = await boundsOf(store, scope.range);
  for (const source of LOG_ATTRIBUTES) {
    const { bind, params } = binder('v');
    const exists = attributeSql(source, field, [{ kind: 'exists' }], bind);
    const from = `${source.table} WHERE ${bounds[source.key]} AND CASE WHEN ${source.has} THEN ${exists} END`;
    if (await hasRow(store, { from, params })) return true;
  }
  return false;
}

const isLevel = (store: Store, word: string): Promise<boolean> =>
  hasRow(store, {
    from: `range(1) WHERE lower($word) = 'none' OR ${levelOfWordSql('$word')} IS NOT NULL`,
    params: { word },
  });

export async function queryNotices(
  store: Store,
  { scope, query }: { scope: QueryScope; query: string },
): Promise<FailureData[]> {
  const parsed = parseQuery(query, scope.signal);
  if (!parsed || !(await hasRow(store, rowsOf(store, scope)))) return [];
  const notices: FailureData[] = [];
  for (const [field, terms] of Map.groupBy(termsOf(parsed), (term) => term.field)) {
    if (field === null || field === ANY_FIELD) continue;
    const own = ownField(scope.signal, field);
    if (own === 'level') {
      for (const { test } of terms) {
        if (test.kind !== 'equals' || (await isLevel(store, test.value))) continue;
        const params = { found: test.value, levels: LOG_LEVELS.join(', ') };
        notices.push({ code: 'query-unknown-level', params });
      }
    } else if (own !== 'message' && !(await isFieldInUse(store, scope, field))) {
      notices.push({ code: 'query-unknown-field', params: { field, text: quoted(`${field}:`) } });
    }
  }
  // `not found` reads as a phrase, and finds the opposite.
  const word = /(?:^|\s)not\s+(\p{L}+)(?:\s|$)/u.exec(query)?.[1];
  const isNegatedWord = termsOf(parsed).some(
    ({ field, test, isNegated }) =>
      isNegated && field === null && test.kind === 'equals' && test.value === word,
  );
  if (word && isNegatedWord) notices.push({ code: 'query-plain-not', params: { word } });
  return notices;
}

export const queryHelpQueries = {
  'query.fields': fields,
  'query.values': values,
  'query.notices': queryNotices,
};
