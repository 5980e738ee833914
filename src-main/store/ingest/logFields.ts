// The one rule for what the fields of a structured log line mean.
import { sqlText, type RunSql } from '../database';
import { SERVER_ERROR_WORD, STATUS_LEVEL } from '../levels';
import {
  ACCESS_FIELDS,
  DASH_MEANS_NONE,
  fieldKey,
  fieldKeySql,
  HTTP_REQUEST,
  JOURNAL_MESSAGE,
  LOG_FIELDS,
  SERVER_ERROR,
  TRACE_PATH,
} from '../logFieldNames';
import { packedDateSql, unixMicrosSql, unpackTime } from '../timeSql';
import type { Staging } from './staging';

/** Beside one of these, a number in `time` is how long something took. */
// prettier-ignore
const SURE_TIMES = [
  'ts', '@t', 't.$date', 'asctime', 'time_iso8601', 'time_local', 'timeMillis', 'timeUnixNano',
  'instant.epochSecond', '__REALTIME_TIMESTAMP',
];
/** In September 2001. A smaller number is no Unix time that outranks another. */
const MIN_SURE_TIME = 1e9;
type Role = keyof typeof LOG_FIELDS;

const MAX_QUOTED_LENGTH = 40;
const pointer = (...path: string[]): string =>
  sqlText(path.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join(''));

/** A column that may hold a role's value, and the SQL that tells whether it does. */
interface Candidate {
  value: string;
  test: string;
}

/** One flat CASE, since DuckDB copies the text at each level of a nested one. */
const firstSql = (candidates: Candidate[]): string => {
  const cases = new Set(candidates.map(({ value, test }) => `WHEN ${test} THEN ${value}`));
  return cases.size > 0 ? `CASE ${[...cases].join(' ')} END` : 'NULL::VARCHAR';
};

/** In hexadecimal: a run of ASCII, a longer character of UTF-8, or a byte that starts neither. */
const UTF8_PIECE = '(?:[0-7].)+|[cd].[89ab].|e.(?:[89ab].){2}|f.(?:[89ab].){3}|..';

/** Piece by piece, since DuckDB's own replacing also drops the byte after an invalid one. */
function textOfBytesSql(list: string): string {
  const hex = `array_to_string(list_transform(${list}, lambda byte: printf('%02x', byte)), '')`;
  return `array_to_string(list_transform(
    regexp_extract_all(${hex}, '${UTF8_PIECE}'), lambda piece: coalesce(try(decode(unhex(piece))), chr(65533))
  ), '')`;
}

/** The text that a member spells as a list of bytes, or else the member. */
const decodedSql = (member: string, key: string): string => String.raw`CASE
  WHEN prefix(${member}, '[') AND regexp_full_match(${member}, '\[[\d,]+\]') THEN coalesce(
    CASE WHEN json_type(fields, ${pointer(key)}) = 'ARRAY'
      THEN ${textOfBytesSql(`try(${member}::UTINYINT[])`)} END, ${member})
  ELSE ${member} END`;

/** What `json_transform` is to take from an object. */
interface Structure {
  [key: string]: Structure | 'VARCHAR';
}

/** Writes the SQL that reads the usual fields, among the top-level keys that a batch has. */
class Fields {
  private readonly spellings: Map<string, string[]>;
  /** The keys that are read. Each becomes a column. */
  private readonly members: string[] = [];
  /** The columns of those that are read as text. */
  private readonly scalars = new Set<string>();
  /** What is read within a member, by its column. */
  private readonly structures = new Map<string, Structure>();

  constructor(keys: string[]) {
    this.spellings = Map.groupBy(keys.toSorted(), fieldKey);
  }

  /** The first field of a role that has a value. */
  first(role: Role): string {
    return firstSql(
      LOG_FIELDS[role].flatMap((name) => {
        const own = this.candidatesOf(name, role);
        return name === 'time' ? own.map((one) => this.unlessDuration(one)) : own;
      }),
    );
  }

