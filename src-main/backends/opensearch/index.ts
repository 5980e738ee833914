import { Failure, type FailureData } from '@contract/failure';
import type { SearchIndexSection } from '@contract/targets/logs';
import { SECOND, timeRange, type TimeRange } from '@contract/time';
import { z } from 'zod';
import type { TimedLog } from '../../formats/rows';
import { mapBatches } from '../../jobs/streams';
import type { RowFilter } from '../backend';
import { gapReporter } from '../gaps';
import { lastHour, passes, passesNothing, discoveryOfLogs } from '../log-rows/owners';
import type { LogSource, SectionContext } from '../parts';
import { fieldNamesOf } from './fieldNames';
import { readMapping, type Mapping } from './mapping';
import { detectPaging, pagesOf, type Paging } from './pages';
import { byTime, exists, queryOf } from './query';
import { hitReader, inTimeOrder } from './rows';
import { sampleHits } from './samples';
import { progressSchema, SearchApi } from './searchApi';

/** A history is counted hour by hour, and a mapping may have thousands of fields. */
const MAPPING_FRESH_FOR = 10 * SECOND;

const totalSchema = progressSchema.extend({
  hits: z.object({ total: z.object({ value: z.int(), relation: z.literal('eq') }) }),
});

/** The logs in OpenSearch or Elasticsearch. Which of them it is, the server says. */
export function searchIndexSource(section: SearchIndexSection, context: SectionContext): LogSource {
  const { index, fields = {} } = section;
  const api = new SearchApi(context.connect(section), index);
  const names = fieldNamesOf(fields);
  const toRow = hitReader(names);
  let paging: Paging | undefined;
  let latest: { mapping: Mapping; until: number } | undefined;

  async function freshMapping(signal?: AbortSignal): Promise<Mapping> {
    const mapping = await readMapping(api, names, fields.time, signal);
    latest = { mapping, until: performance.now() + MAPPING_FRESH_FOR };
    return mapping;
  }
  const recentMapping = async (signal?: AbortSignal): Promise<Mapping> =>
    latest && performance.now() < latest.until ? latest.mapping : freshMapping(signal);

  const total = (query: object, signal?: AbortSignal): Promise<z.infer<typeof totalSchema>> =>
    api.search({ size: 0, track_total_hits: true, query }, totalSchema, signal);

  async function estimate(
    range: TimeRange,
    filter: RowFilter,
    signal?: AbortSignal,
  ): Promise<number> {
    if (passesNothing(filter)) return 0;
    const query = queryOf(await recentMapping(signal), range, filter);
    return (await total(query, signal)).hits.total.value;
  }

  async function recentRows(signal?: AbortSignal): Promise<TimedLog[]> {
    const mapping = await recentMapping(signal);
    const hits = await sampleHits(api, mapping, lastHour(context.now), signal);
    return hits.map((hit) => toRow(hit, mapping.time));
  }

  const source: LogSource = {
    async *read(range, filter = {}, { signal, onGap } = {}) {
      if (passesNothing(filter)) return;
      const reportGap = gapReporter({ onGap });
      const mapping = await freshMapping(signal);
      mapping.gaps.forEach(reportGap);
      paging ??= await detectPaging(api, signal);
      const search = {
        queryFrom: (time: number = range.start) =>
          queryOf(mapping, timeRange(Math.max(time, range.start), range.end), filter),
        sort: byTime(mapping, 'asc'),
        allowsPartial: onGap !== undefined,
      };
      const rows = mapBatches(pagesOf(api, paging, search, reportGap, signal), (hits) =>
        hits
          // A document with several times belongs to its first.
          .filter(({ sort }) => sort[0] >= range.start)
          .map((hit) => toRow(hit, mapping.time))
          .filter((row) => passes(row, filter)),
      );
      for await (const batch of inTimeOrder(rows)) {
        if (signal?.aborted) throw new Failure('cancelled');
        yield batch;
      }
    },

    async count(start, end) {
      const mapping = await recentMapping();
      const answer = await total(queryOf(mapping, timeRange(start, end - 1), {}));
      [...mapping.gaps, ...api.gapsOf(answer)].forEach(gapReporter());
      return answer.hits.total.value;
    },

    estimate,
    discover: async (signal) => discoveryOfLogs(await recentRows(signal)),

    async check(signal) {
      const mapping = await freshMapping(signal);
      const untimed = await total({ bool: { must_not: exists(mapping.time) } }, signal);
      const warnings: FailureData[] = [...mapping.gaps, ...api.gapsOf(untimed)];
      const warn = (code: FailureData['code'], params: FailureData['params']): number =>
        warnings.push({ code, params });

      // Reading takes rights that a plain search does not.
      const moment = timeRange(context.now(), context.now());
      await Array.fromAsync(source.read(moment, {}, { signal, onGap: () => undefined }));

      const count = untimed.hits.total.value;
      if (count > 0) warn('log-index-untimed', { index, field: mapping.time, count });
      for (const [role, field] of Object.entries(fields)) {
        if (!mapping.has(field)) warn('log-field-unknown', { index, field, role });
      }
      const rows = await recentRows(signal);
      if (rows.length === 0) warn('logs-none-lately', { place: index });
      else if (rows.every(({ service }) => service === undefined)) {
        warn('logs-without-service', { place: index, member: 'fields.service' });
      }
      return warnings;
    },
  };
  return source;
}
