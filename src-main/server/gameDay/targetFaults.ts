import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, toFailureData, toResult, unwrap } from '@contract/failure';
import { faultTypeOf } from '@contract/faults/faults';
import type { ActiveFault, Ending, StopReport } from '@contract/faults/gameDay';
import { SECOND, systemClock, type Clock, type Millis } from '@contract/time';
import type { DueFiring } from '../../backends/backend';
import {
  createFaultRunner,
  reportOf,
  type FaultOutcome,
  type FaultRunner,
  type FaultRunnerOptions,
} from '../../backends/safety';
import { INVENTORY_TIMEOUT, type FaultDriver, type FaultOrder } from '../../backends/parts';
import type { CampaignGate } from './campaignGate';
import { orderFor } from './currentPods';
import type { Outcomes } from './outcomes';
import type { ProbeLog } from './probeLog';
import type { Recorder } from './recorder';

/** Later than this, as after a laptop's sleep, a firing would surprise whoever planned it. */
const MAX_LATENESS = 30 * SECOND;
const SEEN_INTERVAL = 5 * SECOND;
/** How long a start's clearing up may hold a firing or the closing back. */
const RECOVERY_TIMEOUT = 10 * SECOND;

interface Dependencies {
  /** Null for a target that is only read. */
  runner: Omit<FaultRunnerOptions, 'onChange' | 'onEnd'> | null;
  outcomes: Outcomes;
  recorder: Recorder;
  gate: CampaignGate;
  probeLog: ProbeLog;
  /** The campaigns that another process has asked to end. */
  toStop: () => string[];
  now: Clock;
}

const plain = (result: Ending['result']): Ending => ({ result, probe: null, failure: null });

/** Takes due firings to the fault runner, and ends them. */
export class TargetFaults {
  private readonly injection: { driver: FaultDriver; runner: FaultRunner } | null;
  private readonly startedAt: Millis;
  /** Open rows that need no launch: those under way, and those of the lab's last run. */
  private readonly taken = new Set<number>();
  /** Due, but not yet with the runner. */
  private readonly preparing = new Map<number, DueFiring>();
  /** The last firing of each name that went to the runner. */
  private readonly handed = new Map<string, { id: number; firing: DueFiring }>();
  private recovered: Promise<unknown> = Promise.resolve();
  private seenAt = 0;

  constructor(private readonly deps: Dependencies) {
    const { runner, recorder, outcomes, now } = deps;
    this.startedAt = now();
    for (const { id } of outcomes.open()) this.taken.add(id);
    this.injection = runner && {
      driver: runner.driver,
      runner: createFaultRunner({
        ...runner,
        onChange: ({ order, phase, observed }) => {
          if (phase !== 'active' || !observed) return;
          deps.gate.release(order.name);
          recorder.tookHold(order, observed);
          const { campaign } = this.handed.get(order.name)?.firing ?? {};
          if (campaign && deps.toStop().includes(campaign))
            void this.injection?.runner.stop(order.name);
        },
        onEnd: (outcome) => this.ended(outcome),
      }),
    };
  }

  /** Clears up after the last run, in the background: the system may be down. */
  recover(): void {
    const { outcomes, recorder } = this.deps;
    const inherited = new Set(this.taken);
    const recovery = (async () => {
      for (const outcome of (await this.injection?.runner.recover()) ?? []) {
        // The runner announces no journal entry that it cannot read.
        if (!outcome.order && outcome.undoFailure) recorder.ended(outcome);
      }
      for (const row of outcomes.open()) if (inherited.has(row.id)) recorder.lost(row);
    })().catch((error: unknown) => console.error(error));
    this.recovered = Promise.race([recovery, sleep(RECOVERY_TIMEOUT, null, { ref: false })]);
  }

  startDue(): void {
    for (const { id, firing } of this.deps.outcomes.open()) {
      if (this.taken.has(id) || !firing) continue;
      this.take(id, firing);
      this.taken.add(id);
    }
    this.markSeen();
  }

  active(): ActiveFault[] {
    const preparing = this.preparing
      .values()
      .map((order) => ({ order, phase: 'starting' as const, observed: null, undoFailure: null }));
    return [...this.running(), ...preparing].map(({ order, phase, observed, undoFailure }) => ({
      name: order.name,
      service: order.service,
      type: faultTypeOf(order.effect),
      pods: observed?.pods ?? order.pods,
      phase,
      end: observed?.end ?? null,
      undoFailure,
    }));
  }

  /** The campaigns that have a fault under way. */
  campaigns(): string[] {
    const running = this.running().map(({ order }) => this.handed.get(order.name)?.firing);
    return [...running, ...this.preparing.values()].flatMap((firing) => firing?.campaign ?? []);
  }

