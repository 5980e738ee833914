import { ANY_FIELD, ownField, type OwnField } from '@contract/query/fields';
import { parseQuery } from '@contract/query/parse';
import { termsOf, type Query, type Test } from '@contract/query/terms';
import { LOG_LEVELS } from '@contract/telemetry/logs';
import type { TimeRange } from '@contract/time';
import { levelOfWordSql } from '../levels';
import { isWrappedSql, queriedFieldsSql, seekSql, wrapperFieldsSql } from '../wrappedMessages';
import { attributeSql, jsonValueSql } from './attributeSql';
import type { Bind } from './binder';
import {
  anyOf,
  compile,
  originSql,
  valueSql,
  withinSql,
  type Condition,
  type FieldSql,
} from './compile';

/** A table that holds attributes. All but `key`, by which `logs` names its rows, is SQL. */
export interface AttributeSource {
  table: string;
  key: 'place' | 'message_id';
  /** Whether a row has attributes at all. */
  has: string;
  /** All of a row's documents as one text. */
  text: string;
  documents: string;
  isOneDocument: string;
  /** The documents whose fields are offered. */
  shown: string;
}

/** Where a row's attributes are: its source's, and those of a message that is itself structured. */
export const LOG_ATTRIBUTES: readonly [AttributeSource, AttributeSource] = [
  {
    table: 'log_attributes',
    key: 'place',
    has: 'true',
    // Most rows have only one of them, which is then not copied.
    text: 'coalesce(fields || attributes, fields, attributes)',
    documents: '[fields, attributes]',
    isOneDocument: 'fields IS NULL OR attributes IS NULL',
    shown: '[fields, attributes]',
  },
  {
    table: 'messages',
    key: 'message_id',
    has: isWrappedSql('text'),
    text: 'text',
    documents: queriedFieldsSql('text'),
    isOneDocument: 'false',
    shown: wrapperFieldsSql('text'),
  },
];

/** For each of those keys, a condition that the rows in question pass. */
export type LogBounds = Record<AttributeSource['key'], string>;

const NO_BOUNDS: LogBounds = { place: 'true', message_id: 'true' };

/** One attribute's values in a range of time. */
export interface FieldTable {
  /** Each row's `position`, with each JSON value `found`. */
  rows: string;
  /** Each of those values once, with the `count` of its positions. */
  values: string;
  range: TimeRange;
  /** Its values are quick to read whole, and their rows fit in memory. */
  isSmall: boolean;
}

/** What only saves time. */
export interface Shortcuts {
  bounds?: LogBounds;
  /** By attribute. */
  tables?: ReadonlyMap<string, FieldTable | undefined>;
  /** By attribute, in place of `LOG_ATTRIBUTES`. */
  sources?: ReadonlyMap<string, AttributeSource[]>;
}

/** The attributes that a query names, each once. */
export function attributesIn(query: Query | null): string[] {
  const fields = new Set((query ? termsOf(query) : []).flatMap(({ field }) => field ?? []));
  return [...fields].filter((field) => field !== ANY_FIELD && !ownField('logs', field));
}

const severitySql = (level: string): string =>
  `list_position(['${LOG_LEVELS.toReversed().join("', '")}'], ${level})`;

function levelSql(test: Test, bind: Bind): string {
  if (test.kind === 'between') {
    return test.bounds
      .map(
        ({ operator, value }) => `${severitySql('level')} ${operator} ${severitySql(bind(value))}`,
      )
      .join(' AND ');
  }
  if (test.kind !== 'equals') return valueSql('level', test, bind);
  if (test.value.toLowerCase() === 'none') return 'level IS NULL';
  return `level = ${levelOfWordSql(bind(test.value))}`;
}

function messageSql(test: Test, bind: Bind): string {
  const needle = test.kind === 'equals' ? test.value : test.kind === 'wildcard' ? test.pattern : '';
  return seekSql(needle, (folded) => withinSql(folded, test, bind));
}

const ownSql = (field: Exclude<OwnField<'logs'>, 'message'>, test: Test, bind: Bind): string =>
  field === 'level' ? levelSql(test, bind) : originSql(field, test, bind);

/** SQL for whether a row of a field table's `values` passes any of the tests. */
export const passesTestsSql = (tests: Test[], bind: Bind): string =>
  anyOf(tests.map((test) => jsonValueSql('found', test, bind)));

const positionsInSql = ({ rows, values }: FieldTable, tests: Test[], bind: Bind): string =>
  `SELECT position FROM ${rows}
   WHERE found IN (SELECT found FROM ${values} WHERE ${passesTestsSql(tests, bind)})`;

export function termSql({ bounds = NO_BOUNDS, tables, sources }: Shortcuts): FieldSql {
  const among = (key: keyof LogBounds, table: string, condition: string): string =>
    `${key} IN (SELECT ${key} FROM ${table} WHERE ${bounds[key]} AND ${condition})`;
  return (field, tests, bind) => {
    const inMessage = (): string =>
      among('message_id', 'messages', anyOf(tests.map((test) => messageSql(test, bind))));
    const inAttributes = (path: string): string[] =>
      (sources?.get(path) ?? LOG_ATTRIBUTES).map((source) => {
        const passes = attributeSql(source, path, tests, bind);
        return among(source.key, source.table, `CASE WHEN ${source.has} THEN ${passes} END`);
      });
    if (field === null) return inMessage();
    if (field === ANY_FIELD) return anyOf([inMessage(), ...inAttributes(field)]);
    const table = tables?.get(field);
    if (table) return `position IN (${positionsInSql(table, tests, bind)})`;
    const own = ownField('logs', field);
    if (own === 'message') return inMessage();
    return anyOf(own ? tests.map((test) => ownSql(own, test, bind)) : inAttributes(field));
  };
}

/** The condition on a row of `logs` that a query states. */
export const logQuerySql = (text: string, shortcuts: Shortcuts = {}): Condition =>
  compile(parseQuery(text, 'logs'), 'q', termSql(shortcuts));

/** Selects the position of each row in `scope` that passes one term, and perhaps of others. */
export function termPositionsSql(scope: string, shortcuts: Shortcuts): FieldSql {
  return (field, tests, bind) => {
    const table = field === null ? undefined : shortcuts.tables?.get(field);
    return table
      ? positionsInSql(table, tests, bind)
      : `SELECT position FROM logs WHERE ${scope} AND ${termSql(shortcuts)(field, tests, bind)}`;
  };
}
