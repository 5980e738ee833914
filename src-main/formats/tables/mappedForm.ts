import {
  MICROS_PER_UNIT,
  roleOfTitles,
  type ColumnMap,
  type ColumnRole,
  type TitleRole,
} from '@contract/telemetry/columns';
import { serviceOf } from '@contract/telemetry/serviceName';
import { sqlText } from '../../store/database';
import { originOfSeries } from '../../store/ingest/seriesRows';
import { LOG_FIELDS, TRACE_FOLDER, unlessDashSql } from '../../store/logFieldNames';
import type { Origin, Series } from '../../store/model';
import { originOfPath } from '../../store/origin';
import { kindOfTypeSql } from '../../store/spanLinks';
import { WIDE_TITLE, WIDE_VALUE, type Cells } from '../csv/cells';
import { sampleOf, type CsvLayout } from '../csv/layout';
import type { TableForm } from '../csv/table';
import { idsInTextSql } from '../logs/idsInText';
import { parseSelector } from '../metrics/selector';
import {
  columnsOf,
  dayColumnFor,
  findCodeColumns,
  holdsNumbers,
  holdsTimes,
  isMetricColumn,
} from './guessColumns';
import { withLabels } from './logLabels';
import { arePods, metricOfPanel } from './panelTitles';

const ORIGIN_ROLES = ['service', 'pod', 'node', 'namespace'] as const;

/** A point's `owner`: the JSON of all that tells its series from the others. */
interface Owner {
  origin: Record<keyof Origin, string | null>;
  labels: Record<string, string | null>;
  /** The file's name, for a table that names no origin. */
  fallback?: string;
  /** For a table of one metric, whose columns are titled with services, pods or nodes. */
  panel?: { metric: string; role: TitleRole } | null;
}

const withoutNulls = (values: Record<string, string | null>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== null),
  );

function seriesOf(title: string, owner: string): Series {
  const { origin, labels, fallback = 'unknown', panel } = JSON.parse(owner) as Owner;
  const { name, labels: ownLabels } = panel
    ? { name: panel.metric, labels: { [panel.role]: title } }
    : (parseSelector(title) ?? { name: title, labels: {} });
  const series = {
    name,
    labels: { ...withoutNulls(labels), ...ownLabels },
    ...withoutNulls(origin),
  };
  const {
    pod = fallback,
    service = series.labels.instance ? pod : serviceOf(pod),
    node,
  } = originOfSeries(series);
  return { ...series, pod, service: pod === node ? node : service };
}

const jsonObjectSql = (members: [string, string][]): string =>
  `json_object(${members.map(([name, sql]) => `${sqlText(name)}, ${sql}`).join(', ')})`;

