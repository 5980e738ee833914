import { Failure } from '@contract/failure';
import type { Archive } from '@contract/telemetry/archive';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import { availableParallelism } from 'node:os';
import { ROW_NAMES, type Signal } from '../store/model';
import type { PartialStore } from '../store/ingest/partialStore';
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
  /** Until someone opens it, queries are about the archive's earlier store. */
  isOpened = false;
  private store: PartialStore | null = null;
  private readonly queries = new Set<Promise<unknown>>();
  private changed = Promise.withResolvers<undefined>();
  private outcome: 'done' | 'failed' | null = null;
  /** The signal that a screen is waiting for. */
  private wanted: Signal | null = null;

  constructor(private readonly entry: Omit<Archive, 'summary' | 'storeBytes'>) {}

  open(first: Signal): void {
    this.isOpened = true;
    this.wanted = this.store?.built.includes(first) ? null : first;
    this.order.moveToFront(first);
  }

  /** Call after each advance of `store`. Gives the archive as far as that holds it. */
  offer(store: PartialStore): Archive {
    this.store = store;
    this.announce();
    if (this.wanted && store.built.includes(this.wanted)) {
      this.wanted = null;
      this.giveWay(Promise.resolve(), PAUSE_MS.forScreen);
    }
    const awaited = TELEMETRY_SIGNALS.filter((name) => !store.built.includes(ROW_NAMES[name]));
    return { ...this.entry, storeBytes: 0, summary: store.summary, awaited };
  }

  /** Runs `work` as soon as the signals are built. Null once the finished store is there instead. */
  async use<T>(
    needed: readonly Signal[] | undefined,
    work: (store: Store) => Promise<T>,
  ): Promise<{ result: T } | null> {
    while (!this.outcome) {
      const { store } = this;
      if (store && needed?.every((signal) => store.built.includes(signal))) {
        const query = work(store);
        this.queries.add(query);
        this.giveWay(query, PAUSE_MS.afterQuery);
        return { result: await query.finally(() => this.queries.delete(query)) };
      }
      await this.changed.promise;
    }
    if (this.outcome === 'failed') throw new Failure('cancelled');
    return null;
  }

  /** Waits for the queries under way. Later ones wait for the end of the import. */
  async withdraw(): Promise<void> {
    const { store } = this;
    this.store = null;
    await Promise.allSettled(this.queries);
    await store?.close();
  }

  end(outcome: 'done' | 'failed'): void {
    this.outcome = outcome;
    this.announce();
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
