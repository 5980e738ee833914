import type { Archive } from '@contract/telemetry/archive';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import { ROW_NAMES, type Signal } from '../store/model';
import { SignalOrder } from '../store/ingest/signalOrder';
import type { Store } from '../store/store';

/** Lets queries read the signals that an import has built, while it works on the others. */
export class RunningImport {
  /** Logs are what most people open an archive for. */
  readonly order = new SignalOrder(['logs']);
  private partial: { store: Store; signals: Signal[] } | null = null;
  private readonly queries = new Set<Promise<unknown>>();
  private changed = Promise.withResolvers<undefined>();
  private hasEnded = false;

  constructor(private readonly entry: Omit<Archive, 'summary' | 'storeBytes'>) {}

  /** Gives the archive as far as `store` holds it. */
  offer(store: Store, signals: Signal[]): Archive {
    this.partial = { store, signals };
    this.announce();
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

  private announce(): void {
    this.changed.resolve(undefined);
    this.changed = Promise.withResolvers();
  }
}
