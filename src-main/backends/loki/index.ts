import { Failure, type FailureData } from '@contract/failure';
import type { LokiSection } from '@contract/targets/logs';
import { micros, timeRange, type TimeRange } from '@contract/time';
import { lokiRow } from '../../formats/logs/loki';
import type { TimedLog } from '../../formats/rows';
import { isObject, parseJson } from '../../store/jsonShapes';
import type { LogRow } from '../../store/model';
import { ORIGIN_FIELDS } from '../../store/origin';
import { MAX_MICROS } from '../../store/timeSql';
import type { LogFilter } from '../backend';
import { gapReporter, type ReportGap } from '../gaps';
import { lastHour, ownerOf, passes, passesNothing, discoveryOfLogs } from '../log-rows/owners';
import { fieldReader, USUAL_NAMES } from '../log-rows/usualFields';
import { unlessPartFails } from '../paging/partFailure';
import type { LogSource, SectionContext } from '../parts';
import { entriesOf } from './entries';
import { narrowed, streamSelectorOf } from './logql';
import { LokiApi, type Entry, type Window } from './lokiApi';

/** A selector must demand some label. Loki 3 gives the first to every stream. */
const COMMON_LABELS = ['service_name', 'job', 'namespace', 'app', 'container', 'host', 'instance'];

/** Loki's own labels begin with two underscores. */
const ownLabels = (labels: string[]): string[] =>
  [...new Set(labels)].filter((name) => !name.startsWith('__'));

const readFields = fieldReader(USUAL_NAMES);

function windowOf({ start, end }: TimeRange): Window {
  const nanos = (time: number): bigint =>
    BigInt(Math.min(Math.max(time, 0), MAX_MICROS / 1000)) * 1_000_000n;
  return { start: nanos(Math.ceil(start)), end: nanos(Math.floor(end) + 1) };
}

/** What the labels state counts before what the line does. */
function toRow(entry: Entry, mapped: LokiSection['labels'] = {}): TimedLog {
  const label = (name = ''): string | undefined => {
    const value = entry.labels[name];
    return typeof value === 'string' && !/^(unknown_service)?$/.test(value) ? value : undefined;
  };
  const row = lokiRow(entry);
  const line = row.fields === undefined ? undefined : parseJson(row.fields);
  const stated: LogRow = isObject(line) ? readFields(line) : {};
  const owner = ownerOf({
    service: label(mapped.service) ?? row.service ?? stated.service,
    pod: label(mapped.pod) ?? row.pod ?? stated.pod,
    node: row.node ?? stated.node,
    namespace: row.namespace ?? stated.namespace,
  });
  return Object.assign(row, owner, {
    time: micros(Number(entry.nanos / 1000n)),
    body: row.body ?? stated.body ?? entry.text,
    level: row.level ?? stated.level,
    traceId: row.traceId ?? stated.traceId,
    spanId: row.spanId ?? stated.spanId,
  });
}

