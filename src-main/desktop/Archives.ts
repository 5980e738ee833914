import { basename } from 'node:path';
import {
  mergeOptions,
  type Archive,
  type ImportOptions,
  type PendingImport,
} from '@contract/telemetry/archive';
import type { Progress } from '@contract/app/progress';
import { Failure } from '@contract/failure';
import type { TelemetrySignal } from '@contract/telemetry/gaps';
import type { JobRegister } from '../jobs/register';
import type { WorkContext } from '../jobs/work';
import { questionIn } from '../library/questions';
import type { Views } from './stores/Views';
import type { ArchiveMethods } from './workers/archiveWorker';
import type { WorkerHost } from './workers/WorkerHost';

/** The window waits for so long before it shows its first screen. */
const MAX_REOPEN_MS = 10_000;

interface Importing {
  archive: Archive;
  /** What was open before it, and comes back if the import fails. */
  replaced: Archive | null;
}

/** The library, and the archive that is open. Opening is a job, since it may have to import. */
export class Archives {
  current: Archive | null = null;
  pending: { paths: string[]; options?: ImportOptions; question: PendingImport } | null = null;
  private readonly importing = new Map<string, Importing>();

  constructor(
    private readonly worker: WorkerHost<ArchiveMethods>,
    private readonly jobs: JobRegister,
    private readonly views: Views,
    private readonly onChange: () => void,
  ) {}

  list(): Promise<Archive[]> {
    return this.worker.call('list', undefined);
  }

  /** The open archive, which is the only one that screens read. */
  require(id: string): Archive {
    if (this.current?.id !== id) throw new Failure('archive-closed');
    return this.current;
  }

  /** The worker starts and loads the formats while the user is choosing. The import shows a failure. */
  async openChosen(choosing: Promise<string[]>): Promise<void> {
    this.worker.call('loadFormats', undefined).catch(() => undefined);
    this.openPaths(await choosing);
  }

  openPaths(paths: string[], options?: ImportOptions): void {
    if (paths.length === 0) return;
    const name = paths.map((path) => basename(path)).join(', ');
    this.jobs.start({ kind: 'import', subject: name }, async (context) => {
      try {
        await this.showOpened(context, (own) =>
          this.worker.call('import', { paths, options }, own),
        );
      } catch (error) {
        const question = questionIn(error);
        if (!question) throw error;
        this.pending = { paths, options, question: { name, ...question } };
        this.onChange();
        // The window asks instead, so there is no failure to show.
        throw new Failure('cancelled');
      }
    });
  }

  /** Null gives the pending files up. */
  async setOptions(options: ImportOptions | null): Promise<void> {
    const { pending, current } = this;
    this.pending = null;
    this.onChange();
    if (!options) return;
    if (pending) {
      this.openPaths(pending.paths, mergeOptions(pending.options ?? {}, options));
    } else if (current) {
      // On demand, since it would bring the readers of zips into the launch.
      const { requireSource } = await import('../library/entrySource');
      this.openPaths((await requireSource(current)).paths, options);
    }
  }

  async open(id: string): Promise<void> {
    const subject = (await this.list()).find((archive) => archive.id === id)?.name ?? id;
    this.jobs.start({ kind: 'import', subject }, (context) =>
      this.showOpened(context, (own) => this.worker.call('open', id, own)),
    );
  }

  /** Opens the archive of the last run. One that must be imported again goes on as a job. */
  async reopen(id: string): Promise<void> {
    const signal = AbortSignal.timeout(MAX_REOPEN_MS);
    const isUncached = (await this.list()).some((one) => one.id === id && one.storeBytes === 0);
    if (isUncached) return this.open(id);
    try {
      this.show(await this.worker.call('open', id, { signal }));
    } catch (error) {
      if (!signal.aborted) throw error;
      await this.open(id);
    }
  }

  /** Resolves once the archive is open. `fetch` gives its files, as part of the same job. */
  openFetched(subject: string, fetch: (context: WorkContext) => Promise<string[]>): Promise<void> {
    return this.jobs.run({ kind: 'import', subject }, (context) =>
      this.showOpened(context, async (own) =>
        this.worker.call('import', { paths: await fetch(context) }, own),
      ),
    );
  }

  /** Opens an archive whose import is under way, and has that take `first` before the rest. */
  async openEarly(id: string, first: TelemetrySignal): Promise<void> {
    const importing = this.importing.get(id);
    // It may have ended just now.
    if (!importing) return;
    if (this.current !== importing.archive) {
      importing.replaced = this.current?.awaited ? null : this.current;
      this.current = importing.archive;
      this.onChange();
    }
    await this.worker.call('openEarly', { id, first });
  }

  close(): void {
    this.show(null);
  }

  async forget(id: string): Promise<void> {
    await this.worker.call('forget', id);
    this.views.forget(id);
    this.show(this.current?.id === id ? null : this.current);
  }

  /** Shows the archive that `open` gives. Until then, keeps what can be read of it up to date. */
  private async showOpened(
    context: WorkContext,
    open: (context: WorkContext) => Promise<Archive>,
  ): Promise<void> {
    let own: Importing | undefined;
    const isShown = (): boolean => own !== undefined && this.current === own.archive;
    const onProgress = (progress: Progress): void => {
      context.onProgress?.(progress);
      const { archive } = progress;
      if (!archive || archive.awaited?.length === own?.archive.awaited?.length) return;
      if (isShown()) this.current = archive;
      own = Object.assign(own ?? { replaced: null }, { archive });
      this.importing.set(archive.id, own);
      this.onChange();
    };
    try {
      const archive = await open({ ...context, onProgress });
      // The window takes a new `openedAt` for other rows, and would leave the screen being read.
      this.show(own && isShown() ? { ...archive, openedAt: own.archive.openedAt } : archive);
    } catch (error) {
      if (own && isShown()) this.show(own.replaced);
      throw error;
    } finally {
      if (own) this.importing.delete(own.archive.id);
    }
  }

  private show(archive: Archive | null): void {
    this.current = archive;
    this.views.update({ archiveId: archive?.id ?? null });
    this.onChange();
  }
}
