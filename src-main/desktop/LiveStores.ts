import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '@contract/failure';
import type { ArchiveSummary } from '@contract/telemetry/archive';
import {
  distinctGaps,
  TELEMETRY_SIGNALS,
  toGap,
  type Gap,
  type TelemetrySignal,
} from '@contract/telemetry/gaps';
import type { MetricRequest } from '@contract/telemetry/metrics';
import { LATE_ROWS } from '@contract/telemetry/source';
import { SECOND, type Millis, type TimeRange } from '@contract/time';
import { LRUCache } from 'lru-cache';
import { saveRowFiles } from '../backends/rowFiles';
import { writeRows } from '../formats/rows';
import { ROW_NAMES } from '../store/model';
import type { JobRegister } from '../jobs/register';
import { sideBySide } from '../jobs/sideBySide';
import type { WorkContext } from '../jobs/work';
import type { LiveData, LiveFilter } from '../client/liveData';
import type { SeriesFetch } from './liveSeries';
import type { Sessions } from './session/Sessions';
import type { ArchiveMethods } from './workers/archiveWorker';
import type { WorkerHost } from './workers/WorkerHost';

const STORES_KEPT = 12;
const TRACES_KEPT = 8;
const METRICS_KEPT = 4;
/** What a target gave is not asked for again sooner, so the queries of one screen agree. */
const MIN_AGE_TO_RENEW = 10 * SECOND;
/** A target's faults may last only seconds. */
const TARGET_STEP = 5;

/** Several stretches of time, read as one store. */
export interface LiveRanges {
  signals: [TelemetrySignal, ...TelemetrySignal[]];
  ranges: TimeRange[];
  /** Only a target is asked for less than everything. */
  filter?: LiveFilter;
  /**
   * Fetches again what was incomplete or too recent to be final. Only a screen's first query does:
   * its others name rows by their place in that store.
   */
  renews?: boolean;
}

type Work<T> = (storeId: string, gaps: Gap[]) => Promise<T>;

interface Filled {
  id: string;
  gaps: Gap[];
}

interface Entry {
  store: Promise<Filled>;
  /** The cache, and each query under way. The last to leave drops the store. */
  holders: number;
  /** From when on it is worth fetching again. */
  staleAt: number;
}

/** Late rows are fetched once, when they have all arrived, and not at every click until then. */
function staleTime(end: number, fetchedAt: Millis, isWhole: boolean): number {
  if (!isWhole || fetchedAt < end) return 0;
  return fetchedAt < end + LATE_ROWS ? end + LATE_ROWS : Infinity;
}

/** Windows of live data, fetched once into scratch stores so that every query is written once. */
export class LiveStores {
  private readonly windows = this.cache(STORES_KEPT);
  private readonly traces = this.cache(TRACES_KEPT);
  private readonly metrics = this.cache(METRICS_KEPT);
  /** A fetch under way that nobody waits for yet. */
  private prepared: { key: string; cancel: AbortController } | null = null;
  private readonly folderIsReady: Promise<unknown>;

  constructor(
    private readonly folder: string,
    private readonly sessions: Sessions,
    private readonly jobs: JobRegister,
    private readonly worker: WorkerHost<ArchiveMethods>,
  ) {
    // What is in it was left by a run that was killed.
    this.folderIsReady = rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }

  get isTarget(): boolean {
    return this.sessions.require().capabilities.includes('target');
  }

  use<T>(profileId: string, wanted: LiveRanges, work: Work<T>): Promise<T> {
    const key = this.keyOf(profileId, wanted);
    if (this.prepared?.key === key) this.prepared = null;
    this.cancelPrepared();
    return this.hold(this.findWindow(profileId, wanted), work);
  }

  /** `use`, for ranges that nobody waits for yet. Asking for anything else cancels their fetch. */
  prepare(profileId: string, wanted: LiveRanges, work: Work<unknown>): void {
    const key = this.keyOf(profileId, wanted);
    if (this.windows.has(key)) return;
    this.cancelPrepared();
    const own = (this.prepared = { key, cancel: new AbortController() });
    const forget = (): void => {
      if (this.prepared === own) this.prepared = null;
    };
    const entry = this.findWindow(profileId, wanted, own.cancel.signal);
    entry.store.then(forget, forget);
    // Whoever then asks for the ranges meets the failure again.
    this.hold(entry, work).catch(() => undefined);
  }

