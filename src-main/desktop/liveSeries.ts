// How the series of one metric are fetched from a live source, to be grouped by their labels.
import { join } from 'node:path';
import { Failure } from '@contract/failure';
import type { Gap } from '@contract/telemetry/gaps';
import type { MetricQuery } from '@contract/telemetry/metricQuery';
import { SERVER_METRIC_STEP, TARGET_METRIC_STEP } from '@contract/telemetry/source';
import { HOUR, MINUTE, SECOND, timeRange, type TimeRange } from '@contract/time';
import type { PlatformClient } from '../client';
import type { LiveData, LiveFilter } from '../client/liveData';
import { readRowsEnd } from '../formats/rows';
import type { WorkContext } from '../jobs/work';

const SAMPLES_PER_SERIES = 300;
/** The first rate of a range needs a reading before it. */
const MIN_LEAD = 2 * MINUTE;
/** AIOpsArena exports all its metrics at once. */
const MAX_EXPORTED = HOUR;
const POD_LABELS = ['pod', 'service'];

export interface SeriesFetch {
  /** Fetches with the same key give the same rows. */
  key: unknown;
  end: number;
  /** Only what AIOpsArena charts: one series for each pod that it lists. */
  isPerPod?: boolean;
  save: (live: LiveData, folder: string, context: WorkContext) => Promise<Gap[]>;
}

/** From a whole step on, so that a refresh reads the same samples again. */
function withLead({ range, step: asked }: MetricQuery, step: number): TimeRange {
  const length = step * SECOND;
  const start = range.start - Math.max(MIN_LEAD, 2 * length) - (asked ?? 0);
  return timeRange(Math.max(0, Math.floor(start / length) * length), range.end);
}

/** From a lab, which gives a metric's series as they are. */
export function fetchRaw(
  query: MetricQuery,
  isTarget: boolean,
  owners: LiveFilter = {},
): SeriesFetch {
  const { name, range: shown } = query;
  const step = Math.max(
    isTarget ? TARGET_METRIC_STEP : SERVER_METRIC_STEP,
    Math.ceil((shown.end - shown.start) / SECOND / SAMPLES_PER_SERIES),
  );
  const range = withLead(query, step);
  // A histogram's sum states the unit of its buckets.
  const metricNames = [...new Set([name, name.replace(/_bucket$/, '_sum')])];
  const filter = { ...owners, step, metricNames };
  return {
    key: [range, filter],
    end: range.end,
    save: async (live, folder, context) => {
      const path = join(folder, 'series');
      await live.saveSignal('metrics', range, path, context, filter);
      return (await readRowsEnd(path)).gaps;
    },
  };
}

/** The filters that a target can apply itself. Null without any. */
export function ownersIn({ where }: MetricQuery): LiveFilter | null {
  const wanted = (name: string): string[] | undefined => {
    const values = where.flatMap(({ label, isNegated, value }) =>
      label === name && !isNegated ? value : [],
    );
    return values.length > 0 && !values.includes('') ? values : undefined;
  };
  const [services, pods] = [wanted('service'), wanted('pod')];
  return (services ?? pods) ? { services, pods } : null;
}

/** From AIOpsArena: pod by pod where that answers the query, and else from its export. */
export async function fetchFromServer(
  query: MetricQuery,
  { monitoring }: PlatformClient,
): Promise<SeriesFetch> {
  const { name, range, where, by, only } = query;
  const labels = [...by, ...where.map(({ label }) => label)];
  const needsLabels = only !== null || labels.some((label) => !POD_LABELS.includes(label));
  if (!needsLabels && (await monitoring.metricNames()).includes(name)) {
    return {
      key: [name, range],
      end: range.end,
      isPerPod: true,
      save: async (live, folder, context) =>
        live.saveChart({ name, range, pods: await monitoring.pods() }, folder, context),
    };
  }
  if (range.end - range.start > MAX_EXPORTED) {
    throw new Failure('range-too-long', { minutes: MAX_EXPORTED / MINUTE });
  }
  const exported = withLead({ ...query, step: null }, SERVER_METRIC_STEP);
  return {
    key: exported,
    end: range.end,
    save: async (live, folder, context) => {
      await live.saveSignal('metrics', exported, join(folder, 'export'), context);
      return [];
    },
  };
}
