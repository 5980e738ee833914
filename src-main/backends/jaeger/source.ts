import { Failure } from '@contract/failure';
import { sum } from '@contract/sum';
import type { JaegerSection } from '@contract/targets/traces';
import { HOUR, MINUTE, SECOND, timeRange, type TimeRange } from '@contract/time';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { TimedSpan } from '../../formats/rows';
import { paced } from '../../jobs/streams';
import type { Call } from '../../store/model';
import type { RowFilter } from '../backend';
import { gapReporter } from '../gaps';
import { ReceiveBuffer } from '../http/ReceiveBuffer';
import { interleave } from '../paging/interleave';
import { isPartFailure, unlessPartFails } from '../paging/partFailure';
import type { Discovery, SectionContext, SpanSource } from '../parts';
import { callsIn, discoveryOf } from '../discovery';
import { estimateCount, type Probe } from '../traces/estimate';
import { isTraceId, spansWithin, startsIn } from '../traces/traceRows';
import { JaegerClient, type Page } from './client';
import { pagesOf, type SpanCounts } from './pages';

const PARALLEL_SEARCHES = 4;
const SAMPLE_LIMIT = 10;
const PROBE_LIMIT = 20;
/** A search costs the server as much as all that it matches, so the short ones come first. */
const LOOKBACKS = [20 * SECOND, 5 * MINUTE, HOUR];
/** Jaeger traces the searches that it answers. */
const OWN_SERVICE = /^jaeger(-query|-all-in-one)?$/;
/** How long before the range a trace may have entered, where only its entry is searched. */
const ENTRY_MARGIN = MINUTE;