  /** One trace of a target, whole. It may grow at any time. */
  useTrace<T>(
    profileId: string,
    { id, renews }: { id: string; renews: boolean },
    work: Work<T>,
  ): Promise<T> {
    this.cancelPrepared();
    const key = JSON.stringify([profileId, id]);
    const entry = this.find(this.traces, key, { renews, end: Infinity }, () =>
      this.fill(profileId, {}, async (live, folder) => {
        await live.saveTrace(id, join(folder, 'trace'));
        return [];
      }),
    );
    return this.hold(entry, work);
  }

  /** The series of one metric, so that another grouping of them asks the source nothing. */
  useSeries<T>(profileId: string, { key, end, save }: SeriesFetch, work: Work<T>): Promise<T> {
    this.cancelPrepared();
    const entry = this.find(
      this.metrics,
      JSON.stringify([profileId, key]),
      { renews: true, end },
      () =>
        this.jobs.run({ kind: 'fetch', subject: 'metrics' }, (context) =>
          this.fill(profileId, context, (live, folder) => save(live, folder, context)),
        ),
    );
    return this.hold(entry, work);
  }

  /** A chart's store serves one query, so that a screen of charts pushes no window out. */
  useChart<T>(
    profileId: string,
    request: MetricRequest,
    work: Work<T>,
    context: WorkContext = {},
  ): Promise<T> {
    this.cancelPrepared();
    const store = this.fill(profileId, context, (live, folder) =>
      live.saveChart(request, folder, { signal: context.signal }),
    );
    return this.hold({ store, holders: 0, staleAt: Infinity }, work);
  }

  clear(): void {
    this.cancelPrepared();
    this.windows.clear();
    this.traces.clear();
    this.metrics.clear();
  }

  private cancelPrepared(): void {
    if (!this.prepared) return;
    this.windows.delete(this.prepared.key);
    this.prepared.cancel.abort();
    this.prepared = null;
  }

  private filterOf({ filter }: LiveRanges): LiveFilter | null {
    return this.isTarget ? { step: TARGET_STEP, ...filter } : null;
  }

  private keyOf(profileId: string, wanted: LiveRanges): string {
    const times = wanted.ranges.map(({ start, end }) => [start, end]);
    return JSON.stringify([profileId, wanted.signals, times, this.filterOf(wanted)]);
  }

  private findWindow(profileId: string, wanted: LiveRanges, cancel?: AbortSignal): Entry {
    const { signals, ranges, renews = false } = wanted;
    const filter = this.filterOf(wanted);
    const end = Math.max(...ranges.map((range) => range.end));
    return this.find(this.windows, this.keyOf(profileId, wanted), { renews, end }, () =>
      this.jobs.run({ kind: 'fetch', subject: signals[0] }, (context) =>
        this.fill(
          profileId,
          { signal: AbortSignal.any([context.signal ?? [], cancel ?? []].flat()) },
          (live, folder, signal) =>
            saveRanges(live, wanted, filter, folder, { ...context, signal }),
          wanted,
        ),
      ),
    );
  }

  private cache(max: number): LRUCache<string, Entry> {
    return new LRUCache({ max, dispose: (entry) => this.release(entry) });
  }

  private async hold<T>(entry: Entry, work: Work<T>): Promise<T> {
    entry.holders++;
    try {
      const { id, gaps } = await entry.store;
      return await work(id, gaps);
    } finally {
      this.release(entry);
    }
  }

  private release(entry: Entry): void {
    if (--entry.holders > 0) return;
    entry.store.then(({ id }) => this.worker.call('dropScratch', id)).catch(() => undefined);
  }

