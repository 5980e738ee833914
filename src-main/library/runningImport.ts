import type { Archive } from '@contract/telemetry/archive';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import { availableParallelism } from 'node:os';
import { ROW_NAMES, type Signal } from '../store/model';
import { SignalOrder } from '../store/ingest/signalOrder';
import type { Store } from '../store/store';

/** With fewer cores, the import and a screen would slow each other down. */
const CORES_FOR_BOTH = 4;
/** A screen asks several things in a row, and the first only once it has been drawn. */
const PAUSE_MS = { afterQuery: 400, forScreen: 1000 };

/** Lets queries read the signals that an import has built, while it works on the others. */
export class RunningImport {
  /** Logs are what most people open an archive for. */
  readonly order = new SignalOrder(['logs']);
  private partial: { store: Store; signals: Signal[] } | null = null;
  private readonly queries = new Set<Promise<unknown>>();
  private changed = Promise.withResolvers<undefined>();
  private hasEnded = false;
  /** The signal that a screen is waiting for. */
  private wanted: Signal | null = null;

  constructor(private readonly entry: Omit<Archive, 'summary' | 'storeBytes'>) {}

  takeFirst(signal: Signal): void {
    this.wanted = this.partial?.signals.includes(signal) ? null : signal;
    this.order.moveToFront(signal);
  }

  /** Gives the archive as far as `store` holds it. */
  offer(store: Store, signals: Signal[]): Archive {
    this.partial = { store, signals };
    this.announce();
    if (this.wanted && signals.includes(this.wanted)) {
      this.wanted = null;
      this.giveWay(Promise.resolve(), PAUSE_MS.forScreen);
    }
    const awaited = TELEMETRY_SIGNALS.filter((name) => !signals.includes(ROW_NAMES[name]));
    return { ...this.entry, storeBytes: 0, summary: store.summary, awaited };
  }

  /** Runs `work` as soon as the signals are built. Null if only the finished store can serve it. */
  async use<T>(
    needed: readonly Signal[],
    work: (store: Store) => Promise<T>,
  ): Promise<{ result: T } | null> {
    while (!this.hasEnded) {
      const { partial } = this;
      if (partial && needed.every((signal) => partial.signals.includes(signal))) {
        const query = work(partial.store);
        this.queries.add(query);
        this.giveWay(query, PAUSE_MS.afterQuery);
        return { result: await query.finally(() => this.queries.delete(query)) };
      }
      await this.changed.promise;
    }
    return null;
  }

  /** Takes no more queries, and waits for those under way. */
  async end(): Promise<void> {
    this.hasEnded = true;
    this.announce();
    await Promise.allSettled(this.queries);
  }

  private giveWay(work: Promise<unknown>, thenMs: number): void {
    if (availableParallelism() >= CORES_FOR_BOTH) return;
    const { resume } = this.order.pause();
    void Promise.allSettled([work]).then(() => setTimeout(resume, thenMs));
  }

  private announce(): void {
    this.changed.resolve(undefined);
    this.changed = Promise.withResolvers();
  }
}