export function jaegerSource(section: JaegerSection, context: SectionContext): SpanSource {
  const api = context.connect(section);
  const client = new JaegerClient(api);
  const last = (length: number): TimeRange =>
    timeRange(context.now() - length, context.now() + MINUTE);
  const graphs = new LRUCache<string, Call[]>({ max: 1, ttl: MINUTE });
  const samples = new LRUCache<string, Discovery>({ max: 10_000, ttl: MINUTE });

  async function allServices(signal?: AbortSignal): Promise<string[]> {
    const known = await client.services(signal);
    return known
      .filter((name) => section.services?.includes(name) ?? !OWN_SERVICE.test(name))
      .sort();
  }

  /** A search needs a service, so each is searched whose traces the filter may let through. */
  async function servicesFor(
    { services, pods }: RowFilter,
    signal?: AbortSignal,
  ): Promise<string[]> {
    const all = await allServices(signal);
    // Every trace that is wanted passes through one of those that the target lists.
    if (section.services) return services?.length === 0 ? [] : all;
    if (services) return all.filter((name) => services.includes(name));
    if (!pods) return all;
    const listed = (await context.inventory()).services;
    const owners = pods.map(
      (pod) => listed.find((service) => service.pods.includes(pod))?.name ?? pod,
    );
    return owners.every((owner) => all.includes(owner)) ? [...new Set(owners)] : all;
  }

  async function latestTraces(
    service: string,
    limit: number,
    signal?: AbortSignal,
  ): Promise<Page['traces']> {
    for (const length of LOOKBACKS) {
      const { traces } = await client.search({ service, window: last(length), limit }, signal);
      if (traces.length > 0) return traces;
    }
    return [];
  }

  async function sampleOf(service: string, signal?: AbortSignal): Promise<Discovery> {
    const known = samples.get(service);
    if (known) return known;
    const traces = (await latestTraces(service, SAMPLE_LIMIT, signal)).map(
      ({ parse }) => parse().spans,
    );
    const found = discoveryOf(traces.flat(), traces.flatMap(callsIn));
    if (traces.length > 0) samples.set(service, found);
    return found;
  }

  /** Most stores have these only if a job of their own computes them. */
  async function statedCalls(signal?: AbortSignal): Promise<Call[]> {
    const known = graphs.get('');
    if (known) return known;
    const calls = await client.calls(last(HOUR), signal).catch(() => []);
    graphs.set('', calls);
    return calls;
  }

  return {
    async *read(range, filter = {}, reading = {}) {
      const reportGap = gapReporter(reading);
      const searched = timeRange(range.start - (section.services ? ENTRY_MARGIN : 0), range.end);
      const seen = new Set<string>();
      const counts: SpanCounts = new Map();
      const spareBuffers: ReceiveBuffer[] = [];

      function* newTraces({ traces, errors }: Page): Generator<TimedSpan[]> {
        for (const error of errors) reportGap(error);
        for (const { id, parse } of traces) {
          if (seen.has(id)) continue;
          seen.add(id);
          const trace = parse();
          if (trace.unreadable > 0)
            reportGap(new Failure('spans-unreadable', { address: api.address }));
          const spans = spansWithin(trace, range, filter);
          if (spans.length > 0) yield spans;
        }
      }

      const tasks = (await servicesFor(filter, reading.signal)).map(
        (service) =>
          async function* (signal: AbortSignal): AsyncGenerator<TimedSpan[][]> {
            const into = spareBuffers.pop() ?? new ReceiveBuffer();
            try {
              const wanted = { service, range: searched, counts, into };
              for await (const page of pagesOf(client, wanted, signal))
                yield* paced(newTraces(page));
            } catch (error) {
              if (!isPartFailure(error)) throw error;
              const { status = '', reason = '' } = error.params;
              reportGap(
                status ? new Failure('traces-service-failed', { service, status, reason }) : error,
              );
            }
            spareBuffers.push(into);
          },
      );
      for await (const traces of interleave(tasks, PARALLEL_SEARCHES, reading.signal)) {
        yield traces.flat();
      }
    },

    trace: async (id) => (isTraceId(id) ? client.trace(id) : []),

    async estimate(range, filter, signal) {
      const services = await servicesFor(filter, signal);
      const probeOf =
        (service: string): Probe =>
        async (window) => {
          const { traces } = await client.search({ service, window, limit: PROBE_LIMIT }, signal);
          // A trace is shared out among the services and windows whose searches find it.
          const shares = traces.map(({ parse }) => {
            const trace = parse();
            const searched = trace.spans.filter((span) => services.includes(span.service ?? ''));
            const found = searched.filter(
              (span) => span.service === service && startsIn(window, span),
            );
            return (
              (spansWithin(trace, range, filter).length * found.length) / (searched.length || 1)
            );
          });
          return {
            traces: traces.length,
            count: sum(shares),
            isFull: traces.length >= PROBE_LIMIT,
          };
        };
      const counts = await pLimit(PARALLEL_SEARCHES).map(services, (service) =>
        unlessPartFails(estimateCount(range, probeOf(service), 1), 0),
      );
      return Math.round(sum(counts));
    },

    async discover(signal) {
      const names = await allServices(signal);
      const nothing: Discovery = { services: [], calls: [] };
      const [calls, found] = await Promise.all([
        statedCalls(signal),
        pLimit(PARALLEL_SEARCHES).map(names, (name) =>
          unlessPartFails(sampleOf(name, signal), nothing),
        ),
      ]);
      const owners = found
        .flatMap(({ services }) => services)
        .flatMap(({ name: service, pods }) => [
          { service },
          ...pods.map((pod) => ({ service, pod })),
        ]);
      const origins = [...names.map((service) => ({ service })), ...owners];
      const isSeen = (name: string): boolean => origins.some(({ service }) => service === name);
      const stated = calls.filter(({ caller, callee }) => isSeen(caller) && isSeen(callee));
      return discoveryOf(origins, [...stated, ...found.flatMap((each) => each.calls)]);
    },

    async check(signal) {
      const names = await allServices(signal);
      const { address } = api;
      const unknown = section.services?.filter((name) => !names.includes(name)) ?? [];
      if (unknown.length > 0)
        return [
          { code: 'traces-service-unknown', params: { address, services: unknown.join(', ') } },
        ];
      for (const service of names) {
        if ((await latestTraces(service, 1, signal)).length > 0) return [];
      }
      return [{ code: 'traces-none', params: { address } }];
    },
  };
}