  private find(
    cache: LRUCache<string, Entry>,
    key: string,
    { renews, end }: { renews: boolean; end: number },
    fetch: () => Promise<Filled>,
  ): Entry {
    const known = cache.get(key);
    const fetchedAt = this.isTarget ? this.sessions.now() : null;
    if (known && !(renews && fetchedAt !== null && fetchedAt >= known.staleAt)) return known;

    const entry = { store: fetch(), holders: 1, staleAt: Infinity };
    cache.set(key, entry);
    const settle = (isWhole: boolean): void => {
      if (fetchedAt === null) return;
      const soonest = this.sessions.now() + MIN_AGE_TO_RENEW;
      entry.staleAt = Math.max(soonest, staleTime(end, fetchedAt, isWhole));
    };
    entry.store.then(
      ({ gaps }) => settle(gaps.length === 0),
      (error: unknown) => {
        // Kept, so that each query of a screen falls back to the same narrower store.
        if (hasCode(error, 'range-too-large')) settle(false);
        else if (cache.peek(key) === entry) cache.delete(key);
      },
    );
    return entry;
  }

  /** Imports what `fetch` saves in a folder. A lab's `ranges` are imported as they arrive. */
  private async fill(
    profileId: string,
    { signal = new AbortController().signal }: WorkContext,
    fetch: (live: LiveData, folder: string, signal: AbortSignal) => Promise<Gap[]>,
    ranges?: LiveRanges,
  ): Promise<Filled> {
    const { live } = await this.sessions.client(profileId);
    const isSimulated = this.sessions.require().capabilities.includes('simulated');
    await this.folderIsReady;
    await mkdir(this.folder, { recursive: true });
    const folder = await mkdtemp(join(this.folder, 'window-'));
    const none = join(folder, 'none');
    const arriving = (ranges && live.givesRows ? filesOf(live, ranges, folder) : []).map(
      ({ path, signal: name }) => ({ path, signal: ROW_NAMES[name] }),
    );
    let fetched: Promise<Gap[]>;
    let imported: Promise<{ id: string; summary: ArchiveSummary }> | undefined;
    try {
      // An import needs a file even where there are no rows, and this one says what is simulated.
      await writeFile(none, writeRows('logs', [], isSimulated));
      const [gaps, { id, summary }] = await sideBySide({ signal }, [
        (own) => (fetched = fetch(live, folder, own.signal).then(distinctGaps)),
        async (own) => {
          if (arriving.length === 0) await fetched;
          const paths = [arriving.length > 0 ? none : folder];
          return (imported = this.worker.call('importScratch', { paths, arriving }, own));
        },
      ]);
      return { id, gaps: this.isTarget ? [...gaps, ...rejectedRows(summary)] : gaps };
    } catch (error) {
      // The fetch may fail after its last file, as when every source is down.
      imported?.then(({ id }) => this.worker.call('dropScratch', id)).catch(() => undefined);
      throw error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

/** A live screen has no ledger in which to look them up. */
function rejectedRows({ logs, spans, metrics }: ArchiveSummary): Gap[] {
  const ledgers = { logs, traces: spans, metrics };
  return TELEMETRY_SIGNALS.filter((signal) => ledgers[signal].rejected > 0).map((signal) =>
    toGap(signal, { code: 'rows-rejected', params: { count: ledgers[signal].rejected } }),
  );
}

function filesOf(
  live: LiveData,
  { signals, ranges }: LiveRanges,
  folder: string,
): { signal: TelemetrySignal; range: TimeRange; path: string }[] {
  const present = signals.filter((signal) => !live.absent.includes(signal));
  // Signal by signal, so that one is imported while the next is fetched.
  return present.flatMap((signal) =>
    ranges.map((range, index) => ({ signal, range, path: join(folder, `${signal}-${index}`) })),
  );
}

/** A target's sources are asked side by side, and one that is down leaves a gap. */
async function saveRanges(
  live: LiveData,
  wanted: LiveRanges,
  targetFilter: LiveFilter | null,
  folder: string,
  context: WorkContext,
): Promise<Gap[]> {
  const files = filesOf(live, wanted, folder).map(({ signal, range, path }) => ({
    signal,
    path,
    save: (own: WorkContext) => live.saveSignal(signal, range, path, own, targetFilter ?? {}),
  }));
  if (targetFilter) return (await saveRowFiles(files, context)).flatMap(({ gaps }) => gaps);
  for (const { save } of files) await save(context);
  return [];
}
