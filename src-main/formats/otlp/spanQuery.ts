// The one mapping of OTLP's spans, in SQL. A record's cells are a resource's service, pod, node,
// namespace and shared attributes, and then an object with its `scopeSpans`.
import { sqlText } from '../../store/database';
import { SPAN_KINDS, type SpanKind } from '../../store/model';
import type { BulkQuery } from '../../store/rowSink';
import {
  GRPC_ATTRIBUTE,
  grpcCodeOfNameSql,
  HTTP_ATTRIBUTES,
  isGrpcFailureSql,
  OLDER_GRPC_ATTRIBUTES,
  SERVER_ERROR,
} from '../../store/spanStatus';
import { MAX_MICROS } from '../../store/timeSql';
import { SCOPE } from './values';

/** JSON holds none, so its cells need no quotes. */
export const DELIMITER = '\x01';

const TEXT = 'VARCHAR';
/** Lists of attributes and events stay JSON text, which is how the store keeps them. */
const LIST = 'JSON';
const IDS = { traceId: TEXT, spanId: TEXT, traceState: TEXT };
const SPAN = {
  ...IDS,
  parentSpanId: TEXT,
  name: TEXT,
  kind: TEXT,
  startTimeUnixNano: TEXT,
  endTimeUnixNano: TEXT,
  status: { code: TEXT, message: TEXT },
  attributes: LIST,
  events: LIST,
  links: [{ ...IDS, attributes: LIST }],
};
const SCOPE_SPANS = { scope: { name: TEXT, version: TEXT, attributes: LIST }, spans: [SPAN] };

const transform = (json: string, shape: object): string =>
  `json_transform(${json}, ${sqlText(JSON.stringify(shape))})`;

/** json_transform reads a list of the wrong type as it reads an absent one. */
const NOT_A_LIST = String.raw`"(scopeSpans|spans)"\s*:\s*[^\s\[n]`;

/** As `id` in values.ts. */
const hexId = (id: string): string => `CASE
  WHEN regexp_full_match(${id}, '0*|A*=+') THEN NULL
  WHEN ends_with(${id}, '=') THEN coalesce(lower(hex(try(from_base64(${id})))), ${id})
  ELSE ${id} END`;

// These three give members of a list of attributes, each after a comma, or NULL for none.
const textMember = (key: string, text: string): string => `if(${text} <> '',
  concat(',{"key":"${key}","value":{"stringValue":', to_json(${text}), '}}'), NULL)`;
const membersOf = (list: string): string =>
  `if(starts_with(${list}, '[{'), ',' || (${list}::VARCHAR)[2:-2], NULL)`;
const groupMember = (key: string, members: string): string =>
  `',{"key":"' || ${key} || '","value":{"kvlistValue":{"values":[' || (${members})[2:] || ']}}}'`;

const LINK_MEMBERS = `concat(
  ${textMember('trace_id', hexId('link.traceId'))}, ${textMember('span_id', hexId('link.spanId'))},
  ${textMember('trace_state', 'link.traceState')}, ${membersOf('link.attributes')})`;

function statusText(name: string): string {
  const value = `pairs[list_position(keys, ${sqlText(name)})].value`;
  return `coalesce(${value}.intValue, ${value}.stringValue, ${value}.doubleValue)`;
}
const httpCodes = HTTP_ATTRIBUTES.map(
  (name, index) => `TRY_CAST(${statusText(name)} AS INTEGER) AS http_code${index}`,
);
const HTTP_CODES = HTTP_ATTRIBUTES.map((_, index) => `http_code${index}`).join();
const NAMES_GRPC = `contains(attributes, 'grpc.')`;
const GRPC_TEXT = `coalesce(${statusText(GRPC_ATTRIBUTE)},
  CASE WHEN ${NAMES_GRPC} THEN coalesce(${OLDER_GRPC_ATTRIBUTES.map(statusText).join()}) END)`;
const GRPC_CODE = `CASE WHEN grpc_text IS NOT NULL
  THEN coalesce(TRY_CAST(grpc_text AS INTEGER), ${grpcCodeOfNameSql('grpc_text')}) END`;
const STATUS_PAIRS = [
  { key: TEXT, value: { intValue: TEXT, stringValue: TEXT, doubleValue: TEXT } },
];

const isKind = (kind: SpanKind): string =>
  `kind IN ('${SPAN_KINDS.indexOf(kind) + 1}', 'SPAN_KIND_${kind.toUpperCase()}')`;
const kindCases = SPAN_KINDS.map((kind) => `WHEN ${isKind(kind)} THEN '${kind}'`);

/** Beside another `unnest`, this lets a broken record go on as at least one span. */
const AT_LEAST_ONE = 'unnest(if(broken IS NULL, [], [true]))';

const notList = (json: string, name: string): string =>
  `WHEN NOT starts_with(${json}, '[') THEN 'bad-otlp ${name}'`;
