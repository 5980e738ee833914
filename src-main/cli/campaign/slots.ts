import { describeFailure, toFailureData, toResult, type FailureData } from '@contract/failure';
import {
  labelOf as plannedLabel,
  slotWindow,
  type Plan,
  type Slot,
} from '@contract/faults/campaigns';
import type { FaultDefinition } from '@contract/faults/faultDefinition';
import { identityOf } from '@contract/faults/faultIds';
import type { Fault } from '@contract/faults/faults';
import { stillInPlace } from '@contract/faults/gameDay';
import { podsOf, type Inventory } from '@contract/faults/inventory';
import { millis, SECOND, timeRange, type Clock } from '@contract/time';
import type { FaultOutcome, FaultRunner, ProbeMonitor } from '../../backends/safety';
import { ending } from '../../backends/safety/outcome';
import { pause } from '../../backends/safety/pause';
import { INVENTORY_TIMEOUT, type FaultDriver } from '../../backends/parts';
import { orderFor } from '../../server/gameDay/currentPods';
import { labelOf } from '../experiment/window';
import { warn } from '../output';
import { announceSlot, INTERRUPTED, type Run } from './venue';

interface Parts {
  runner: FaultRunner;
  driver: FaultDriver;
  probes: ProbeMonitor;
  /** As it was when the plan was made. */
  inventory: Inventory;
  now: Clock;
  coolDown: number;
  maxWait: number;
  keepLabels: (labels: Fault[]) => Promise<void>;
}

/** A timer holds at most 24 days, and does not count a laptop's sleep. */
async function pauseUntil(time: number, now: Clock, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && now() < time) await pause(Math.min(time - now(), SECOND), signal);
}

/** Aims a fault at the pods of this moment, since an earlier one may have replaced them. */
async function inject(
  slot: Slot,
  { name, app: service, pods, effect }: FaultDefinition,
  { runner, driver, inventory }: Parts,
  signal: AbortSignal,
): Promise<FaultOutcome> {
  const nothing = { name, order: null, observed: null, undoFailure: null };
  try {
    const limit = AbortSignal.any([signal, AbortSignal.timeout(INVENTORY_TIMEOUT)]);
    const present = await driver.inventory(limit);
    signal.throwIfAborted();
    const sparesReplica = pods.length < podsOf(inventory, service).length;
    const firing = { name, service, pods, effect, sparesReplica, campaign: null };
    return await runner.run(orderFor({ ...firing, ...slotWindow(slot) }, present));
  } catch (error) {
    return {
      ...nothing,
      ...(signal.aborted ? ending('stopped') : ending('failed', toFailureData(error))),
    };
  }
}

/** Begins a slot once every probe passes. It is `refused` if they do not within `maxWait`. */
async function whenHealthy(
  { probes, maxWait }: Parts,
  begin: () => Promise<FaultOutcome | null>,
  signal: AbortSignal,
): Promise<Pick<FaultOutcome, 'result' | 'probe' | 'failure'> & Partial<FaultOutcome>> {
  const deadline = performance.now() + maxWait;
  for (;;) {
    let failing = await probes.waitUntilHealthy(0, signal);
    if (failing) {
      warn(`Waiting for the probe "${failing.probe}" to pass.`);
      failing = await probes.waitUntilHealthy(deadline - performance.now(), signal);
    }
    if (failing) return ending('refused', failing.failure, failing.probe);
    const outcome = (await begin()) ?? ending('completed');
    // The runner takes a look of its own at the probes, which may have failed again.
    if (outcome.result !== 'refused' || performance.now() >= deadline) return outcome;
  }
}

/** Runs the slots one after another, each a whole cool-down after the end of the one before. */
export async function runSlots(planned: Plan, parts: Parts, signal: AbortSignal): Promise<Run> {
  const { now, coolDown, maxWait } = parts;
  const slots = planned.slots.map((slot): Slot => ({ ...slot, state: 'cancelled' }));
  const labels: Fault[] = [];
  let stop: FailureData | undefined;
  const isStopped = (): boolean => signal.aborted;

  await pauseUntil(planned.slots[0]?.start ?? 0, now, signal);
  for (const [index, slot] of planned.slots.entries()) {
    if (isStopped()) break;
    let start = now();
    const begin = async (): Promise<FaultOutcome | null> => {
      announceSlot(planned, index);
      start = now();
      if (slot.fault) return inject(slot, slot.fault, parts, signal);
      await pauseUntil(slotWindow({ ...slot, start }).end, now, signal);
      return null;
    };
    const tried = await toResult(() => whenHealthy(parts, begin, signal));
    if (!tried.ok) {
      if (!isStopped()) stop = tried.failure;
      break;
    }
    const { result, probe, failure, order, observed, undoFailure, name = '' } = tried.value;
    if (slot.fault) {
      const ended = { start: observed?.start ?? start, ending: { result, probe, failure } };
      slots[index] = { ...slot, ...ended, state: 'scheduled' };
    } else if (result === 'completed' && !isStopped()) {
      slots[index] = { ...slot, start, state: 'scheduled' };
    }
    if (order && observed) {
      labels.push({ ...labelOf(order, observed), ...identityOf(plannedLabel(slot) ?? {}) });
      await toResult(() => parts.keepLabels(labels));
    }
    if (failure) warn(`arena: ${describeFailure(failure, 'en')}`);

    if (undoFailure) stop = toFailureData(stillInPlace([{ name, failure: undoFailure }]));
    else if (result === 'stopped') stop = INTERRUPTED;
    else if (result === 'refused') {
      const params = { campaign: planned.name, probe: probe ?? '', seconds: maxWait / SECOND };
      stop = { code: 'campaign-unhealthy', params };
    }
    if (stop) break;
    await pauseUntil(now() + coolDown, now, signal);
  }
  const range = timeRange(Math.min(planned.range.start, now()), millis(now()));
  return { plan: { ...planned, slots, range }, labels, stop };
}
