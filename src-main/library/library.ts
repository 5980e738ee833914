import {
  mergeOptions,
  type Archive,
  type ArchiveSummary,
  type ImportOptions,
} from '@contract/telemetry/archive';
import { Failure, hasCode } from '@contract/failure';
import { systemClock, type Clock } from '@contract/time';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorkContext } from '../jobs/work';
import { trimStores, type CachedStore } from './cacheLimit';
import { Catalog } from './catalog';
import type { CatalogEntry } from './catalogEntry';
import type { ArrivingRows } from './arrivingRows';
import { LIMITS } from '../store/limits';
import type { Signal } from '../store/model';
import { MIGRATABLE_VERSIONS, MIGRATED_KEY, STORE_VERSION } from '../store/schema';
import { ColumnMaps } from './columnMaps';
import { findSource, requireSource } from './entrySource';
import { RunningImport } from './runningImport';
import { readSource, type Source } from './source';
import { sourceKeyOf } from './sourceKey';
import type { Store } from '../store/store';
import { StorePool } from './storePool';
import { removeAll, WorkFolder } from './workFolder';

export interface LibraryOptions {
  dataDir: string;
  cacheDir: string;
  clock?: Clock;
  cacheLimitBytes?: number;
  /** Imports a large archive signal by signal, and lets each be read as soon as it is in. */
  readsEarly?: boolean;
  /** An archive that is opened again within this time keeps its `openedAt`, which spares a write. */
  reopenGraceMs?: number;
}

type Stored = Pick<Store, 'sourceKey' | 'summary'>;

/** The archives that have been opened, and their stores. Several processes may share one. */
export class ArchiveLibrary {
  private readonly catalog: Catalog;
  private readonly columnMaps: ColumnMaps;
  private readonly storeFolder: string;
  private readonly work: WorkFolder;
  private readonly pool: StorePool;
  private readonly clock: Clock;
  private readonly cacheLimitBytes: number;
  private readonly readsEarly: boolean;
  private readonly reopenGraceMs: number;
  private readonly running = new Map<string, RunningImport>();
  private readonly scratchPaths = new Map<string, string>();
  /** The last change queued for each id. */
  private readonly changes = new Map<string, Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor({
    dataDir,
    cacheDir,
    clock = systemClock,
    cacheLimitBytes = LIMITS.cacheBytes,
    readsEarly = false,
    reopenGraceMs = 0,
  }: LibraryOptions) {
    this.catalog = new Catalog(join(dataDir, 'archives'));
    this.columnMaps = new ColumnMaps(join(dataDir, 'column-maps.json'));
    this.storeFolder = join(cacheDir, 'stores');
    this.work = new WorkFolder(join(cacheDir, 'work'));
    this.pool = new StorePool(this.work);
    this.clock = clock;
    this.cacheLimitBytes = cacheLimitBytes;
    this.readsEarly = readsEarly;
    this.reopenGraceMs = reopenGraceMs;
  }

  /**
   * Reads the paths as one archive. Unchanged files are not imported twice. `chosen` is added to
   * the options that the archive has from before.
   */
  async import(
    paths: string[],
    context: WorkContext = {},
    chosen: ImportOptions = {},
  ): Promise<Archive> {
    const source = await readSource(paths);
    return this.inTurn(source.id, async () => {
      const stored = await this.peek(source.id);
      // Refuses an entry of a newer release before any work is done.
      const known = await this.catalog.find(source.id);
      const options = mergeOptions(known?.options ?? {}, chosen);
      const summary = await this.update(source, stored, options, context);
      const { id, name, bytes: sourceBytes } = source;
      const entry = { id, name, paths: source.paths, sourceBytes, summary, options };
      return known && this.isJustOpened(known, entry)
        ? this.describe(known)
        : this.markOpened(entry);
    });
  }

  /** Most recently opened first. */
  async list(): Promise<Archive[]> {
    const entries = (await this.catalog.list()).sort((a, b) => b.openedAt - a.openedAt);
    return Promise.all(entries.map((entry) => this.describe(entry)));
  }

  /** Follows an edited source where it can. Otherwise the store is opened, if there is one. */
  open(id: string, context: WorkContext = {}): Promise<Archive> {
    return this.inTurn(id, async () => {
      const entry = await this.restore(id, context);
      const source = await findSource(entry);
      if (typeof source === 'string')
        return { ...(await this.markOpened(entry)), sourceState: source };
      const stored = await this.peek(id);
      const isMigrated = stored?.sourceKey === MIGRATED_KEY;
      const summary = await this.update(source, stored, entry.options, context).catch(
        (error: unknown) => {
          // What an earlier release made of the files stays, should this one refuse them.
          if (isMigrated && !hasCode(error, 'cancelled')) return entry.summary;
          throw error;
        },
      );
      return this.markOpened({ ...entry, summary });
    });
  }

