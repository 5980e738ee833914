import { Failure } from '@contract/failure';
import type { TempoSection } from '@contract/targets/traces';
import { HOUR, MINUTE, SECOND, timeRange, type TimeRange } from '@contract/time';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { TimedSpan } from '../../formats/rows';
import type { RowFilter } from '../backend';
import { gapReporter } from '../gaps';
import { interleave } from '../paging/interleave';
import { isPartFailure, unlessPartFails } from '../paging/partFailure';
import type { Discovery, SectionContext, SpanSource } from '../parts';
import { callsIn, discoveryOf } from '../discovery';
import { estimateCount, type Probe } from '../traces/estimate';
import { isTraceId, spansWithin, type Trace } from '../traces/traceRows';
import { secondsAround, TempoClient } from './client';
import { isRangeTooLong, traceIds } from './traceIds';

const PARALLEL_FETCHES = 8;
const SAMPLE_LIMIT = 10;
const PROBE_LIMIT = 500;
/** A server that fails so many traces in a row is not asked for the rest. */
const MAX_FAILED_FETCHES = 20;

/** JSON's escapes are a subset of TraceQL's. */
const spanOfAny = (services: string[]): string =>
  `{ ${services.map((name) => `resource.service.name = ${JSON.stringify(name.toWellFormed())}`).join(' || ')} }`;

export function tempoSource(section: TempoSection, context: SectionContext): SpanSource {
  const api = context.connect(section);
  const client = new TempoClient(api);
  const lately = (): TimeRange => timeRange(context.now() - HOUR + MINUTE, context.now());
  const discoveries = new LRUCache<string, Discovery>({ max: 1, ttl: MINUTE });

  /** Null if no trace can match. Pods go by many attributes, so they are filtered after the fetch. */
  function traceqlOf({ services, pods }: RowFilter): string | null {
    if (services?.length === 0 || pods?.length === 0) return null;
    return (
      [section.services, services]
        .flatMap((names) => (names ? spanOfAny(names) : []))
        .join(' && ') || '{}'
    );
  }

  const fetchSome = (ids: Iterable<string>, signal?: AbortSignal): Promise<Trace[]> =>
    pLimit(PARALLEL_FETCHES).map(ids, (id) =>
      unlessPartFails(client.trace(id, signal), { spans: [], unreadable: 0, isWhole: false }),
    );

  return {
    async *read(range, filter = {}, reading = {}) {
      const traceql = traceqlOf(filter);
      if (traceql === null) return;
      const reportGap = gapReporter(reading);
      const onGap = (code: Failure['code'], params = {}): void =>
        reportGap(new Failure(code, { address: api.address, ...params }));
      const seen = new Set<string>();
      let failedInARow = 0;

      async function* spansOf(id: string, signal: AbortSignal): AsyncGenerator<TimedSpan[]> {
        const trace = await client.trace(id, signal).catch((error: unknown) => {
          if (!isPartFailure(error) || ++failedInARow > MAX_FAILED_FETCHES) throw error;
          reportGap(error);
        });
        if (!trace) return;
        failedInARow = 0;
        if (trace.unreadable > 0) onGap('spans-unreadable');
        else if (!trace.isWhole || trace.spans.length === 0) onGap('traces-not-whole');
        const spans = spansWithin(trace, range, filter);
        if (spans.length > 0) yield spans;
      }

      for await (const ids of traceIds(client, traceql, range, onGap, reading.signal)) {
        const fresh = [...new Set(ids)].filter((id) => !seen.has(id));
        for (const id of fresh) seen.add(id);
        const tasks = fresh.map((id) => (signal: AbortSignal) => spansOf(id, signal));
        yield* interleave(tasks, PARALLEL_FETCHES, reading.signal);
      }
    },

    async trace(id) {
      if (!isTraceId(id)) return [];
      const { spans, isWhole } = await client.trace(id);
      if (!isWhole) throw new Failure('traces-not-whole', { address: api.address });
      return spans;
    },

    async estimate(range, filter, signal) {
      const traceql = traceqlOf(filter);
      if (traceql === null) return 0;
      const examples = new Set<string>();
      const probe: Probe = async (window) => {
        try {
          const { ids, reachedLimit } = await client.search(traceql, window, PROBE_LIMIT, signal);
          for (const id of ids) if (examples.size < SAMPLE_LIMIT) examples.add(id);
          const { start, end } = secondsAround(window);
          const share = (window.end - window.start + 1) / ((end - start) * SECOND);
          return { traces: ids.length, count: ids.length * share, isFull: reachedLimit !== null };
        } catch (error) {
          if (isRangeTooLong(error)) return { traces: 0, count: 0, isFull: true };
          throw error;
        }
      };
      const count = await estimateCount(range, probe, SECOND);
      const traces = await fetchSome(examples, signal);
      const spans = traces.flatMap((trace) => spansWithin(trace, range, filter)).length;
      return Math.round((count * spans) / (traces.length || 1));
    },

    async discover(signal) {
      const known = discoveries.get('');
      if (known) return known;
      const names = section.services ?? (await client.services(lately(), signal));
      const found = await pLimit(PARALLEL_FETCHES).map(names, (name) =>
        unlessPartFails(client.search(spanOfAny([name]), lately(), SAMPLE_LIMIT, signal), null),
      );
      const traces = (
        await fetchSome(new Set(found.flatMap((each) => each?.ids ?? [])), signal)
      ).map(({ spans }) => spans);
      const origins = [...names.map((service) => ({ service })), ...traces.flat()];
      const discovery = discoveryOf(origins, traces.flatMap(callsIn));
      if (traces.length > 0) discoveries.set('', discovery);
      return discovery;
    },

    async check(signal) {
      const [id] = (await client.search(traceqlOf({}) ?? '{}', lately(), 1, signal)).ids;
      if (!id) return [{ code: 'traces-none', params: { address: api.address } }];
      await client.trace(id, signal);
      return [];
    },
  };
}
