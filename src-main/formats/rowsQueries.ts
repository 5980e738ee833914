// How DuckDB reads the logs and spans of rows.ts, which is several times quicker than JavaScript.
import { GOOD_HTTP_STATUSES } from '@contract/telemetry/traces';
import { sqlText } from '../store/database';
import { SPAN_KINDS } from '../store/model';
import type { BulkQuery } from '../store/rowSink';
import { MAX_MICROS } from '../store/timeSql';

type Query = Omit<BulkQuery, 'csv'>;

/** What `json_type` may say of a member, and the type that it is read as. */
const KINDS = {
  text: { types: ['VARCHAR'], as: 'VARCHAR' },
  number: { types: ['UBIGINT', 'BIGINT', 'DOUBLE'], as: 'DOUBLE' },
  integer: { types: ['UBIGINT', 'BIGINT'], as: 'INTEGER' },
  flag: { types: ['BOOLEAN'], as: 'BOOLEAN' },
  object: { types: ['OBJECT'], as: 'VARCHAR' },
  list: { types: ['ARRAY'], as: 'VARCHAR' },
};
type Members = Record<string, keyof typeof KINDS>;

const ORIGIN: Members = { service: 'text', pod: 'text', node: 'text', namespace: 'text' };

/** SQL for rows with each line's `row`, and in `wrong` its first member that is not as stated. */
function parsedSql(required: Members, optional: Members): string {
  const members = Object.entries({ ...required, ...optional });
  const structure = Object.fromEntries(members.map(([name, kind]) => [name, KINDS[kind].as]));
  const checks = members.map(([name, kind], index) => {
    const type = `types[${index + 1}]`;
    const isWrong = `${type} NOT IN (${KINDS[kind].types.map(sqlText).join()}) OR row.${name} IS NULL`;
    return `WHEN ${name in required ? '' : `${type} IS NOT NULL AND `}(${isWrong}) THEN '${name}'`;
  });
  return `
    SELECT place, row, CASE WHEN row IS NULL THEN 'JSON' ${checks.join(' ')} END AS wrong FROM (
      SELECT place, try(json_transform(c0, ${sqlText(JSON.stringify(structure))})) AS row,
        try(json_type(c0, [${members.map(([name]) => `'/${name}'`).join()}])) AS types
      FROM cells
    )`;
}

const text = (member: string, column = member): string => `nullif(row.${member}, '') AS ${column}`;
const json = (member: string, empty = '{}'): string =>
  `nullif(row.${member}, '${empty}') AS ${member}`;

/** `checks` are further cases of a problem, and `columns` may ask whether a row is `rejected`. */
const selectSql = (parsed: string, time: string, checks: string, columns: string[]): string => `
  SELECT place, problem, rejected, CASE WHEN NOT rejected THEN floor(row.${time})::BIGINT END AS time_us,
    ${[...Object.keys(ORIGIN).map((name) => text(name)), ...columns].join(', ')}
  FROM (
    SELECT *, CASE
      WHEN wrong IS NOT NULL THEN 'bad-member ' || wrong
      WHEN row.${time} NOT BETWEEN 0 AND ${MAX_MICROS} THEN 'impossible-time'
      ${checks}
    END AS problem, problem IS NOT NULL AS rejected
    FROM (${parsed})
  )`;

// prettier-ignore
const LOGS = selectSql(
  parsedSql({ time: 'number' }, {
    ...ORIGIN, body: 'text', level: 'text', id: 'text', traceId: 'text', spanId: 'text',
    fields: 'text', attributes: 'object',
  }),
  'time',
  '',
  [
    'NULL::TINYINT AS time_lacks', text('body', 'message'), text('level', 'level_word'), text('id', 'log_id'),
    text('traceId', 'trace_id'), text('spanId', 'span_id'), text('fields'), json('attributes'),
  ],
);

// prettier-ignore
const SPANS = selectSql(
  parsedSql({ traceId: 'text', spanId: 'text', start: 'number', duration: 'number', operation: 'text' }, {
    ...ORIGIN, parentId: 'text', kind: 'text', status: 'integer', failed: 'flag',
    attributes: 'object', resource: 'object', events: 'list',
  }),
  'start',
  `WHEN row.kind NOT IN (${SPAN_KINDS.map(sqlText).join()}) THEN 'bad-member kind'
   WHEN row.traceId = '' THEN 'empty-cell traceId'
   WHEN row.spanId = '' THEN 'empty-cell spanId'
   WHEN row.duration NOT BETWEEN 0 AND ${MAX_MICROS / 1000} THEN 'bad-number duration ' || row.duration`,
  [
    'row.traceId AS trace_id', 'row.spanId AS span_id', text('parentId', 'parent_id'),
    'CASE WHEN NOT rejected THEN round(row.duration)::BIGINT END AS duration_us',
    'row.operation AS operation', 'row.kind AS kind', 'coalesce(row.status, 0) AS status',
    `coalesce(row.failed, row.status <> 0 AND row.status NOT BETWEEN ${GOOD_HTTP_STATUSES.join(' AND ')}, false) AS is_error`,
    json('attributes'), json('resource'), json('events', '[]'),
  ],
);

export const ROW_QUERIES: Record<'logs' | 'spans', Query> = {
  logs: { signal: 'logs', select: LOGS, rowsPerRecord: 1, hasAttributes: true },
  spans: { signal: 'spans', select: SPANS, rowsPerRecord: 1 },
};
