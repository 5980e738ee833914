// AIOpsArena states no inventory, only a list of pods that it read when it started.
import { faultDefinitionSchema, type FaultDefinition } from '@contract/faults/faultDefinition';
import { isPlatformTemplate } from '@contract/faults/faults';
import { findService, type Inventory, type InventoryService } from '@contract/faults/inventory';
import { MISAIMED_PORTS } from '@contract/serverQuirks';
import { serviceOf } from '@contract/telemetry/serviceName';
import { SHOP_INVENTORY } from '../backends/simulated/inventory';

/** The deployment that the platform bundles, which is the shop that the lab simulates. */
export const PLATFORM_INVENTORY: Inventory = {
  ...SHOP_INVENTORY,
  services: SHOP_INVENTORY.services.map((service) => {
    const misaimedPort = MISAIMED_PORTS.get(service.name);
    return misaimedPort === undefined ? service : { ...service, misaimedPort };
  }),
};

/** A server leaves this service out of its list, deployed or not. */
const NEVER_LISTED = 'redis-cart';

function listedService(name: string, pods: string[]): InventoryService {
  // The server knows the ports of the shop alone.
  const { preferredPod, ...known } = findService(PLATFORM_INVENTORY, name) ?? {};
  return { speaksHttp: false, ...known, name, pods: pods.toSorted() };
}

/** The listed services. If they look like the shop, also its calls and the rest of its services. */
export function inventoryFromPods(pods: string[]): Inventory {
  const listed = [...Map.groupBy(new Set(pods.filter(Boolean)), serviceOf)].map(([name, own]) =>
    listedService(name, own),
  );
  const known = listed.filter(({ name }) => findService(PLATFORM_INVENTORY, name));
  const isShop = listed.length === 0 || known.length > listed.length / 2;
  const assumed = (isShop ? PLATFORM_INVENTORY.services : [])
    .filter((service) => !listed.some(({ name }) => name === service.name))
    .map((service) => (service.name === NEVER_LISTED ? service : { ...service, isAssumed: true }));
  return {
    ...PLATFORM_INVENTORY,
    isAIOpsArena: true,
    services: [...listed, ...assumed].sort((a, b) => a.name.localeCompare(b.name, 'en')),
    calls: isShop ? PLATFORM_INVENTORY.calls : [],
  };
}

const areOwnPods = (service: string, pods: string[]): boolean =>
  pods.length > 0 &&
  new Set(pods).size === pods.length &&
  pods.every((pod) => serviceOf(pod) === service);

/** A fault that is safe to send to AIOpsArena, which checks nothing. */
export const platformFaultSchema = faultDefinitionSchema
  .refine(({ effect }: FaultDefinition) => isPlatformTemplate(effect.template), {
    path: ['effect', 'template'],
    error: `must be one of ${PLATFORM_INVENTORY.templates.join(', ')}`,
  })
  .refine(({ app, pods }) => areOwnPods(app, pods), {
    path: ['pods'],
    error: 'must be distinct pods of the app',
  })
  .refine(
    ({ effect }) => !('targetapp' in effect) || areOwnPods(effect.targetapp, effect.targetpods),
    {
      path: ['effect', 'targetpods'],
      error: 'must be distinct pods of the target app',
    },
  );