export function lokiSource(section: LokiSection, context: SectionContext): LogSource {
  const api = new LokiApi(context.connect(section), section.tenant);

  const commonLabel = (labels: string[]): string | undefined =>
    [...COMMON_LABELS, section.labels?.service ?? ''].find((name) => labels.includes(name));

  /** Null where there is no stream at all. */
  function selectorFor(labels: string[]): string | null {
    if (section.selector !== undefined) return section.selector;
    const own = ownLabels(labels);
    if (own.length === 0) return null;
    const common = commonLabel(own);
    if (common !== undefined) return `{${common}=~".+"}`;
    throw new Failure('loki-needs-selector', { address: api.http.address, labels: own.join(', ') });
  }

  function filtered(selector: string, labels: string[], filter: LogFilter): string {
    const labelOf = (role: 'service' | 'pod'): string | undefined =>
      section.labels?.[role] ?? ORIGIN_FIELDS[role].find((name) => labels.includes(name));
    return narrowed(selector, { service: labelOf('service'), pod: labelOf('pod') }, filter);
  }

  /** Whether the default selector misses a stream that the filter may let through. */
  async function missesStreams(
    labels: string[],
    window: Window,
    { services, pods }: LogFilter,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const common = commonLabel(labels);
    if (section.selector !== undefined || common === undefined) return false;
    const missed = ownLabels(labels)
      .filter((name) => name !== common)
      .map((name) => filtered(`{${name}=~".+", ${common}=""}`, labels, { services, pods }));
    if (missed.length === 0) return false;
    const isAny = api.series(missed, window, signal).then((streams) => streams.length > 0);
    // Where Loki will not say, only the label that it gives to every stream is trusted.
    return unlessPartFails(isAny, common !== 'service_name');
  }

  /** Null where no line can pass. Missed streams are sought only if `reportGap` is there to tell. */
  async function queryFor(
    window: Window,
    filter: LogFilter,
    reportGap: ReportGap | null,
    signal?: AbortSignal,
  ): Promise<string | null> {
    if (passesNothing(filter)) return null;
    const labels = await api.labelNames(window, signal);
    const selector = selectorFor(labels);
    if (selector === null) return null;
    if (reportGap && (await missesStreams(labels, window, filter, signal))) {
      reportGap({ code: 'loki-default-selector', params: { selector } });
    }
    return filtered(selector, labels, filter);
  }

  async function count(
    range: TimeRange,
    filter: LogFilter,
    reportGap: ReportGap | null,
    signal?: AbortSignal,
  ): Promise<number> {
    const window = windowOf(range);
    const query = await queryFor(window, filter, reportGap, signal);
    return query === null ? 0 : api.count(query, window, reportGap ?? (() => undefined), signal);
  }

  /** A row for each stream of the last hour, and the newest lines for what only lines state. */
  async function recentRows(selector: string | null, signal?: AbortSignal): Promise<TimedLog[]> {
    if (selector === null) return [];
    const window = windowOf(lastHour(context.now));
    const streams = await api.series([streamSelectorOf(selector)], window, signal);
    const entries = await api.latest(selector, window, signal);
    const blanks = streams.map((labels) => ({ nanos: 0n, text: '', labels }));
    return [...entries, ...blanks].map((entry) => toRow(entry, section.labels));
  }

  const recentLabels = (signal?: AbortSignal): Promise<string[]> =>
    api.labelNames(windowOf(lastHour(context.now)), signal);

  return {
    async *read(range, filter = {}, { signal, onGap } = {}) {
      const window = windowOf(range);
      const reportGap = gapReporter({ onGap });
      const query = await queryFor(window, filter, reportGap, signal);
      if (query === null) return;
      for await (const entries of entriesOf(api, query, window, reportGap, signal)) {
        const rows = entries
          .map((entry) => toRow(entry, section.labels))
          .filter((row) => passes(row, filter));
        if (rows.length > 0) yield rows;
      }
    },

    count: (start, end) => count(timeRange(start, end - 1), {}, gapReporter()),
    estimate: (range, filter, signal) => count(range, filter, null, signal),

    async discover(signal) {
      return discoveryOfLogs(await recentRows(selectorFor(await recentLabels(signal)), signal));
    },

    async check(signal) {
      const labels = await recentLabels(signal);
      const selector = selectorFor(labels);
      const rows = await recentRows(selector, signal);
      const place = section.selector ?? api.http.address;
      if (selector === null || rows.length === 0) {
        return [{ code: 'logs-none-lately', params: { place } }];
      }
      const warnings = Object.entries(section.labels ?? {})
        .filter(([, label]) => !labels.includes(label))
        .map(([role, label]): FailureData => ({
          code: 'loki-label-unknown',
          params: { role, label },
        }));
      if (section.selector === undefined && !labels.includes('service_name')) {
        warnings.push({ code: 'loki-default-selector', params: { selector } });
      }
      if (rows.every(({ service }) => service === undefined)) {
        warnings.push({
          code: 'logs-without-service',
          params: { place, member: 'labels.service' },
        });
      }
      return warnings;
    },
  };
}