const notTime = (nanos: string, name: string): string =>
  `WHEN coalesce(${nanos}, 0) // 1000 NOT BETWEEN 1 AND ${MAX_MICROS}
    THEN concat('bad-time ${name} ', left(${name}, 40))`;

const SELECT = `
  WITH resources AS (
    SELECT place, c0 AS service, c1 AS pod, c2 AS node, c3 AS namespace, c4 AS resource, c5,
      try(${transform('c5', { scopeSpans: [SCOPE_SPANS] })}) AS parsed
    FROM cells
  ), checked AS (
    SELECT * EXCLUDE (c5), CASE
      WHEN parsed IS NULL THEN 'broken-json-line'
      WHEN coalesce(list_bool_or(list_transform(parsed.scopeSpans, lambda its: its.spans IS NULL)), true)
        THEN 'bad-otlp ' || nullif(regexp_extract(c5, '${NOT_A_LIST}', 1), '')
    END AS broken
    FROM resources
  ), scopes AS (
    SELECT * EXCLUDE (parsed), unnest(parsed.scopeSpans) AS its, ${AT_LEAST_ONE} AS filler FROM checked
  ), scope_members AS (
    SELECT * EXCLUDE (its, filler), its.spans AS spans, concat(
      ${textMember(`${SCOPE}.name`, 'its.scope.name')},
      ${textMember(`${SCOPE}.version`, 'its.scope.version')},
      ${groupMember(sqlText(SCOPE), membersOf('its.scope.attributes'))}
    ) AS scope
    FROM scopes
  ), spans AS (
    SELECT * EXCLUDE (spans), unnest(spans, max_depth := 2), ${AT_LEAST_ONE} FROM scope_members
  ), parts AS (
    SELECT *, ${hexId('traceId')} AS trace_id, ${hexId('spanId')} AS span_id,
      TRY_CAST(startTimeUnixNano AS BIGINT) AS start_ns, TRY_CAST(endTimeUnixNano AS BIGINT) AS end_ns,
      -- Only spans that may have a status code are parsed again.
      ${transform(`if(contains(attributes, 'status_code"') OR ${NAMES_GRPC}, attributes, NULL)`, STATUS_PAIRS)} AS pairs,
      concat(
        scope, ${textMember('otel.status_description', 'status.message')},
        ${textMember('w3c.tracestate', 'traceState')},
        array_to_string(
          list_transform(links, lambda link, number: ${groupMember("'link.' || number", LINK_MEMBERS)}), ''
        )
      ) AS added
    FROM spans
  ), judged AS (
    SELECT *, ${GRPC_CODE} AS grpc_code, CASE
      WHEN broken IS NOT NULL THEN broken
      WHEN trace_id IS NULL THEN 'empty-cell traceId'
      WHEN span_id IS NULL THEN 'empty-cell spanId'
      ${notTime('start_ns', 'startTimeUnixNano')} ${notTime('end_ns', 'endTimeUnixNano')}
      WHEN (end_ns - start_ns) // 1000 NOT BETWEEN 0 AND ${MAX_MICROS / 1000}
        THEN 'bad-number duration ' || ((end_ns - start_ns) // 1000)
      ${notList('attributes', 'attributes')} ${notList('events', 'events')}
    END AS problem
    FROM (
      SELECT *, ${httpCodes.join()}, ${GRPC_TEXT} AS grpc_text
      FROM (SELECT *, list_transform(pairs, lambda pair: pair.key) AS keys FROM parts)
    )
  )
  SELECT
    place, problem, problem IS NOT NULL AS rejected,
    trace_id, span_id, ${hexId('parentSpanId')} AS parent_id,
    start_ns // 1000 AS time_us, if(problem IS NULL, (end_ns - start_ns) // 1000, NULL) AS duration_us,
    service, pod, node, namespace, coalesce(name, '') AS operation,
    CASE ${kindCases.join(' ')} END AS kind,
    coalesce(grpc_code, ${HTTP_CODES}, 0) AS status,
    CASE
      WHEN judged.status.code IN ('2', 'STATUS_CODE_ERROR') THEN true
      WHEN judged.status.code IN ('1', 'STATUS_CODE_OK') THEN false
      WHEN ${isGrpcFailureSql('grpc_code', isKind('client'))} THEN true
      ELSE coalesce(greatest(${HTTP_CODES}) >= ${SERVER_ERROR}, false)
    END AS is_error,
    CASE
      WHEN added = '' THEN attributes::VARCHAR
      WHEN attributes <> '[]' THEN concat(left(attributes, -1), added, ']')
      ELSE concat('[', added[2:], ']')
    END AS attributes,
    resource, events::VARCHAR AS events
  FROM judged`;

export const SPAN_QUERY: BulkQuery = {
  signal: 'spans',
  csv: { delimiter: DELIMITER, width: 6 },
  select: SELECT,
  rowsPerRecord: null,
};
