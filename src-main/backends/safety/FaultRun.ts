import { randomUUID } from 'node:crypto';
import { describeFailure, Failure, toFailureData, toResult } from '@contract/failure';
import { PROBE_DEFAULTS, type Probe } from '@contract/targets/probes';
import { MINUTE, SECOND, type Clock } from '@contract/time';
import type { FaultDriver, FaultOrder, FaultState } from '../parts';
import type { Journal, JournalEntry } from './journal';
import { ending, type ActiveFault, type Ending, type FaultOutcome } from './outcome';
import { pause, unlessAborted } from './pause';
import type { ProbeMonitor } from './probeMonitor';
import { thisProcess } from './processId';
import { mergeObserved, undo } from './undo';

export const DEFAULT_TIMING = {
  takeHold: MINUTE as number,
  observeEvery: 500,
  /** Between the first attempts at an undo, before its failure is reported. */
  undoRetry: 500,
  /** Between the later ones. */
  undoRetryLater: 30 * SECOND,
};
const UNDO_ATTEMPTS = 3;

export interface RunContext {
  driver: FaultDriver;
  journal: Journal;
  probes: ProbeMonitor;
  now: Clock;
  timing: typeof DEFAULT_TIMING;
  /** Leftovers stay in the journal once they are undone, for a lab to record later. */
  keepsLabels?: boolean;
  onChange?: (fault: ActiveFault) => void;
  onEnd?: (outcome: FaultOutcome) => void;
}

/** One fault, from the probes before it until it is undone. */
export class FaultRun {
  fault: ActiveFault;
  /** False once nothing is left to undo. */
  isOpen = true;
  private entry: JournalEntry | null = null;
  private reason: Ending | null = null;
  private readonly interrupt = new AbortController();
  private latest: Promise<FaultOutcome>;
  private retryTimer?: NodeJS.Timeout;

  constructor(
    order: FaultOrder,
    private readonly context: RunContext,
  ) {
    this.fault = { order, phase: 'starting', observed: null, undoFailure: null };
    // A moment later, so that the runner lists it before any callback.
    this.latest = Promise.resolve().then(() => this.run());
  }

  get outcome(): Promise<FaultOutcome> {
    return this.latest;
  }

  get id(): string | undefined {
    return this.entry?.id;
  }

  /** After an undo that failed, this tries again. */
  stop(): Promise<FaultOutcome> {
    this.end(ending('stopped'));
    if (this.fault.undoFailure) {
      this.latest = this.latest.then((last) => (last.undoFailure ? this.finish(last, 1) : last));
    }
    return this.latest;
  }

  /** Leaves a fault that could not be undone to the next start. */
  async abandon(): Promise<void> {
    clearTimeout(this.retryTimer);
    if (this.isOpen) await this.record({ owner: null });
  }

  /** The first reason stands. */
  private end(reason: Ending): Ending {
    this.reason ??= reason;
    this.interrupt.abort();
    return this.reason;
  }

  private async run(): Promise<FaultOutcome> {
    this.update({});
    const reason = await this.inject().catch((error: unknown) =>
      ending('failed', toFailureData(error)),
    );
    return this.finish(this.end(reason), UNDO_ATTEMPTS);
  }

  private async inject(): Promise<Ending> {
    const { driver, probes } = this.context;
    const { signal } = this.interrupt;
    const prepared = await unlessAborted(Promise.all([driver.prepare(this.fault.order)]), signal);
    if (!prepared) return ending('stopped');
    const [handle] = prepared;
    const failing = (await probes.check(signal)).find(({ ok }) => !ok);
    if (failing) return ending('refused', failing.failure, failing.probe);
    await this.enterInJournal(handle);
    if (signal.aborted) return ending('stopped');
    const unwatch = this.watchProbes();
    try {
      // Never cut short: an undo that overtook the start would leave the fault in place.
      await driver.start(handle);
      return await this.follow(handle);
    } finally {
      unwatch();
    }
  }

  /** Writes first and looks second, so that of two processes at least one sees the other. */
  private async enterInJournal(handle: unknown): Promise<void> {
    const { driver, journal, now } = this.context;
    const { order } = this.fault;
    const id = randomUUID();
    const entry = { id, owner: thisProcess(), written: now(), order, handle, observed: null };
    try {
      await journal.write(entry);
      for (const other of (await journal.read()).entries.filter((one) => one.id !== id)) {
        const { name } = other.order;
        if (name === order.name) throw new Failure('fault-already-active', { name });
        if (driver.interferes?.(handle, other.handle)) {
          throw new Failure('fault-overlaps', { other: name });
        }
      }
    } catch (error) {
      await journal.remove(id).catch(() => undefined);
      throw error;
    }
    this.entry = entry;
  }