  /** Removes the entry and its store, never the source. */
  forget(id: string): Promise<void> {
    return this.inTurn(id, async () => {
      if (!(await this.catalog.find(id))) return;
      await this.catalog.remove(id);
      await this.removeStores(id);
    });
  }

  /** Makes a store that is not listed, and lasts until `dropScratch` or `close`. */
  importScratch(
    paths: string[],
    context: WorkContext = {},
    options: ImportOptions = {},
    arriving: ArrivingRows[] = [],
  ): Promise<{ id: string; summary: ArchiveSummary }> {
    const id = `scratch-${randomUUID()}`;
    return this.inTurn(id, async () => {
      const path = await this.work.newPath();
      const source = { ...(await readSource(paths)), arriving };
      const summary = await this.inWorkFolder(context, async (folder, own) => {
        const { buildStore } = await import('./buildStore');
        const built = await buildStore(source, folder, own, options);
        await rename(built.path, path);
        return built.summary;
      });
      this.scratchPaths.set(id, path);
      return { id, summary };
    });
  }

  async dropScratch(id: string): Promise<void> {
    const path = this.scratchPaths.get(id);
    if (!path) return;
    this.scratchPaths.delete(id);
    await this.pool.close(path);
    await removeAll(path);
  }

  /** Turns queries to the import under way, which takes `first` before the other signals. */
  openEarly(id: string, first: Signal): void {
    this.running.get(id)?.open(first);
  }

  /**
   * Runs `work` on the store of a library or scratch id, which stays open until `work` ends. It
   * waits for an import under way, or after `openEarly` only for the `signals` that it reads.
   */
  async withStore<T>(
    id: string,
    work: (store: Store) => Promise<T>,
    signals?: readonly Signal[],
  ): Promise<T> {
    const scratchPath = this.scratchPaths.get(id);
    if (scratchPath) return this.pool.use(scratchPath, work);
    const running = this.running.get(id);
    const early = running?.isOpened && (await running.use(signals, work));
    if (early) return early.result;
    const path = this.storePath(id);
    if (this.changes.has(id) || !this.pool.has(path)) {
      await this.inTurn(id, () => this.restore(id, {}));
    }
    try {
      return await this.pool.use(path, work);
    } catch (error) {
      if (hasCode(error, 'archive-store-damaged')) {
        await this.inTurn(id, async () => {
          const entry = await this.catalog.find(id);
          // What can still be read of the only copy is better than nothing.
          if (entry && typeof (await findSource(entry)) !== 'string') await this.removeStores(id);
        });
      }
      throw error;
    }
  }

  /** Cancels imports, waits for queries, and removes the scratch stores. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.changes.values());
    this.scratchPaths.clear();
    await this.pool.closeAll();
    await this.work.remove();
  }

  private async inTurn<T>(id: string, change: () => Promise<T>): Promise<T> {
    if (this.closing.signal.aborted) throw new Failure('cancelled');
    const result = (this.changes.get(id) ?? Promise.resolve()).then(change, change);
    this.changes.set(id, result);
    try {
      return await result;
    } finally {
      if (this.changes.get(id) === result) this.changes.delete(id);
    }
  }

  /** Makes sure that a listed archive has a store. */
  private async restore(id: string, context: WorkContext): Promise<CatalogEntry> {
    const entry = await this.catalog.find(id);
    if (!entry) throw new Failure('archive-unknown');
    const stored = await this.peek(id);
    if (stored) return { ...entry, summary: stored.summary };
    try {
      const source = await requireSource(entry);
      return { ...entry, summary: await this.rebuild(source, entry.options, context) };
    } catch (error) {
      const older = this.olderStore(id);
      if (!older || hasCode(error, 'cancelled')) throw error;
      const { migrateStore } = await import('../store/migrations');
      await this.inWorkFolder(context, async (folder, { signal }) =>
        this.install(id, await migrateStore(older, folder, signal)),
      );
      return { ...entry, summary: (await this.peek(id))?.summary ?? entry.summary };
    }
  }

