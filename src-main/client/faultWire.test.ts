import { createHash } from 'node:crypto';
import { planCampaign } from '@contract/faults/campaignPlan';
import { faultsOf } from '@contract/faults/campaigns';
import { defaultEffect } from '@contract/faults/defaultEffect';
import { faultDefinitionSchema } from '@contract/faults/faultDefinition';
import { CHAOS_MESH_TEMPLATES, faultTypeOf, PLATFORM_TEMPLATES } from '@contract/faults/faults';
import { podsOf, serviceNames } from '@contract/faults/inventory';
import { savedType } from '@contract/faults/savedFault';
import { campaignSpec } from '@contract/testing/campaigns';
import { CLUSTER_INVENTORY, COMMANDS_INVENTORY } from '@contract/testing/inventories';
import { expect, test } from 'vitest';
import { SHOP_INVENTORY } from '../backends/simulated/inventory';
import { readFaultForm, savedFaultItem } from '../server/faults/wire';
import { injectBody, toSavedFault } from './faultWire';
import { inventoryFromPods } from './platformInventory';

const overHttp = (value) => JSON.parse(JSON.stringify(value));
const digest = (value) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

test.each([
  ...CHAOS_MESH_TEMPLATES.map((template) => [template, 'cart', CLUSTER_INVENTORY]),
  ['network-loss', 'lonely', CLUSTER_INVENTORY],
  ['freeze', 'route', COMMANDS_INVENTORY],
  ['cpu', 'driver', COMMANDS_INVENTORY],
])('%s on %s reaches the lab, and comes back as it was sent', (name, app, inventory) => {
  const effect = defaultEffect(inventory, name, app);
  const pods = podsOf(inventory, app);
  const definition = { name: 'probe', app, pods, duration: '90s', schedule: '5 8 * * 0', effect };
  expect(readFaultForm(overHttp(injectBody(definition)), inventory)).toEqual(definition);

  const item = savedFaultItem({ definition, createdAt: 0, firstAt: 0 }, inventory);
  const saved = toSavedFault(overHttp(item), faultDefinitionSchema);
  expect(saved.definition).toEqual(definition);
  expect(savedType(saved)).toBe(faultTypeOf(effect));
});

test("a newer lab's template is listed, and not taken for another of its category", () => {
  const item = { name: 'a', type: 'pod', template: 'pod-evict', schedule: '5 8 * * 0', spec: {} };
  expect(toSavedFault(item, faultDefinitionSchema)).toMatchObject({
    template: null,
    definition: null,
  });
});

const listedPods = SHOP_INVENTORY.services
  .flatMap(({ pods }) => pods)
  .filter((pod) => !pod.startsWith('redis-cart'));

/** That release did not know of the wrong ports, and so planned HTTP faults there. */
const withoutWrongPorts = ({ services, ...inventory }) => ({
  ...inventory,
  services: services.map(({ misaimedPort, ...service }) => service),
});

test.each([
  ['the lab', SHOP_INVENTORY],
  ['AIOpsArena', withoutWrongPorts(inventoryFromPods(listedPods.toReversed()))],
])('on %s, a seed gives the plan and the requests of the first release', (_, inventory) => {
  const chosen = { templates: PLATFORM_TEMPLATES, services: serviceNames(SHOP_INVENTORY) };
  const spec = campaignSpec({ ...chosen, repeats: 2, controls: 5, pods: 'one', seed: 77 });
  // Its names had no time in them.
  const plan = JSON.parse(
    JSON.stringify(planCampaign(spec, inventory)).replaceAll('-250301-0900', ''),
  );
  // Both digests were taken with the code of that release.
  expect(digest(plan)).toBe('80324580a81ac8cb');
  expect(digest(faultsOf(plan).map((fault) => injectBody(fault)))).toBe('2d2513aac7b03162');
});