  /** JSON pointers to where the batch may have these names. They add nothing to `parsed`. */
  pointers(names: string[]): string[] {
    return [
      ...new Set(names.flatMap((name) => this.pathsOf(name)).map((path) => pointer(...path))),
    ];
  }

  /** Adds to `rows` the columns that `first` refers to, and `is_json`. Each text is parsed once. */
  parsed(rows: string, isAllJson: boolean): string {
    // A struct cannot hold two keys that differ only in case, so those take a further parse.
    const alike = Map.groupBy(this.members, (key) => key.toLowerCase());
    const parseOf = (key: string): number => alike.get(key.toLowerCase())?.indexOf(key) ?? 0;
    const parses = Array.from(Map.groupBy(['\x01', ...this.members], parseOf), ([index, keys]) => {
      const structure = Object.fromEntries(keys.map((key) => [key, this.typeOf(key)]));
      const parse = `json_transform(fields, ${sqlText(JSON.stringify(structure))})`;
      // `try` copies all that was taken.
      return `${isAllJson ? parse : `try(${parse})`} AS parse${index}`;
    });
    const members = this.members.map(
      (key, index) => `parse${parseOf(key)}[${sqlText(key)}] AS member${index}`,
    );
    const inner = Array.from(this.structures, ([member, structure]) =>
      this.scalars.has(member)
        ? `try(json_transform(
            CASE WHEN prefix(${member}, '{') THEN ${member} END, ${sqlText(JSON.stringify(structure))}
          )) AS in_${member}`
        : `${member} AS in_${member}`,
    );
    return [parses, ['parse0 IS NOT NULL AS is_json', ...members], inner].reduce(
      (from, columns) => `(SELECT ${['*', ...columns].join(', ')} FROM ${from})`,
      rows,
    );
  }

  /** A member that may be text or an object is read as text, and then parsed again. */
  private typeOf(key: string): Structure[string] {
    const member = `member${this.members.indexOf(key)}`;
    return this.scalars.has(member) ? 'VARCHAR' : (this.structures.get(member) ?? 'VARCHAR');
  }

  private pathsOf(name: string): string[][] {
    const [top = '', ...inner] = name.split('.');
    const nested = (inner.length > 0 ? this.spellingsOf(top) : []).flatMap((key) => [
      [key, ...inner],
      [key, inner.join('.')],
    ]);
    return [...this.spellingsOf(name).map((key) => [key]), ...nested];
  }

  private candidatesOf(name: string, role: Role): Candidate[] {
    const all = this.pathsOf(name).map(([key = '', ...inner]) =>
      inner.length > 0 ? this.nested(key, inner) : this.scalar(key, role),
    );
    if (!DASH_MEANS_NONE.has(role)) return all;
    return all.map(({ value, test }) => ({ value, test: `${test} AND ${value} <> '-'` }));
  }

  private unlessDuration({ value, test }: Candidate): Candidate {
    const others = SURE_TIMES.flatMap((name) => this.candidatesOf(name, 'time'));
    if (others.length === 0) return { value, test };
    const other = firstSql(others);
    return {
      test,
      value: `CASE
        WHEN NOT coalesce(${others.map((one) => one.test).join(' OR ')}, false) THEN ${value}
        WHEN try_cast(${value} AS DOUBLE) IS NULL THEN ${value}
        WHEN try_cast(${other} AS DOUBLE) < ${MIN_SURE_TIME} THEN ${value}
        ELSE ${other}
      END`,
    };
  }

  private spellingsOf(name: string): string[] {
    return this.spellings.get(fieldKey(name)) ?? [];
  }

  /** An object comes as its JSON text, which only a message may look like. */
  private scalar(key: string, role: Role): Candidate {
    const value = this.member(key);
    this.scalars.add(value);
    const isScalar =
      role === 'message' || role === 'template'
        ? `CASE WHEN prefix(${value}, '{') THEN json_type(fields, ${pointer(key)}) = 'VARCHAR' ELSE true END`
        : `NOT prefix(${value}, '{')`;
    return {
      value: key === JOURNAL_MESSAGE ? decodedSql(value, key) : value,
      test: `${value} <> '' AND ${isScalar}`,
    };
  }

