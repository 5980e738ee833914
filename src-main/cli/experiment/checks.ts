import { describeFailure, toResult } from '@contract/failure';
import type { Inventory } from '@contract/faults/inventory';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import { SECOND } from '@contract/time';
import type { OpenTarget } from '../../backends/target';
import type { FaultDriver } from '../../backends/parts';
import { warn } from '../output';

/** What the driver may hit, with the calls between those services. */
export async function hittableInventory(
  { telemetry }: OpenTarget,
  driver: FaultDriver,
): Promise<Inventory> {
  const hittable = await driver.inventory();
  // The check says why nothing is offered.
  if (hittable.templates.length === 0) await driver.check();
  // Only telemetry knows a service's peers, which a command has no use for.
  const { calls } = hittable.commands ? hittable : await telemetry.inventory();
  const names = hittable.services.map(({ name }) => name);
  const inside = calls.filter((call) => names.includes(call.caller) && names.includes(call.callee));
  return { ...hittable, calls: inside };
}

/** Early enough to press Ctrl+C, where the fault would go unrecorded. */
export async function warnOfSources({ sources }: OpenTarget, signal: AbortSignal): Promise<void> {
  const limit = AbortSignal.any([signal, AbortSignal.timeout(10 * SECOND)]);
  const checks = TELEMETRY_SIGNALS.map(async (section) => {
    const checked = await toResult(() => sources[section]?.check(limit));
    if (checked.ok || limit.aborted) return;
    warn(`arena: ${section}: ${describeFailure(checked.failure, 'en')}`);
  });
  await Promise.all(checks);
}
