import { Failure, type FailureData } from '@contract/failure';
import { sum } from '@contract/sum';
import type { PrometheusSection } from '@contract/targets/metrics';
import { DAY, HOUR, MINUTE, SECOND, timeRange, type TimeRange } from '@contract/time';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { sampleValue } from '../../formats/metrics/samples';
import type { Sample } from '../../formats/rows';
import { paced, type Batches } from '../../jobs/streams';
import type { MetricFilter, ReadContext } from '../backend';
import { gapReporter, type ReportGap } from '../gaps';
import type { Discovery, MetricsFilter, MetricSource, SectionContext } from '../parts';
import { PrometheusClient, scalarSchema, vectorSchema } from './client';
import { discover } from './discover';
import { estimateSamples } from './estimate';
import { loadMetadata, type Describe } from './metadata';
import { podChart } from './podChart';
import { rawSamples } from './rawSamples';
import { findScope, podAmong, type Scope } from './scope';
import { matcher, toPromql, type Selector } from './selectors';

/** How far before a chart's start the reading for its first rate is sought. */
const RATE_LOOKBACK = 2 * MINUTE;
const MAX_CLOCK_OFFSET = 5 * SECOND;
/** Parts of a metric that make no line of their own. */
const NOT_CHARTED = /_(bucket|created)$/;

const numbersSchema = z.union([vectorSchema, scalarSchema]);

const named = (selectors: Selector[], { name }: MetricsFilter): Selector[] =>
  name === undefined
    ? selectors
    : selectors.map((each) => [...each, matcher('__name__', '=', name)]);

/** Prometheus, and the servers that share its API. */
export function prometheusSource(
  section: PrometheusSection,
  context: SectionContext,
): MetricSource {
  const api = context.connect(section);
  const last = (length: number): TimeRange =>
    timeRange(context.now() - length, context.now() + MINUTE);
  const partial = (reason: string): Failure =>
    new Failure('metrics-partial', { address: api.address, reason });
  const refusePartial = (reason: string): never => {
    throw partial(reason);
  };
  const metadata = new LRUCache<string, Describe>({ max: 1, ttl: MINUTE });
  const discoveries = new LRUCache<string, Discovery>({ max: 1, ttl: MINUTE });

  async function describer(signal?: AbortSignal): Promise<Describe> {
    // Not every server has metadata. What else is wrong, the read itself will say.
    const describe =
      metadata.get('') ??
      (await loadMetadata(new PrometheusClient(api, { signal })).catch(() => null));
    if (describe && !metadata.has('')) metadata.set('', describe);
    return describe ?? (() => ({}));
  }

  async function* read(
    range: TimeRange,
    filter: MetricsFilter,
    reading: ReadContext = {},
  ): Batches<Sample> {
    const { signal } = reading;
    const reportGap = gapReporter(reading);
    const client = new PrometheusClient(api, {
      signal,
      onPartial: (reason) => reportGap(partial(reason)),
    });
    const all = await findScope(client, section, context, range, filter, reportGap);
    const describe = await describer(signal);
    const scope: Scope = {
      selectors: named(all.selectors, filter),
      seriesOf(labels) {
        const series = all.seriesOf(labels);
        return series && { ...series, ...describe(series.name) };
      },
    };
    yield* rawSamples(client, scope, range, filter.step, reportGap);
  }

  async function* readCharts(
    range: TimeRange,
    filter: MetricFilter & { pods: string[] },
    reading?: ReadContext,
  ): Batches<Sample> {
    const { name, step, pods } = filter;
    const lookback = Math.ceil(RATE_LOOKBACK / (step * SECOND)) * step * SECOND;
    const batches = await Array.fromAsync(
      read(timeRange(range.start - lookback, range.end), filter, reading),
    );
    const samples = batches.flat().filter(({ series }) => series.name === name);
    for (const [pod = '', own] of Map.groupBy(samples, ({ series }) => podAmong(pods, series))) {
      yield* paced(await podChart(pod, own, range, step));
    }
  }

  async function namesIn(
    range: TimeRange,
    client = new PrometheusClient(api),
    reportGap?: ReportGap,
  ): Promise<string[]> {
    const { selectors } = await findScope(client, section, context, range, {}, reportGap);
    const lists = await Promise.all(
      selectors.map((selector) => client.labelValues('__name__', toPromql(selector), range)),
    );
    return [...new Set(lists.flat())].sort();
  }

  /** A range is about to be read name by name, so its list must be whole. */
  const names = (range?: TimeRange): Promise<string[]> =>
    range
      ? namesIn(range, new PrometheusClient(api, { onPartial: refusePartial }), gapReporter())
      : namesIn(last(DAY));

  async function query(promql: string, signal?: AbortSignal): Promise<number[]> {
    // A probe counts its own failures.
    const client = new PrometheusClient(api, { signal, onPartial: refusePartial, retries: 0 });
    const { data: series } = numbersSchema.safeParse(await client.query(promql, z.looseObject({})));
    if (!series?.every(({ value }) => value)) throw new Failure('promql-not-numbers');
    return series.map(({ value }) => sampleValue(value?.[1]) ?? NaN);
  }

  return {
    readAll: read,
    metrics: { read, names },
    podMetrics: {
      read: readCharts,
      names: async (range) => (await names(range)).filter((name) => !NOT_CHARTED.test(name)),
    },
    query,

    async estimate(range, filter, signal) {
      const client = new PrometheusClient(api, { signal });
      const { selectors } = await findScope(client, section, context, range, filter);
      const counts = await Promise.all(
        named(selectors, filter).map((selector) => estimateSamples(client, selector, range)),
      );
      return sum(counts);
    },

    async discover(signal) {
      const known = discoveries.get('');
      if (known) return known;
      const found = await discover(
        new PrometheusClient(api, { signal }),
        section,
        context.namespaces,
        last(HOUR),
      );
      if (found.services.length > 0) discoveries.set('', found);
      return found;
    },

    async check(signal) {
      const warnings: FailureData[] = [];
      const warn = ({ code, params }: FailureData): void => void warnings.push({ code, params });
      const client = new PrometheusClient(api, {
        signal,
        onPartial: (reason) => warn(partial(reason)),
      });
      const asked = context.now();
      const [clock] = await client.query('time()', numbersSchema);
      const stated = Number(clock?.value?.[0]) * SECOND;
      const offset = Math.max(asked - stated, stated - context.now());
      const { address } = api;
      if (offset > MAX_CLOCK_OFFSET) {
        warn({
          code: 'metrics-clock-off',
          params: { address, seconds: Math.round(offset / SECOND) },
        });
      }
      if ((await namesIn(last(HOUR), client)).length === 0)
        warn({ code: 'metrics-none', params: { address } });
      return [...new Map(warnings.map((warning) => [warning.code, warning])).values()];
    },
  };
}
