import { randomUUID } from 'node:crypto';
import { Failure, hasCode, toFailureData } from '@contract/failure';
import { isAwaited, type Job, type JobKind } from '@contract/app/jobs';
import type { Clock } from '@contract/time';
import type { WorkContext } from './work';

const MAX_FINISHED_JOBS = 30;
/** Drawing takes its time from the same cores as the work. */
const REDRAW_MS = 500;
/** Without a total there is no bar to move, only a count. */
const RECOUNT_MS = 1000;

interface Entry {
  job: Job;
  cancel: AbortController;
  /** The file that it writes. */
  path?: string;
  ended: Promise<unknown>;
}

interface Listeners {
  onChange: (jobs: Job[]) => void;
  onEnd: (job: Job) => void;
}

/** All long work, with progress and cancel. A job outlives the page that began it. */
export class JobRegister {
  private entries: Entry[] = [];
  private lastRedraw = 0;

  constructor(
    private readonly clock: Clock,
    private readonly listeners: Listeners,
  ) {}

  /** Newest first. */
  list(): Job[] {
    return this.entries.map(({ job }) => ({ ...job }));
  }

  /** For a caller that waits for the result. */
  run<T>(
    about: { kind: JobKind; subject: string; path?: string },
    work: (context: WorkContext) => Promise<T>,
  ): Promise<T> {
    const { kind, subject, path } = about;
    const progress = { done: 0, total: null };
    const job: Job = {
      id: randomUUID(),
      kind,
      subject,
      state: 'running',
      startedAt: this.clock(),
      progress,
    };
    const cancel = new AbortController();
    const result = this.execute(job, cancel.signal, work);
    this.entries.unshift({ job, cancel, path, ended: result.catch(() => undefined) });
    this.publish();
    return result;
  }

  /** For a caller that does not wait. The outcome shows in the list. */
  start(...args: Parameters<JobRegister['run']>): void {
    this.run(...args).catch(() => undefined);
  }

  cancel(id: string): void {
    this.entries.find(({ job }) => job.id === id)?.cancel.abort();
  }

  /** Resolves once every job has cleaned up after itself. */
  async cancelAll(): Promise<void> {
    for (const { cancel } of this.entries) cancel.abort();
    await Promise.all(this.entries.map(({ ended }) => ended));
  }

  clearFinished(): void {
    this.entries = this.entries.filter(({ job }) => job.state === 'running');
    this.publish();
  }

  savedPath(id: string): string {
    const path = this.entries.find(({ job }) => job.id === id && job.state === 'done')?.path;
    if (path === undefined) throw new Failure('invalid-input', { reason: 'no such saved file' });
    return path;
  }

  private async execute<T>(
    job: Job,
    signal: AbortSignal,
    work: (context: WorkContext) => Promise<T>,
  ): Promise<T> {
    const onProgress: WorkContext['onProgress'] = (progress) => {
      // No later report may come to show that a signal can be read.
      const isMilestone =
        progress.archive?.awaited?.length !== job.progress.archive?.awaited?.length;
      job.progress = progress;
      const pause = progress.total === null ? RECOUNT_MS : REDRAW_MS;
      if (isMilestone || this.clock() - this.lastRedraw >= pause) this.publish();
    };
    const onRecovery: WorkContext['onRecovery'] = (change) => {
      job.recovery = { ...job.recovery, ...change };
      this.publish();
    };
    const onIncomplete: WorkContext['onIncomplete'] = (gaps) => void (job.gaps = gaps);
    try {
      // The work starts a tick later, once the job is in the list.
      const value = await Promise.resolve().then(() =>
        work({ signal, onProgress, onRecovery, onIncomplete }),
      );
      job.state = 'done';
      return value;
    } catch (error) {
      const isCancelled = signal.aborted || hasCode(error, 'cancelled');
      job.state = isCancelled ? 'cancelled' : 'failed';
      if (isCancelled) throw new Failure('cancelled');
      job.failure = toFailureData(error);
      throw error;
    } finally {
      this.retire(job);
    }
  }

  private retire(ended: Job): void {
    let finished = 0;
    this.entries = this.entries.filter(
      ({ job }) =>
        job.state === 'running' || (!isAwaited(job.kind) && ++finished <= MAX_FINISHED_JOBS),
    );
    this.publish();
    this.listeners.onEnd({ ...ended });
  }

  private publish(): void {
    this.lastRedraw = this.clock();
    this.listeners.onChange(this.list());
  }
}