/** How to read a table by a whole map. */
export function mappedForm(
  { signal, columns: roles, durationUnit }: ColumnMap,
  layout: CsvLayout,
  file: string,
): TableForm {
  const columns = columnsOf(layout);
  const keyOf = (title: string | undefined): string =>
    layout.header[layout.titles.indexOf(title ?? '\n')] ?? '\n';
  const of = (role: ColumnRole): string => keyOf(roles[role]);
  const day = dayColumnFor(
    columns.find(({ title }) => title === roles.time),
    columns,
  );
  const time = (cells: Cells): ReturnType<Cells['time']> =>
    cells.time(of('time'), { dayColumn: day && keyOf(day.title) });
  const origin = (cells: Cells): [string, string][] =>
    ORIGIN_ROLES.map((role) => [role, cells.optionalText(of(role))]);
  // For a table that names no origin.
  const fallback = (roles.service ?? roles.pod) ? undefined : originOfPath(file).pod;
  const common = {
    columns: { required: [], optional: [] },
    numberColumns: (['time', 'end', 'duration', 'value'] as const).map(of),
  };

  if (signal === 'logs') {
    return {
      ...common,
      signal,
      select(cells) {
        const when = roles.time === undefined ? { time_us: 'NULL::BIGINT' } : time(cells);
        const message = cells.freeText(of('message'));
        const trace = unlessDashSql(cells.id(of('traceId'), { optional: true }));
        const traceId = LOG_FIELDS.tracePath.includes(of('traceId'))
          ? cells.share(`regexp_replace(${trace}, '${TRACE_FOLDER}', '')`)
          : trace;
        const spanId = unlessDashSql(cells.id(of('spanId'), { optional: true }));
        // A shipper that does not parse a line leaves its ids in the text.
        const inText = idsInTextSql(
          message,
          `${traceId} IS NULL`,
          (sql) => cells.share(sql),
          sampleOf(layout, of('message')),
        );
        const row = {
          ...when,
          ...Object.fromEntries(origin(cells).map(([role, sql]) => [role, unlessDashSql(sql)])),
          message: `coalesce(${message}, '')`,
          level_word: cells.optionalText(of('level')),
          trace_id: `coalesce(${traceId}, ${inText.traceId})`,
          span_id: `coalesce(${spanId}, ${inText.spanId})`,
        };
        return withLabels(row, layout, cells);
      },
    };
  }

  if (signal === 'spans') {
    return {
      ...common,
      signal,
      select(cells) {
        const start = time(cells);
        const kind = `regexp_replace(lower(${cells.optionalText(of('kind'))}), '^span_?kind_?', '')`;
        return {
          ...start,
          ...Object.fromEntries(origin(cells)),
          ...(fallback !== undefined && { pod: sqlText(fallback) }),
          duration_us:
            durationUnit && roles.duration !== undefined
              ? cells.duration(of('duration'), MICROS_PER_UNIT[durationUnit])
              : cells.durationUntil(of('end'), start.time_us),
          trace_id: cells.id(of('traceId')),
          span_id: cells.id(of('spanId')),
          parent_id: cells.id(of('parentId'), { optional: true }),
          operation: `coalesce(${cells.optionalText(of('operation'))}, '')`,
          kind: roles.kind === undefined ? 'NULL' : kindOfTypeSql(cells.share(kind)),
          ...cells.status(of('status')),
        };
      },
    };
  }

  const rest = columns.filter(
    (column) => column !== day && !Object.values(roles).includes(column.title),
  );
  const isWide = roles.value === undefined;
  const codes = isWide ? findCodeColumns(layout, columns, rest) : [];
  // Beside a column of values, a column of numbers is a label too, such as a status code.
  const labels = rest.filter((column) =>
    isWide
      ? codes.includes(column) || (!holdsNumbers(column) && !holdsTimes(column))
      : column.title !== '' && !holdsTimes(column),
  );
  const titles = [
    ...ORIGIN_ROLES.flatMap((role) => roles[role] ?? []),
    ...labels.map(({ title }) => title),
  ];
  const wide = isWide ? rest.filter((one) => isMetricColumn(one) && !codes.includes(one)) : [];
  const ofPods = fallback !== undefined && arePods(wide.map(({ title }) => title));
  const role = (isWide && roleOfTitles({ columns: roles })) || (ofPods && 'pod');
  const panel = role ? { metric: metricOfPanel(file), role } : null;
  return {
    ...common,
    signal: 'points',
    isMetricColumn: (_, place) => wide.some((column) => column === columns[place]),
    select: (cells) => ({
      ...time(cells),
      metric: isWide
        ? cells.raw(WIDE_TITLE)
        : roles.metric === undefined
          ? sqlText(roles.value ?? '')
          : cells.text(of('metric')),
      owner: cells.share(
        `${jsonObjectSql([
          ['origin', jsonObjectSql(origin(cells))],
          [
            'labels',
            jsonObjectSql(titles.map((title) => [title, cells.optionalText(keyOf(title))])),
          ],
          ['fallback', sqlText(fallback ?? 'unknown')],
          ['panel', `${sqlText(JSON.stringify(panel))}::JSON`],
        ])}::VARCHAR`,
      ),
      value: cells.measurement(isWide ? WIDE_VALUE : of('value')),
    }),
    seriesOf,
  };
}
