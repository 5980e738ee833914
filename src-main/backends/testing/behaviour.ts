import { faultSchemaFor } from '@contract/faults/faultSchemaFor';
import { inventorySchema, serviceNames } from '@contract/faults/inventory';
import { expect, test } from 'vitest';
import { memoryHistory } from './history';
import { behavesAsLogSignal } from './logBehaviour';
import { behavesAsMetricSignal } from './metricBehaviour';
import { behavesAsSpanSignal } from './spanBehaviour';

/**
 * Declares the tests that every backend must pass. `setUp(history)` gives the `backend`, its
 * present time `now`, and a past `range` of 20 or more whole seconds that has every signal.
 */
export function behavesAsBackend(setUp) {
  const start = async () => {
    const history = memoryHistory();
    return { history, ...(await setUp(history)) };
  };
  const signals = async () => {
    const { backend, range, now } = await start();
    return { ...backend, range, now, pod: (await backend.inventory()).services[0].pods[0] };
  };
  behavesAsLogSignal(signals);
  behavesAsSpanSignal(signals);
  behavesAsMetricSignal(signals);

  test('the inventory is whole, and each pod belongs to one service', async () => {
    const inventory = await (await start()).backend.inventory();
    expect(inventorySchema.parse(inventory)).toEqual(inventory);
    const names = serviceNames(inventory);
    const pods = inventory.services.flatMap((service) => service.pods);
    expect([new Set(names).size, new Set(pods).size]).toEqual([names.length, pods.length]);
    for (const { caller, callee } of inventory.calls) {
      expect(names).toEqual(expect.arrayContaining([caller, callee]));
    }
  });

  test('a fault that took hold is on record, until it was stopped', async () => {
    const { backend, history, now } = await start();
    const inventory = await backend.inventory();
    const { name: app, pods } = inventory.services[0];
    const fault = { name: 'probe', pods, effect: { template: 'pod' } };
    faultSchemaFor(inventory).parse({ ...fault, app, duration: '1h', schedule: '0 0 * * *' });
    const hour = { start: now, end: now + 3_600_000 };
    backend.faults.start({ ...fault, ...hour });
    await expect.poll(() => history.overlapping(hour)).toMatchObject([fault]);
    backend.faults.stop(fault.name, now + 1000);
    await expect.poll(() => history.overlapping({ ...hour, start: now + 60_000 })).toEqual([]);
    expect(history.overlapping(hour)).toHaveLength(1);
  });
}
