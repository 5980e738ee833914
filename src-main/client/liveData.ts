import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, hasCode } from '@contract/failure';
import { TELEMETRY_SIGNALS, type Gap, type TelemetrySignal } from '@contract/telemetry/gaps';
import type { MetricRequest } from '@contract/telemetry/metrics';
import { millisToMicros, SECOND, seconds, timeRange, type TimeRange } from '@contract/time';
import pLimit from 'p-limit';
import type { LogFilter } from '../backends/backend';
import { provenWhole, readRowsEnd, ROWS_TYPE, writeRows, type Sample } from '../formats/rows';
import type { WorkContext } from '../jobs/work';
import { requireRoomToDownload } from '../storage/freeSpace';
import { writeWhole } from '../storage/writeWhole';
import type { Series } from '../store/model';
import { ENDPOINTS, type Endpoint } from './endpoints';
import { downloadSignal } from './downloads/downloadSignal';
import type { SignalRequest } from './downloads/fetchSignal';
import { Transport, type Call, type Download } from './http/transport';
import { readHits } from './logHits';
import { CHART_STEP, Monitoring } from './monitoring';
import { Slices } from './slices/Slices';
import { rangeQuery } from './wire';

const METRIC_STEP = seconds(15);
/** A target's chart follows its range, where a server has a point a minute. */
const POINTS_PER_CHART = 300;
const PODS_AT_ONCE = 3;
const PODS_IN_ADDRESS = 50;

/** The platform takes the rate of these gauges too, as if they were counters. */
export const GAUGES_SERVED_AS_RATES = [
  'container_memory_cache',
  'container_memory_max_usage_bytes',
  'container_last_seen',
];

const ROW_ENDPOINTS = {
  logs: ENDPOINTS.logRows,
  traces: ENDPOINTS.spanRows,
  metrics: ENDPOINTS.metricRows,
};

/** Which rows to ask a lab for. A real server gives them all. */
export interface LiveFilter extends LogFilter {
  /** Seconds between metric points. */
  step?: number;
  metricNames?: string[];
}

type ChartRequest = Omit<MetricRequest, 'split'>;

/** Fetches live telemetry into files that the store imports. Each appears only whole. */
export class LiveData {
  constructor(private readonly transport: Transport) {}

  /** The signals for which a target has no section. */
  get absent(): TelemetrySignal[] {
    return TELEMETRY_SIGNALS.filter((signal) => this.transport.can(`no-${signal}`));
  }

  /** Whether every signal comes as a file of rows, even where there are none. */
  get givesRows(): boolean {
    return this.transport.can('rows');
  }

  /** Rows, or for a real server's traces and metrics its export zip. No rows may give no file. */
  async saveSignal(
    signal: TelemetrySignal,
    range: TimeRange,
    path: string,
    context: WorkContext = {},
    { services, pods, text, step = METRIC_STEP, metricNames }: LiveFilter = {},
  ): Promise<void> {
    const query = rangeQuery(range);
    if (this.givesRows) {
      const own = { logs: { text }, traces: {}, metrics: { step, metric_name: metricNames } }[
        signal
      ];
      const filtered = { ...query, service: services, pod: pods, ...own };
      return this.#saveRows(ROW_ENDPOINTS[signal], { ...context, query: filtered }, path);
    }
    try {
      // The log search gives the lines as they were written; the export keeps only two fields.
      await (signal === 'logs'
        ? this.#saveHits({ ...context, query }, path)
        : this.#saveExport({ signal, range, step }, path, context));
    } catch (error) {
      if (!hasCode(error, 'no-data', 'export-empty')) throw error;
    }
  }

  /** All the spans of one trace of a target, as rows. */
  saveTrace(id: string, path: string): Promise<void> {
    return this.#saveRows(ENDPOINTS.traceRows, { query: { trace_id: id } }, path);
  }

  /** One series a pod. Counters come as rates per second. */
  async saveChart(
    request: ChartRequest,
    folder: string,
    context: WorkContext = {},
  ): Promise<Gap[]> {
    const { name, range } = request;
    const pods = [...new Set(request.pods)];
    if (!this.givesRows) {
      const rows = writeRows('points', await this.#askEachPod({ name, pods, range }, context));
      await writeWhole(join(folder, 'chart-0'), (temporary) => writeFile(temporary, rows));
      return [];
    }
    const step = this.transport.can('target')
      ? Math.max(1, Math.ceil((range.end - range.start) / SECOND / POINTS_PER_CHART))
      : CHART_STEP;
    const gaps: Gap[] = [];
    for (let first = 0; first < pods.length; first += PODS_IN_ADDRESS) {
      const some = pods.slice(first, first + PODS_IN_ADDRESS).join();
      const query = { ...rangeQuery(range), step, metric_name: name, pods: some };
      const path = join(folder, `chart-${first}`);
      await this.#saveRows(ENDPOINTS.podMetricRows, { ...context, query }, path);
      gaps.push(...(await readRowsEnd(path)).gaps);
    }
    return gaps;
  }

  async #askEachPod(
    { name, pods, range }: ChartRequest,
    context: WorkContext,
  ): Promise<Sample[][]> {
    const { transport } = this;
    const monitoring = new Monitoring(
      new Transport(transport.connection, transport.signalFor(context)),
    );
    // A simulation serves every gauge as it is.
    const isRate =
      name.endsWith('_total') ||
      (GAUGES_SERVED_AS_RATES.includes(name) && !transport.can('simulated'));
    const limit = pLimit(PODS_AT_ONCE);
    try {
      return await limit.map(pods, async (pod) => {
        const series: Series = { name, pod, type: isRate ? 'rate' : 'gauge', labels: {} };
        const points = await monitoring.metricPoints(pod, name, range);
        return points.map(({ time, value }) => ({ series, time: millisToMicros(time), value }));
      });
    } finally {
      // After a failure, the other pods are not asked.
      limit.clearQueue();
    }
  }

  #saveRows(endpoint: Endpoint, call: Call, path: string): Promise<void> {
    const failure = new Failure('bad-answer', { route: endpoint.path });
    return this.#save(
      endpoint,
      new RegExp(ROWS_TYPE),
      { ...call, isLarge: true },
      path,
      ({ body }) => provenWhole(body, failure),
    );
  }

  /** Each export leaves a zip on the server for ever, so no finished time is asked for twice. */
  #saveExport(request: SignalRequest, path: string, context: WorkContext): Promise<void> {
    const { start, end } = request.range;
    // From a whole step on, so that ranges that overlap have the same points.
    const lead = request.signal === 'metrics' ? start % (request.step * SECOND) : 0;
    const signal = this.transport.signalFor(context);
    const slices = new Slices(this.transport.connection.slices, 'screen', { signal });
    const wanted = { ...request, range: timeRange(start - lead, end), slices };
    return downloadSignal(this.transport, wanted, path, context);
  }

  #saveHits(call: Call, path: string): Promise<void> {
    return this.#save(ENDPOINTS.logs, /json/i, call, path, (download) =>
      writeRows('logs', readHits(download)),
    );
  }

  async #save(
    endpoint: Endpoint,
    type: RegExp,
    call: Call,
    path: string,
    contentOf: (download: Download) => AsyncIterable<Buffer | string>,
  ): Promise<void> {
    await requireRoomToDownload(path, 0);
    await writeWhole(path, (temporary) =>
      this.transport.stream(endpoint, type, call, (download) =>
        writeFile(temporary, contentOf(download)),
      ),
    );
  }
}