  private nested(key: string, path: string[]): Candidate {
    const member = this.member(key);
    let within = this.structures.get(member) ?? {};
    this.structures.set(member, within);
    for (const part of path.slice(0, -1)) within = (within[part] ??= {}) as Structure;
    within[path.at(-1) ?? ''] = 'VARCHAR';
    const value = `in_${member}${path.map((part) => `[${sqlText(part)}]`).join('')}`;
    return { value, test: `${value} IS NOT NULL` };
  }

  private member(key: string): string {
    if (!this.members.includes(key)) this.members.push(key);
    return `member${this.members.indexOf(key)}`;
  }
}

/** Serilog keeps a message as a template, with the values beside it. */
const filledSql = (template: string): string => String.raw`list_reduce(
  regexp_extract_all(${template}, '\{[@$]?\w+[^{}]*\}')[:50],
  lambda text, hole: replace(text, hole, coalesce(
    json_extract_string(fields, '/' || regexp_extract(hole, '\w+')),
    json_extract_string(fields, '/Properties/' || regexp_extract(hole, '\w+')), hole
  )), ${template})`;

/**
 * The level word of an access record with a server error. Its fields stay out of the first parse,
 * which every line pays for: only a line with no level and such a number is parsed again.
 */
function serverErrorSql(fields: Fields): string {
  const statuses = fields.pointers(ACCESS_FIELDS.httpStatus);
  const requests = fields.pointers(ACCESS_FIELDS.httpRequest);
  if (statuses.length === 0 || requests.length === 0) return 'NULL';
  const texts = (pointers: string[]): string =>
    `list_filter(json_extract_string(fields, [${pointers.join()}]), lambda text: text <> '')`;
  return String.raw`CASE WHEN is_json AND regexp_matches(fields, ':\s*"?${SERVER_ERROR}[\s",}]') THEN CASE
    WHEN regexp_full_match(${texts(statuses)}[1], '${SERVER_ERROR}')
      AND list_bool_or(list_transform(${texts(requests)}, lambda text: regexp_matches(text, '${HTTP_REQUEST}')))
    THEN '${SERVER_ERROR_WORD}' END END`;
}

const WITH_DAY = String.raw`CASE
  WHEN found_day IS NOT NULL AND regexp_matches(found_time, '^\d\d?:\d\d') THEN found_day || ' ' || found_time
  ELSE found_time END`;
/** In microseconds. */
const FRACTION = `coalesce(CASE WHEN found_time = found_second THEN try_cast(found_nanos AS INTEGER) // 1000 END, 0)`;

/** What a batch's `fields` hold. */
export interface Shape {
  keys: string[];
  /** Those in a line that has some key twice. */
  mayRepeat: Set<string>;
  isAllJson: boolean;
  hasTracePaths: boolean;
}

/** ECS has an object in `trace`, and reading that as text too would cost its lines a second parse. */
const IS_TRACE_PATH = `CASE
  WHEN ${fieldKeySql('key')} IN (${LOG_FIELDS.tracePath.map(fieldKey).map(sqlText).join()})
  THEN json_type(fields, '/' || replace(key, '/', '~1')) <> 'OBJECT' END`;

/** Asking for every usual name in every spelling would cost more than finding those in use. */
export async function shapeOfBatch(run: RunSql): Promise<Shape> {
  const found = await run(`SELECT DISTINCT key, ${IS_TRACE_PATH}, repeats FROM (
    SELECT fields, unnest(keys) AS key, len(keys) > list_unique(keys) AS repeats FROM (
      SELECT fields, coalesce(try(json_keys(fields)), [NULL]) AS keys FROM (
        SELECT any_value(fields) AS fields FROM batch
        WHERE fields IS NOT NULL GROUP BY try(hash(json_keys(fields)))
      )
    )
  )`);
  const rows = await found.getRowsJS();
  const keys = [...new Set(rows.map(([key]) => key as string | null))];
  return {
    keys: keys.filter((key) => key !== null),
    mayRepeat: new Set(rows.flatMap(([key, , repeats]) => (repeats ? (key as string) : []))),
    isAllJson: !keys.includes(null),
    hasTracePaths: rows.some(([, hasPath]) => hasPath === true),
  };
}

