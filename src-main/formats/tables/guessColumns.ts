// Guesses what the columns of a table mean, from their titles and first rows.
import {
  missingFrom,
  ROLES_BY_SIGNAL,
  type ColumnMap,
  type ColumnRole,
  type TableSignal,
} from '@contract/telemetry/columns';
import { fieldKey, LOG_FIELDS } from '../../store/logFieldNames';
import { parseTime } from '../../store/times';
import { isGap, ROW_NUMBER } from '../csv/cells';
import type { CsvLayout } from '../csv/layout';

/** The most telling first. */
// prettier-ignore
const TITLES: Record<ColumnRole, readonly string[]> = {
  time: ['start_time', 'start', 'startTimeUnixNano', ...LOG_FIELDS.time, 'epoch', 'unix_time', 'log_time', 'created_at', '时间', '时间戳'],
  end: ['end_time', 'end', 'endTimeUnixNano', 'finish_time'],
  duration: ['duration', 'latency', 'elapsed', 'dur', '耗时'],
  message: [...LOG_FIELDS.message, 'content', 'line', 'log_message', 'log_line', '消息', '内容', '日志'],
  level: [...LOG_FIELDS.level, '级别'],
  service: [...LOG_FIELDS.service, 'container_name', '服务', '服务名'],
  pod: [...LOG_FIELDS.pod, 'cmdb_id', 'instance'],
  node: [...LOG_FIELDS.node, 'host', '主机'],
  namespace: LOG_FIELDS.namespace,
  traceId: [...LOG_FIELDS.traceId, ...LOG_FIELDS.tracePath],
  spanId: [...LOG_FIELDS.spanId, 'span', 'id'],
  parentId: ['parent_span_id', 'parent_id', 'parent_span', 'parent'],
  operation: ['operation_name', 'operation', 'span_name', 'name', 'op', 'endpoint'],
  kind: ['span_kind', 'span.kind', 'kind'],
  status: ['status_code', 'status.code', 'http.status_code', 'http_status', 'status', 'is_error', 'error'],
  metric: ['metric_name', 'metric', '__name__', 'kpi_name', 'kpi', 'name', '指标', '指标名'],
  value: ['value', 'metric_value', 'val', '值', '数值'],
};
const KNOWN_TITLES = new Set(Object.values(TITLES).flat().map(fieldKey));

const UNIT = /(?:[\s_.([-]+|(?<=[a-z])(?=[A-Z]))(?:in[ _])?([A-Za-zµμ]+)[)\]]?$/;
const UNITS: [RegExp, ColumnMap['durationUnit']][] = [
  [/^(s|secs?|seconds?)$/i, 's'],
  [/^(ms|millis?|milliseconds?)$/i, 'ms'],
  [/^([uµμ]s|micros?|microseconds?)$/i, 'us'],
  [/^(ns|nanos?|nanoseconds?)$/i, 'ns'],
];

const unitOf = (title: string): ColumnMap['durationUnit'] =>
  UNITS.find(([spelling]) => spelling.test(UNIT.exec(title)?.[1] ?? ''))?.[1];

/** `Duration (ms)` and `duration_ms` are titles of a duration, and `Time (UTC)` one of a time. */
const keyOf = (title: string): string =>
  fieldKey(unitOf(title) ? title.replace(UNIT, '') : title.replace(/\s*\(UTC\)$/i, ''));

export const isKnownTitle = (title: string): boolean => KNOWN_TITLES.has(keyOf(title));

export interface Column {
  title: string;
  /** Of the first rows, without the empty ones. */
  values: string[];
}

export const columnsOf = ({ titles, sample }: CsvLayout): Column[] =>
  titles.map((title, place) => ({
    title,
    values: sample.map((row) => row[place]?.trim() ?? '').filter((value) => !isGap(value)),
  }));

const mostly = ({ values }: Column, test: (value: string) => boolean): boolean =>
  values.filter(test).length > values.length / 2;

