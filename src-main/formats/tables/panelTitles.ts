// A dashboard's panel exports one metric, with a column for each service or pod. Any other table
// with several columns of numbers has a column for each metric, and looks the same.
import { FROM_TITLES, type ColumnMap } from '@contract/telemetry/columns';
import { serviceOf } from '@contract/telemetry/serviceName';
import { originOfPath } from '../../store/origin';
import type { CsvLayout } from '../csv/layout';
import type { FileHead } from '../format';
import { parseSelector } from '../metrics/selector';
import { columnsOf, isMetricColumn } from './guessColumns';

/** What Grafana adds to a panel's title in the name of its export. */
const EXPORT_ENDING = /-data(?:-as-\w+)?$/;
/** The whole ending, since anyone may name a file `sensor-data.csv`. */
const EXPORT_NAME = /-data-(?:as-\w+|\d{4}-\d\d-\d\d[ _]\d\d)[^/]*$/;
/** Grafana quotes its titles. A bare `Time` starts many other tables. */
const EXPORT_START = /^\W*(?:sep=.\s+)?"Time"/;
const WORKLOAD_NAME = /^[a-z][a-z\d.-]*$/;
/** A title of only such words and numbers says what is measured, and not where. */
const MEASURE_WORD = new RegExp(
  String.raw`^(?:p?\d+(?:xx|th|[smh])?|cpu|mem|memory|heap|rss|disk|io|net|network|load\d*|latency|duration|` +
    'requests?|errors?|success|failed|hits|misses|[qrt]ps|rate|ratio|throughput|bytes|count|total|sum|' +
    'min|max|avg|mean|median|used|usage|free|idle|limits?|reads?|writes?|in|out|rx|tx|up|value|ms|seconds|percent)$',
  'i',
);

const namesMeasure = (title: string): boolean =>
  title
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean)
    .every((word) => MEASURE_WORD.test(word));

/** Only a generated ending tells: `cart-0` may be a pod, but `cpu-0` and `http-500` are metrics. */
export const arePods = (titles: string[]): boolean =>
  titles.every((title) => /^[a-z\d.-]+$/.test(title) && serviceOf(title) !== title) &&
  titles.some((title) => !/-\d+$/.test(title));

export const metricOfPanel = (file: string): string =>
  originOfPath(file).pod.replace(EXPORT_ENDING, '');

/** The titles of a table that has only times and numbers, unless they clearly name metrics. */
export function openTitles({ signal, columns: roles }: ColumnMap, layout: CsvLayout): string[] {
  const hasOnlyTime = Object.values(roles).every(
    (one) => one === roles.time || one === FROM_TITLES,
  );
  const rest = columnsOf(layout).filter(({ title }) => title !== roles.time);
  if (signal !== 'metrics' || !hasOnlyTime || !rest.every(isMetricColumn)) return [];
  const titles = rest.map(({ title }) => title);
  const ofMetrics = titles.filter((title) => namesMeasure(title) || parseSelector(title));
  return ofMetrics.length < titles.length / 2 ? titles : [];
}

/** Titles that are read as metrics, though the table looks like a panel's and they like its services. */
export function doubtfulTitles(map: ColumnMap, layout: CsvLayout, head: FileHead): string[] {
  const titles = openTitles(map, layout);
  const isPanel = EXPORT_START.test(head.text) || EXPORT_NAME.test(head.file.name);
  const names = titles.filter((title) => WORKLOAD_NAME.test(title));
  return isPanel && names.length > titles.length / 2 && !arePods(titles) ? names : [];
}