  private watchProbes(): () => void {
    const streaks = new Map<Probe, number>();
    return this.context.probes.watch((sample, probe) => {
      const streak = sample.ok ? 0 : (streaks.get(probe) ?? 0) + 1;
      streaks.set(probe, streak);
      if (streak >= (probe.failures ?? PROBE_DEFAULTS.failures)) {
        this.end(ending('aborted', sample.failure, probe.name));
      }
    });
  }

  /** Lengths are measured on this machine's steady clock, since the system's clock may differ. */
  private async follow(handle: unknown): Promise<Ending> {
    const { driver, journal, timing } = this.context;
    const { name, duration } = this.fault.order;
    let deadline = performance.now() + timing.takeHold;
    let detail = '';
    while (!this.interrupt.signal.aborted && performance.now() < deadline) {
      const left = Math.max(0, Math.ceil(deadline - performance.now()));
      const limit = AbortSignal.timeout(Math.min(left, MINUTE));
      const signal = AbortSignal.any([this.interrupt.signal, limit]);
      const answer = await unlessAborted(
        toResult(() => driver.observe(handle)),
        signal,
      );
      // A system that does not answer for a moment is asked again.
      const state = answer?.ok ? answer.value : null;
      if (state) detail = state.reason ?? '';
      else if (answer?.ok === false) detail = describeFailure(answer.failure, 'en');
      if (state && (await this.note(state))) deadline = performance.now() + duration;
      if (this.id && journal.isStopRequested(this.id)) return ending('stopped');
      if (state?.phase === 'ended') return this.endedByItself(state);
      await pause(
        Math.min(timing.observeEvery, deadline - performance.now()),
        this.interrupt.signal,
      );
    }
    if (this.fault.observed) return ending('completed');
    const params = { name, seconds: timing.takeHold / SECOND, detail };
    return ending('failed', { code: 'fault-not-taken-hold', params });
  }

  /** True if the fault has just taken hold. */
  private async note(state: FaultState): Promise<boolean> {
    const { observed: before, order } = this.fault;
    const observed = mergeObserved(before, state, (start) => start + order.duration);
    if (!observed || observed.pods.length === before?.pods.length) return false;
    await this.record({ observed });
    this.update({ phase: 'active', observed });
    return before === null;
  }

  private endedByItself({ end = this.context.now(), reason = '' }: FaultState): Ending {
    const { observed, order } = this.fault;
    if (!observed) {
      const params = { name: order.name, detail: reason };
      return ending('failed', { code: 'fault-not-started', params });
    }
    // A cluster counts the duration from the object's creation, in whole seconds.
    const waited = Math.max(0, observed.start - (this.entry?.written ?? 0));
    const isEarly = end < observed.start + order.duration - waited - 2 * SECOND;
    return ending(isEarly ? 'stopped' : 'completed');
  }

  private async finish(reason: Ending, attempts: number): Promise<FaultOutcome> {
    const { journal, timing, onEnd } = this.context;
    const { order, undoFailure: earlier } = this.fault;
    const undone = await this.undoWithRetries(attempts);
    const outcome = { ...reason, name: order.name, order, ...undone };
    this.isOpen = undone.undoFailure !== null;
    if (this.isOpen) {
      this.update({ undoFailure: undone.undoFailure });
      this.retryTimer = setTimeout(() => void this.stop(), timing.undoRetryLater).unref();
      if (earlier) return outcome;
    }
    // If the label cannot be kept, the entry stays and the next start offers it again.
    const reported = await toResult(() => onEnd?.(outcome));
    if (this.entry && !this.isOpen && reported.ok) {
      await journal.remove(this.entry.id).catch(() => undefined);
    }
    return outcome;
  }

  private async undoWithRetries(attempts: number): ReturnType<typeof undo> {
    if (!this.entry) return { observed: null, undoFailure: null };
    clearTimeout(this.retryTimer);
    this.update({ phase: 'stopping' });
    for (let attempt = 1; ; attempt++) {
      const undone = await undo(this.context, this.entry.handle, this.fault.observed);
      if (!undone.undoFailure || attempt >= attempts) return undone;
      await pause(this.context.timing.undoRetry);
    }
  }

  /** The undo step is already on disk, so a failure here must not disturb the fault. */
  private async record(change: Partial<JournalEntry>): Promise<void> {
    if (!this.entry) return;
    this.entry = { ...this.entry, ...change };
    await this.context.journal.write(this.entry).catch(() => undefined);
  }

  private update(change: Partial<ActiveFault>): void {
    this.fault = { ...this.fault, ...change };
    try {
      this.context.onChange?.(this.fault);
    } catch (error) {
      // A listener that fails ends the fault, and never keeps it from being undone.
      this.end(ending('failed', toFailureData(error)));
    }
  }
}
