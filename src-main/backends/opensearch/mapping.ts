// Which of the usual fields the indices have, and how each can be searched.
import { Failure, type FailureData } from '@contract/failure';
import { z } from 'zod';
import { fieldKey, LOG_FIELDS } from '../../store/logFieldNames';
import type { FieldNames } from '../log-rows/usualFields';
import { MUST_MATCH, type SearchApi } from './searchApi';

const DATES = ['date', 'date_nanos'];
const KEYWORDS = ['keyword', 'constant_keyword'];
const WITHOUT_VALUE = ['unmapped', 'object', 'nested', 'flat_object', 'flattened', 'passthrough'];
const MAX_LISTED = 5;

const capabilitySchema = z.object({
  searchable: z.boolean(),
  aggregatable: z.boolean(),
  /** Left out where all indices agree. */
  indices: z.array(z.string()).optional(),
});
const capabilitiesSchema = z.object({
  indices: z.array(z.string()),
  fields: z.record(z.string(), z.record(z.string(), capabilitySchema)),
});
type Capabilities = z.infer<typeof capabilitiesSchema>;

export interface OriginField {
  name: string;
  /** Between them, these hold its whole value in every index. Empty if some index has only words. */
  exact: string[];
  /** One of those, by which every index can group. */
  groupable?: string;
}

export interface Mapping {
  time: string;
  service: OriginField[];
  pod: OriginField[];
  node: OriginField[];
  has(name: string): boolean;
  /** Indices whose lines no search by `time` finds. */
  gaps: FailureData[];
}

/** The indices in which a field has a type that `isWanted`. */
function indicesWith(
  all: Capabilities,
  name: string,
  isWanted: (type: string) => boolean,
): string[] {
  return Object.entries(all.fields[name] ?? {}).flatMap(([type, { indices = all.indices }]) =>
    isWanted(type) ? indices : [],
  );
}

const hasValue = (type: string): boolean => !WITHOUT_VALUE.includes(type);
const isKeyword = (type: string): boolean => KEYWORDS.includes(type);
const isDate = (type: string): boolean => DATES.includes(type);

function originField(all: Capabilities, name: string): OriginField | null {
  const typesOf = (field: string): [string, z.infer<typeof capabilitySchema>][] =>
    Object.entries(all.fields[field] ?? {}).filter(([type]) => hasValue(type));
  const types = typesOf(name);
  // An index refuses any query about a field that it does not search.
  if (types.length === 0 || !types.every(([, { searchable }]) => searchable)) return null;
  const covers = (fields: string[]): boolean => {
    const covered = new Set(fields.flatMap((field) => indicesWith(all, field, isKeyword)));
    return indicesWith(all, name, hasValue).every((index) => covered.has(index));
  };
  const exact = [name, `${name}.keyword`].filter((field) => covers([field]));
  const either = [name, `${name}.keyword`];
  return {
    name,
    exact: exact.length > 0 ? exact.slice(0, 1) : covers(either) ? either : [],
    groupable: exact.find((field) => typesOf(field).every(([, own]) => own.aggregatable)),
  };
}

const listed = (names: string[]): string =>
  [...names.slice(0, MAX_LISTED), ...(names.length > MAX_LISTED ? ['…'] : [])].join(', ') || '–';

/** Asks the server. `mappedTime` is the only name tried, if given. */
export async function readMapping(
  api: SearchApi,
  names: FieldNames,
  mappedTime: string | undefined,
  signal?: AbortSignal,
): Promise<Mapping> {
  const query = { ...MUST_MATCH, fields: '*', include_unmapped: 'true' };
  const path = `${api.indexPath}/_field_caps`;
  const all = await api.ask({ path, query, signal }, capabilitiesSchema);
  const spellings = Map.groupBy(Object.keys(all.fields), fieldKey);
  const present = (wanted: readonly string[]): string[] => [
    ...new Set(wanted.flatMap((name) => spellings.get(fieldKey(name)) ?? [])),
  ];

  const isDateField = (name: string): boolean => indicesWith(all, name, isDate).length > 0;
  const times = mappedTime === undefined ? present(LOG_FIELDS.time) : [mappedTime];
  const time = times.find(isDateField);
  if (time === undefined) {
    const dates = listed(Object.keys(all.fields).filter(isDateField));
    const field = mappedTime ?? '@timestamp';
    throw new Failure('log-index-no-time', { index: api.index, field, dates });
  }
  const timed = new Set(indicesWith(all, time, isDate));
  const withOtherTime = present([time, ...LOG_FIELDS.time])
    .flatMap((name) => indicesWith(all, name, hasValue))
    .filter((index) => !timed.has(index));
  const params = { indices: listed([...new Set(withOtherTime)]), field: time };

  const fieldsOf = (role: keyof FieldNames): OriginField[] =>
    present(names[role]).flatMap((name) => originField(all, name) ?? []);
  return {
    time,
    service: fieldsOf('service'),
    pod: fieldsOf('pod'),
    node: fieldsOf('node'),
    has: (name) => spellings.has(fieldKey(name)),
    gaps: withOtherTime.length > 0 ? [{ code: 'log-index-other-time', params }] : [],
  };
}
