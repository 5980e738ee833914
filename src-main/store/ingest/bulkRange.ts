import { DAY, millis, timeRange, toIso, type Millis, type TimeRange } from '@contract/time';
import { z } from 'zod';
import type { Signal } from '../model';
import { FILE, locate } from '../places';
import type { Problems } from '../problems';
import { NO_TIME } from '../timeSql';
import type { Staging } from './staging';

const MAX_GAP = 7 * DAY;
const STRAY_SHARE = 0.01;
const FEW_ROWS = 2;
/** Where today's times land when they are read in too small a unit. */
const END_OF_1970 = 365 * DAY;

const daySchema = z.object({ place: z.int(), count: z.int(), first: z.int(), last: z.int() });
export type Day = z.infer<typeof daySchema> & ReturnType<typeof locate>;

const reporterSchema = z.object({ day: z.int(), pod: z.string(), service: z.string().nullable() });
type Reporter = z.infer<typeof reporterSchema>;

const REPORTERS: Record<Signal, string> = {
  logs: `SELECT time_ms // ${DAY}, pod, service FROM store.logs WHERE time_ms IS NOT NULL`,
  spans: `SELECT start_us // ${DAY * 1000}, coalesce(pod, service), service FROM store.spans`,
  points: `SELECT time_ms // ${DAY}, pod, service FROM store.points JOIN store.series USING (series_id)`,
};

/** The days of each signal that has been built. */
export type DaysBySignal = Map<Signal, Day[]>;

const rowsOf = (days: Day[]): number => days.reduce((sum, day) => sum + day.count, 0);

interface Bulk {
  range: TimeRange | null;
  /** The last time in the tables that share a folder with the named file. */
  endBeside: (name: string) => Millis | undefined;
}

const folderOf = (name: string): string => name.slice(0, name.lastIndexOf('/') + 1);

/** Counts a signal's staged rows by file and day. */
export async function countDays(staging: Staging, signal: Signal): Promise<Day[]> {
  const days = await staging.database.all(
    `SELECT arg_min(place, ms) AS place, count(*) AS count, min(ms) AS first, max(ms) AS last
     FROM (
       SELECT place, ${FILE} AS file, time_us // 1000 AS ms FROM staged.${signal}
       WHERE NOT rejected AND time_us < ${NO_TIME}
     )
     GROUP BY file, ms // ${DAY}`,
    [],
    daySchema,
    staging,
  );
  return days.map((day) => ({ ...day, ...locate(day.place, staging.files) }));
}

function clustersOf(days: Day[]): Day[][] {
  const clusters: Day[][] = [];
  let reached = -Infinity;
  for (const day of days.toSorted((a, b) => a.first - b.first || a.file - b.file)) {
    if (day.first - reached > MAX_GAP) clusters.push([]);
    clusters.at(-1)?.push(day);
    reached = Math.max(reached, day.last);
  }
  return clusters;
}

/**
 * The main cluster has the most pods. Another is a second recording of the same system if it shares a
 * pod with that, or most of its services. Otherwise some pod's clock was wrong.
 */
async function recordingsAmong(
  clusters: Day[][],
  signals: Signal[],
  staging: Staging,
): Promise<Day[][]> {
  if (clusters.length < 2) return clusters;
  const rows = signals.map((signal) => REPORTERS[signal]).join(' UNION ALL ');
  const reporters = await staging.database.all(
    `SELECT DISTINCT * FROM (${rows}) AS reporters(day, pod, service)`,
    [],
    reporterSchema,
    staging,
  );
  const byDay = Map.groupBy(reporters, ({ day }) => day);
  const recordings = clusters.map((days) => {
    const numbers = new Set(days.map(({ first }) => Math.floor(first / DAY)));
    const own = [...numbers].flatMap((day): Reporter[] => byDay.get(day) ?? []);
    const [pods, services] = [own.map(({ pod }) => pod), own.map(({ service }) => service)];
    return { days, pods: new Set(pods), services: new Set(services) };
  });
  const main = recordings.reduce((best, one) =>
    (one.pods.size - best.pods.size || rowsOf(one.days) - rowsOf(best.days)) >= 0 ? one : best,
  );
  return recordings
    .filter(
      ({ days, pods, services }) =>
        days === main.days ||
        !pods.isDisjointFrom(main.pods) ||
        services.intersection(main.services).size > main.services.size / 2,
    )
    .map(({ days }) => days);
}

/** Finds where the bulk of the built rows lie, and reports those that lie far away. */
export async function findBulkRange(
  days: DaysBySignal,
  staging: Staging,
  problems: Problems,
): Promise<Bulk> {
  const clusters = clustersOf([...days.values()].flat());
  const largest = clusters.reduce((max, cluster) => Math.max(max, rowsOf(cluster)), 0);
  const isTiny = (size: number): boolean =>
    size < largest && size <= Math.max(FEW_ROWS, largest * STRAY_SHARE);
  const sizeable = clusters.filter((cluster) => !isTiny(rowsOf(cluster)));
  const recordings = new Set(await recordingsAmong(sizeable, [...days.keys()], staging));
  for (const cluster of clusters) {
    const isStray = !recordings.has(cluster);
    for (const { name, line, count, first } of cluster) {
      if (!isStray && first >= END_OF_1970) continue;
      const params = { time: toIso(millis(first)), count };
      problems.add(name, line, isStray ? 'stray-time' : 'early-time', params);
    }
  }
  const bulk = [...recordings].flat();
  const shown = bulk.filter(({ file }) => !staging.files[file]?.isReference);
  const byFolder = Map.groupBy(sizeable.flat(), ({ name }) => folderOf(name));
  const rangeOf = (some: Day[]): TimeRange | null => some.reduce<TimeRange | null>(extend, null);
  return {
    range: rangeOf(shown.length > 0 ? shown : bulk),
    endBeside: (name) => rangeOf(byFolder.get(folderOf(name)) ?? [])?.end,
  };
}

const extend = (range: TimeRange | null, { first, last }: Day): TimeRange =>
  timeRange(range?.start ?? first, Math.max(range?.end ?? last, last));