const NUMBER =
  /^[(+\-−]?(?:[\d０-９][\d０-９\s'.,．]*|[.,]\d+|inf(?:inity)?|nan)(?:e[+-]?\d+)?[)-]?$/i;
/** A number with its unit, as a dashboard formats it. */
const QUANTITY =
  /^-?\d[\d.,]*(?:%| (?:%|[nµμum]?s|mins?|hours?|days?|[kKMGTP]?i?[Bb]|K|Mil|Bil|\w+\/s))$/;
const ADDRESS = /^\d+(\.\d+){3}$/;
const UNIX_TIME = /^[12]\d{9}(?:\d{3}){0,3}(?:[.,]\d+)?$/;
const CLOCK = /^\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?$/i;

export const isNumber = (value: string): boolean => NUMBER.test(value) && !ADDRESS.test(value);
export const isDate = (value: string): boolean =>
  (parseTime(value, 'day-first') ?? parseTime(value, 'month-first')) !== null;
/** A column whose first rows are empty may still hold numbers further down. */
export const holdsNumbers = (column: Column): boolean =>
  column.values.length === 0 || mostly(column, isNumber);
export const holdsTimes = (column: Column): boolean =>
  mostly(column, (value) => UNIX_TIME.test(value) || isDate(value));
const holdsClocks = (column: Column): boolean => mostly(column, (value) => CLOCK.test(value));
const holdsQuantities = (column: Column): boolean =>
  mostly(column, (value) => QUANTITY.test(value));
const holdsSentences = (column: Column): boolean =>
  !holdsNumbers(column) &&
  !holdsQuantities(column) &&
  !holdsTimes(column) &&
  mostly(column, (value) => /\s|\p{Script=Han}/u.test(value));

/** The column that gives the day, where the time's own column has only the clock. */
export const dayColumnFor = (time: Column | undefined, columns: Column[]): Column | undefined =>
  time && holdsClocks(time)
    ? columns.find((column) => /^(date|day|日期)$/i.test(column.title) && mostly(column, isDate))
    : undefined;

function findTime(columns: Column[]): Column | undefined {
  // Grafana's `Time` beside it is rounded, and in the browser's zone.
  const exact = columns.find((column) => column.title === 'tsNs' && holdsTimes(column));
  if (exact) return exact;
  const named = TITLES.time.flatMap((name) =>
    columns.filter(({ title }) => keyOf(title) === fieldKey(name)),
  );
  const dated = columns.filter((column) => mostly(column, isDate));
  const timed = dated.length > 0 ? dated : columns.filter(holdsTimes);
  // A time that cannot be read is still the time, so that its rows say why.
  return (
    named.find((column) => holdsTimes(column) || dayColumnFor(column, columns)) ??
    (timed.length === 1 ? timed[0] : undefined) ??
    named[0]
  );
}

function guessFor(signal: TableSignal, columns: Column[], chosen: ColumnMap['columns']): ColumnMap {
  const found = { ...chosen };
  const free = (): Column[] => columns.filter(({ title }) => !Object.values(found).includes(title));
  for (const role of ROLES_BY_SIGNAL[signal]) {
    const titles = TITLES[role].filter((name) => signal === 'spans' || name !== 'id');
    const column =
      role === 'time'
        ? findTime(free())
        : titles.flatMap((name) =>
            free().filter(({ title }) => keyOf(title) === fieldKey(name)),
          )[0];
    const isStackTrace = role === 'traceId' && column && holdsSentences(column);
    if (column && !isStackTrace) found[role] ??= column.title;
  }
  const sentences = free().filter(holdsSentences);
  if (signal === 'logs' && found.time !== undefined && sentences.length === 1) {
    found.message ??= sentences[0]?.title;
  }
  // Beside columns of other numbers, `value` is only one more metric.
  if (found.metric === undefined && chosen.value === undefined && free().some(isMetricColumn)) {
    delete found.value;
  }
  if (found.value === undefined && chosen.metric === undefined && found.metric !== undefined) {
    const numbers = free().filter(isMetricColumn);
    if (numbers.length === 1) found.value = numbers[0]?.title;
    else if (numbers.length > 1) delete found.metric;
  }
  return { signal, columns: found, durationUnit: unitOf(found.duration ?? '') };
}

/** Of the columns that have no role. */
export const isMetricColumn = (column: Column): boolean =>
  !ROW_NUMBER.test(column.title) && holdsNumbers(column) && !isKnownTime(column);
export const isKnownTime = ({ title }: Pick<Column, 'title'>): boolean =>
  TITLES.time.some((name) => fieldKey(name) === keyOf(title));

/** Whether a table of metrics has nothing to take its values from. */
export const lacksValues = ({ signal, columns: roles }: ColumnMap, layout: CsvLayout): boolean =>
  signal === 'metrics' &&
  roles.value === undefined &&
  !columnsOf(layout).some(
    (column) => !Object.values(roles).includes(column.title) && isMetricColumn(column),
  );

const countDistinct = ({ sample }: CsvLayout, places: number[]): number =>
  new Set(sample.map((row) => JSON.stringify(places.map((place) => row[place])))).size;

/** A column of readings with units, which would pass for a label although it tells no rows apart. */
export function columnWithUnits(
  { signal, columns: roles }: ColumnMap,
  layout: CsvLayout,
): string | undefined {
  if (signal !== 'metrics' || roles.value !== undefined) return undefined;
  const columns = columnsOf(layout);
  const isFree = ({ title }: Column): boolean => !Object.values(roles).includes(title);
  const places = columns.flatMap((column, place) =>
    isFree(column) && (holdsNumbers(column) || holdsQuantities(column)) ? [] : place,
  );
  const rowsApart = countDistinct(layout, places);
  return columns.find(
    (column, place) =>
      isFree(column) &&
      holdsQuantities(column) &&
      countDistinct(layout, [...places, place]) === rowsApart,
  )?.title;
}

/** Titles and values of numbers that name something, the most telling first. */
const CODES: [title: RegExp, value: RegExp][] = [
  [/^(le|quantile|percentile)$/i, /./],
  [/(^|[\s_.-])(status|code|port|id)$/i, /^\d+$/],
  [/[a-z](Status|Code|Port|Id|ID)$/, /^\d+$/],
  [/^(cpu|core|gpu|shard|partition)([\s_.-]?(number|num|no|index))?$/i, /^\d+$/],
];

/** Columns of a few codes that tell apart rows with the same time, origin and other labels. */
export function findCodeColumns(layout: CsvLayout, columns: Column[], rest: Column[]): Column[] {
  const numbers = rest.filter(isMetricColumn);
  const places = columns.flatMap((column, place) =>
    rest.includes(column) && holdsNumbers(column) ? [] : place,
  );
  const candidates = CODES.flatMap(([titled, spelled]) =>
    numbers.filter(
      ({ title, values }) =>
        titled.test(title) &&
        values.every((value) => spelled.test(value)) &&
        new Set(values).size <= values.length / 2,
    ),
  );
  const codes: Column[] = [];
  for (const column of candidates) {
    const place = columns.indexOf(column);
    const tellsApart = countDistinct(layout, [...places, place]) > countDistinct(layout, places);
    if (tellsApart && codes.length < numbers.length - 1) {
      codes.push(column);
      places.push(place);
    }
  }
  return codes;
}

/** Readings come again and again for the same labels, each at its own time. Events do not. */
function readsAsMetrics(
  { columns: roles }: ColumnMap,
  layout: CsvLayout,
  columns: Column[],
): boolean {
  if (roles.value !== undefined) return true;
  const rest = columns.filter(({ title }) => !Object.values(roles).includes(title));
  if (!rest.some((column) => isMetricColumn(column) || holdsQuantities(column))) return false;
  const labels = rest.filter(
    (column) => !holdsNumbers(column) && !holdsQuantities(column) && !holdsTimes(column),
  );
  if (labels.length === 0) return true;
  labels.push(...findCodeColumns(layout, columns, rest));
  const places = columns.flatMap((column, place) =>
    rest.includes(column) && !labels.includes(column) ? [] : place,
  );
  const time = layout.titles.indexOf(roles.time ?? '');
  const distinct = (some: number[]): number => countDistinct(layout, some);
  const rows = layout.sample.length;
  return (
    distinct(places) === rows &&
    distinct([time]) * distinct(places.filter((place) => place !== time)) <= 2 * rows
  );
}

export interface Guess {
  map: ColumnMap;
  /** What the table leaves open. */
  unclear: string[];
}

/** Completes what the user has chosen. */
export function guessColumns(layout: CsvLayout, chosen: Partial<ColumnMap> = {}): Guess {
  const columns = columnsOf(layout);
  const given = chosen.columns ?? {};
  const [logs, spans, metrics] = (['logs', 'spans', 'metrics'] as const).map((signal) => {
    const map = guessFor(signal, columns, given);
    return { ...map, durationUnit: chosen.durationUnit ?? map.durationUnit };
  }) as [ColumnMap, ColumnMap, ColumnMap];
  const fits = ({ signal }: ColumnMap): boolean =>
    Object.keys(given).every((role) => ROLES_BY_SIGNAL[signal].some((own) => own === role)) &&
    signal === (chosen.signal ?? signal);

  const { traceId, spanId, parentId, operation, duration, end } = spans.columns;
  const hasMessage = logs.columns.message !== undefined;
  const namesMessage = isKnownTitle(logs.columns.message ?? '') || given.message !== undefined;
  const isSpans =
    (traceId ?? spanId) !== undefined &&
    (namesMessage
      ? (parentId ?? operation) !== undefined && (duration ?? end) !== undefined
      : true);
  const isMetrics =
    metrics.columns.time !== undefined &&
    logs.columns.level === undefined &&
    readsAsMetrics(metrics, layout, columns);
  const likely = [
    isSpans && spans,
    namesMessage && logs,
    isMetrics && metrics,
    (hasMessage || logs.columns.level !== undefined) && logs,
  ].find((map) => map && fits(map));
  const possible = [logs, spans, metrics].filter(fits);
  const map = likely || (possible[0] ?? logs);

  const unclear: string[] = missingFrom(map);
  // Rows with times that nobody has pointed out must not pass for rows without.
  if (map.signal === 'logs' && map.columns.time === undefined && columns.some(holdsTimes))
    unclear.unshift('time');
  if (!likely && possible.length !== 1) unclear.unshift('signal');
  return { map, unclear };
}