const ID_IN_PATH = `nullif(nullif(regexp_extract(found_tracePath, '${TRACE_PATH}', 1), ''), repeat('0', 32))`;

/** Selects the staged rows of the table `batch`, with what their fields state. */
export function liftedSql({ keys, isAllJson, hasTracePaths }: Shape, { options }: Staging): string {
  const fields = new Fields(keys);
  const found = (Object.keys(LOG_FIELDS) as Role[])
    .filter((role) => role !== 'tracePath' || hasTracePaths)
    .map((role) => `${fields.first(role)} AS found_${role}`);
  const time = unpackTime('packed');
  // OpenTelemetry's loggers write zeros outside a span.
  const id = (role: Role): string =>
    `CASE WHEN prefix(found_${role}, '00') OR found_${role} = '0' THEN if(ltrim(found_${role}, '0') = '', NULL, found_${role}) ELSE found_${role} END`;
  return `
    SELECT
      COLUMNS('^(place|rejected|log_id|stamp)$'), fields IS NOT NULL OR attributes IS NOT NULL AS has_attributes,
      coalesce(problem, CASE
        WHEN NOT is_json AND prefix(fields, '{"') THEN 'not-json'
        WHEN time_us IS NULL AND packed IS NULL
          THEN 'unread-time time ' || left(found_time, ${MAX_QUOTED_LENGTH})
      END) AS problem,
      coalesce(time_us, ${time.time_us}) AS time_us,
      if(time_us IS NULL, ${time.time_lacks}, time_lacks) AS time_lacks,
      coalesce(
        message,
        CASE WHEN suffix(found_message, chr(10)) THEN rtrim(found_message, chr(13) || chr(10)) ELSE found_message END,
        CASE WHEN found_template IS NOT NULL THEN ${filledSql('found_template')} END, fields, ''
      ) AS message,
      coalesce(
        level_word, found_level, if(found_serilogTime IS NULL, NULL, 'info'),
        if(found_mongoTime IS NULL, NULL, left(found_mongoLevel, 1)),
        CASE WHEN regexp_full_match(found_status, '${STATUS_LEVEL}', 'i') THEN found_status END,
        ${serverErrorSql(fields)}
      ) AS level_word,
      coalesce(trace_id, ${id('traceId')}${hasTracePaths ? `, ${ID_IN_PATH}` : ''}) AS trace_id,
      coalesce(span_id, ${id('spanId')}) AS span_id,
      coalesce(
        service, found_service,
        if(found_processId IS NOT NULL AND found_node IS NOT NULL, found_program, NULL)
      ) AS service,
      coalesce(pod, found_pod) AS pod,
      coalesce(node, found_node) AS node,
      coalesce(namespace, found_namespace) AS namespace
    FROM (
      SELECT *, CASE
        WHEN time_us IS NOT NULL OR found_time IS NULL THEN NULL
        WHEN number IS NULL THEN ${packedDateSql('found_time', options.dateOrder)}
        ELSE 4 * (${unixMicrosSql('number', 'found_time')} + ${FRACTION})
      END AS packed
      FROM (
        -- A cast that fails is slow, since it words its error.
        SELECT *, CASE WHEN NOT contains(found_time, ':') THEN try_cast(found_time AS DOUBLE) END AS number
        FROM (
          SELECT * REPLACE (${WITH_DAY} AS found_time)
          FROM (SELECT *, ${found.join(', ')} FROM ${fields.parsed('batch', isAllJson)})
        )
      )
    )`;
}