  stop(name: string): Promise<StopReport> {
    return this.stopChosen(
      (other) => other === name,
      async (runner) => [await runner.stop(name)].filter((outcome) => outcome !== null),
    );
  }

  /** Another process can undo an active fault, but cannot know of one that is only starting. */
  async stopStarting(campaign: string): Promise<void> {
    const starting = this.active().filter(({ phase }) => phase === 'starting');
    const own = [...this.handed.values().map(({ firing }) => firing), ...this.preparing.values()]
      .filter((firing) => firing.campaign === campaign)
      .filter((firing) => starting.some(({ name }) => name === firing.name));
    await Promise.all(own.map(({ name }) => this.stop(name)));
  }

  /** Also those that an experiment or another machine put into this target. */
  stopAll(): Promise<StopReport> {
    return this.stopChosen(
      () => true,
      (runner) => runner.stopEverywhere(),
    );
  }

  async close(): Promise<StopReport> {
    const report = await this.stopChosen(
      () => true,
      (runner) => runner.close(),
    );
    await this.recovered;
    return report;
  }

  private running(): ReturnType<FaultRunner['active']> {
    return this.injection?.runner.active() ?? [];
  }

  private async stopChosen(
    isChosen: (name: string) => boolean,
    stopRunning: (runner: FaultRunner) => Promise<FaultOutcome[]>,
  ): Promise<StopReport> {
    const unstarted = [...this.preparing].filter(([, { name }]) => isChosen(name));
    for (const [id] of unstarted) this.preparing.delete(id);
    const report = reportOf(this.injection ? await stopRunning(this.injection.runner) : []);
    // Written last, so that a full disk keeps nothing from being undone.
    for (const [id, { name }] of unstarted) this.decline(id, name, plain('stopped'));
    return { ...report, stopped: [...report.stopped, ...unstarted.map(([, { name }]) => name)] };
  }

  private isLate({ start }: DueFiring): boolean {
    return start < this.startedAt || this.deps.now() > start + MAX_LATENESS;
  }

  private take(id: number, firing: DueFiring): void {
    const { gate, probeLog } = this.deps;
    const { name, campaign } = firing;
    const probe = probeLog.failing()?.probe ?? null;
    if (this.isLate(firing)) {
      this.decline(id, name, plain('missed'));
    } else if (campaign !== null && (probe !== null || this.campaigns().includes(campaign))) {
      gate.hold(id, { name, campaign }, probe);
    } else {
      this.launch(id, firing).catch((error: unknown) => console.error(error));
    }
  }

  private async launch(id: number, firing: DueFiring): Promise<void> {
    this.preparing.set(id, firing);
    const inventory = await toResult(async () => {
      if (!this.injection) throw new Failure('lab-read-only');
      await this.recovered;
      return this.injection.driver.inventory(AbortSignal.timeout(INVENTORY_TIMEOUT));
    });
    const wasStopped = !this.preparing.delete(id);
    if (wasStopped) return;
    try {
      const order = orderFor(firing, unwrap(inventory));
      if (this.isLate(firing)) this.decline(id, firing.name, plain('missed'));
      else this.handOver(id, firing, order);
    } catch (error) {
      this.decline(id, firing.name, { ...plain('failed'), failure: toFailureData(error) });
    }
  }

  private handOver(id: number, firing: DueFiring, order: FaultOrder): void {
    if (this.running().some((other) => other.order.name === order.name)) {
      throw new Failure('firing-overlaps-itself');
    }
    this.deps.outcomes.markSeen(id, systemClock());
    this.handed.set(order.name, { id, firing });
    void this.injection?.runner.run(order);
  }

  private decline(id: number, name: string, ending: Ending): void {
    this.deps.gate.release(name);
    this.deps.outcomes.end(id, ending);
  }

  private ended(outcome: FaultOutcome): void {
    const { gate, recorder } = this.deps;
    const { name, result, probe, undoFailure } = outcome;
    if (!outcome.order) {
      // Another machine's, which says nothing of our fault of that name.
      recorder.ended(outcome);
      return;
    }
    const run = this.handed.get(name);
    if (!undoFailure) this.handed.delete(name);
    // The runner's own look at the probes is fresher than the log's.
    if (result === 'refused' && run?.firing.campaign) {
      gate.hold(run.id, { name, campaign: run.firing.campaign }, probe);
      return;
    }
    gate.release(name);
    recorder.ended(outcome);
  }

  /** After a crash, a label whose end nobody saw reaches only this far. */
  private markSeen(): void {
    const time = systemClock();
    if (time < this.seenAt + SEEN_INTERVAL) return;
    this.seenAt = time;
    for (const { id } of this.handed.values()) this.deps.outcomes.markSeen(id, time);
  }
}
