import type {
  LatencyBin,
  RequestFilter,
  ServiceList,
  ServiceSearch,
} from '@contract/telemetry/services';
import type { QueryOptions, Store } from '../../store';
import { histogramLatency, histogramRows } from './fromHistograms';
import { spanLatency, spanRows } from './fromSpans';
import { keptSpanRows } from './wholeRange';

/** A service's histogram counts only where no span of the range is a request to it. */
async function listServices(
  store: Store,
  search: ServiceSearch,
  options?: QueryOptions,
): Promise<ServiceList> {
  const kept = search.service === null ? await keptSpanRows(store, search.range) : null;
  const counted = kept ?? (await spanRows(store, search, options));
  if (search.service !== null && counted.total > 0) return counted;
  const withSpans = counted.rows.map(({ service }) => service);
  const estimated = await histogramRows(store, search, withSpans, options);
  return { rows: [...counted.rows, ...estimated], total: counted.total + estimated.length };
}

function requestLatency(
  store: Store,
  { filter, isEstimated }: { filter: RequestFilter; isEstimated: boolean },
  options?: QueryOptions,
): Promise<LatencyBin[]> {
  return (isEstimated ? histogramLatency : spanLatency)(store, filter, options);
}

export const serviceQueries = { listServices, requestLatency };