  /** Null when the store is missing, corrupt or of another version. */
  private peek(id: string): Promise<Stored | null> {
    return this.pool
      .use(this.storePath(id), ({ sourceKey, summary }) => ({ sourceKey, summary }))
      .catch(() => null);
  }

  private async update(
    source: Source,
    stored: Stored | null,
    options: ImportOptions,
    context: WorkContext,
  ): Promise<ArchiveSummary> {
    const isCurrent = stored?.sourceKey === sourceKeyOf(source, options);
    return isCurrent ? stored.summary : this.rebuild(source, options, context);
  }

  /** Puts a finished store in its place, and only then removes the older ones. */
  private async install(id: string, built: string): Promise<void> {
    await mkdir(this.storeFolder, { recursive: true });
    await this.pool.close(this.storePath(id));
    await rename(built, this.storePath(id));
    await this.removeStores(id, STORE_VERSION - 1);
  }

  private async rebuild(
    source: Source,
    options: ImportOptions,
    context: WorkContext,
  ): Promise<ArchiveSummary> {
    const { id, name, paths, bytes: sourceBytes } = source;
    const entry = { id, name, paths, sourceBytes, options, openedAt: this.clock() };
    const running = this.readsEarly ? new RunningImport(entry) : undefined;
    if (running) this.running.set(id, running);
    let outcome: 'done' | 'failed' = 'failed';
    const summary = await this.inWorkFolder(context, async (folder, own) => {
      // On demand, since opening an archive that is already imported needs none of the formats.
      const { buildStore } = await import('./buildStore');
      const maps = await this.columnMaps.read();
      const built = await buildStore(source, folder, { ...own, running }, options, maps);
      await this.columnMaps.remember(built.summary.tables);
      await this.install(id, built.path);
      outcome = 'done';
      return built.summary;
    }).finally(() => {
      this.running.delete(id);
      running?.end(outcome);
    });
    const entries = await this.catalog.list();
    await trimStores(this.storeFolder, entries, this.cacheLimitBytes, (store) => this.evict(store));
    return summary;
  }

  /** Spares a store that is in use anywhere, or that is the only copy of its data. */
  private async evict({ id, path, entry }: CachedStore): Promise<boolean> {
    // Waiting for a turn here could deadlock two imports.
    if (this.changes.has(id)) return false;
    const removal = this.inTurn(id, async () => {
      if (entry && typeof (await findSource(entry)) === 'string') return false;
      if (await this.work.isHeld(path)) return false;
      await removeAll(path);
      return true;
    });
    // A store that cannot be removed must not fail the import that has just succeeded.
    return removal.catch(() => false);
  }

  private async inWorkFolder<T>(
    { signal, onProgress }: WorkContext,
    work: (folder: string, context: WorkContext & { signal: AbortSignal }) => Promise<T>,
  ): Promise<T> {
    const folder = await this.work.newPath();
    const either = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    try {
      await mkdir(folder);
      return await work(folder, { signal: either, onProgress });
    } catch (error) {
      throw either.aborted ? new Failure('cancelled') : error;
    } finally {
      await removeAll(folder);
    }
  }

  /** Stores of newer releases are theirs to remove. */
  private async removeStores(id: string, upToVersion = STORE_VERSION): Promise<void> {
    await mkdir(this.storeFolder, { recursive: true });
    for (let version = 1; version <= upToVersion; version++) {
      await this.pool.close(this.storePath(id, version));
      await removeAll(this.storePath(id, version));
    }
  }

  private isJustOpened({ openedAt, ...known }: CatalogEntry, entry: object): boolean {
    const age = this.clock() - openedAt;
    return age >= 0 && age < this.reopenGraceMs && JSON.stringify(known) === JSON.stringify(entry);
  }

  private async markOpened(entry: Omit<CatalogEntry, 'openedAt'>): Promise<Archive> {
    const opened = { ...entry, openedAt: this.clock() };
    await this.catalog.save(opened);
    return this.describe(opened);
  }

  private async describe(entry: CatalogEntry): Promise<Archive> {
    const path = this.olderStore(entry.id) ?? this.storePath(entry.id);
    const store = await stat(path).catch(() => null);
    return { ...entry, storeBytes: store?.size ?? 0 };
  }

  private olderStore(id: string): string | undefined {
    return MIGRATABLE_VERSIONS.map((version) => this.storePath(id, version)).findLast(existsSync);
  }

  private storePath(id: string, version = STORE_VERSION): string {
    return join(this.storeFolder, `${id}.v${version}.duckdb`);
  }
}
