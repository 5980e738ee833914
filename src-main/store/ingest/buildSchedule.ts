import type { ArchiveSummary } from '@contract/telemetry/archive';
import { sum } from '@contract/sum';
import type { Signal } from '../model';
import { hasUnsettledTimes, settleTimes } from './settleTimes';
import { allCores, coresFor, SIGNALS, type Staging } from './staging';

type Assumptions = ArchiveSummary['assumptions'];

/** Decides when each signal's tables are built, and on how many cores. */
export class BuildSchedule {
  private isAllStaged = false;
  /** A signal that fails ends the others' wait for the files. */
  private readonly stopped = Promise.withResolvers<never>();
  private readonly settled: Promise<Assumptions>;

  constructor(
    private readonly staging: Staging,
    private readonly whenStaged: (signal: Signal) => Promise<unknown>,
  ) {
    this.settled = this.settle();
  }

  /** Resolves once every row has its final time, with what had to be assumed. */
  whenSettled(cancel: AbortSignal): Promise<Assumptions> {
    cancel.addEventListener('abort', this.stopped.reject);
    return this.settled;
  }

  /** A signal whose times are whole need not wait for the other signals' files. */
  async whenReady(own: Staging, signal: Signal): Promise<void> {
    const { counts, order } = own;
    await this.staged(signal);
    if (counts[signal].read === 0) return;
    if (await hasUnsettledTimes(own, signal)) order?.release(signal);
    else if (!this.isAllStaged) return order?.waitForTurn([signal], own.signal);
    await this.settled;
    await order?.waitForTurn([signal], own.signal);
  }

  connectionsForLogs(): number {
    return this.isAllStaged || this.staging.order ? this.coresOf('logs') : 1;
  }

  async afterLogs(): Promise<void> {
    await this.settled;
    await this.useAllCores();
  }

  private async settle(): Promise<Assumptions> {
    await Promise.all(SIGNALS.map((signal) => this.staged(signal)));
    this.isAllStaged = true;
    const assumptions = await settleTimes(this.staging);
    const cores = Math.max(this.coresOf('spans'), this.coresOf('points'));
    if (!this.staging.order && cores > 1) await this.useAllCores();
    return assumptions;
  }

  private staged(signal: Signal): Promise<unknown> {
    return Promise.race([this.whenStaged(signal), this.stopped.promise]);
  }

  private coresOf(signal: Signal): number {
    const { counts } = this.staging;
    const total = sum(SIGNALS.map((one) => counts[one].read));
    return coresFor(this.staging, counts[signal].read, total);
  }

  /** The statements that build spans and points can be split among threads. Those of logs cannot. */
  private useAllCores(): Promise<number> {
    return this.staging.database.run(`SET threads = ${allCores()}`);
  }
}
