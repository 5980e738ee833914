import { toFailureData, type FailureData } from '@contract/failure';
import type { Inventory, InventoryService } from '@contract/faults/inventory';
import { SECOND, type Clock, type Millis } from '@contract/time';
import type { Discovery, SectionContext } from '../parts';

const FRESH_FOR = 10 * SECOND;
/** No form waits longer for a source that hangs. */
const TIMEOUT = 10 * SECOND;

type Ask<T> = (signal: AbortSignal) => Promise<T>;

export interface InventoryParts {
  /** What may be hit. */
  driver?: Ask<Inventory>;
  cluster?: Ask<Inventory>;
  sources: Ask<Discovery>[];
}

/**
 * Only the driver's services may be hit. A listed service keeps its list's pods, since a source
 * also remembers those that are gone.
 */
export function mergeInventory(
  hittable: Inventory | undefined,
  cluster: Inventory | undefined,
  discoveries: Discovery[],
): Inventory {
  const observed = cluster?.services.map((service) => ({ ...service, templates: [] })) ?? [];
  const listed = [...(hittable?.services ?? []), ...observed];
  const seen = Map.groupBy(
    discoveries.flatMap(({ services }) => services),
    ({ name }) => name,
  );
  const names = new Set([...listed.map(({ name }) => name), ...[...seen.keys()].sort()]);
  names.delete('');
  function serviceNamed(name: string): InventoryService {
    const pods = [...new Set(seen.get(name)?.flatMap((service) => service.pods))].sort();
    const discovered = { name, pods: pods.length > 0 ? pods : [name] };
    return (
      listed.find((service) => service.name === name) ?? {
        ...discovered,
        speaksHttp: false,
        templates: [],
      }
    );
  }
  const calls = [hittable, cluster, ...discoveries]
    .flatMap((part) => part?.calls ?? [])
    .filter(({ caller, callee }) => caller !== callee && names.has(caller) && names.has(callee))
    .map(({ caller, callee }) => [JSON.stringify([caller, callee]), { caller, callee }] as const);
  return {
    ...(hittable ?? { namespace: cluster?.namespace ?? '', templates: [] }),
    services: [...names].map(serviceNamed),
    calls: [...new Map(calls).values()],
  };
}

/** Gives the last answer of a source that is down. Its own reads and its check say what is wrong. */
function remembering<T>(ask: Ask<T>): () => Promise<T | undefined> {
  let last: T | undefined;
  return async () => {
    try {
      last = await ask(AbortSignal.timeout(TIMEOUT));
      return last;
    } catch {
      return last;
    }
  };
}

/** Forms and reads choose from these lists, so they are told when one is out of date, and why. */
function rememberingList(
  ask: Ask<Inventory> | undefined,
  now: Clock,
): () => Promise<Inventory | undefined> {
  let last: Inventory | undefined;
  let readAt: Millis | null = null;
  return async () => {
    try {
      last = await ask?.(AbortSignal.timeout(TIMEOUT));
      readAt = now();
      return last;
    } catch (error) {
      const known = last ?? { namespace: '', services: [], calls: [], templates: [] };
      return { ...known, outage: { failure: toFailureData(error), readAt } };
    }
  };
}

interface Loaded {
  inventory: Inventory;
  /** Why the cluster's or the driver's list is missing or out of date. */
  failure?: FailureData;
}

/** Asks all parts side by side, and at most once in ten seconds. */
export function cachedInventory(parts: InventoryParts, now: Clock): SectionContext['inventory'] {
  const driver = rememberingList(parts.driver, now);
  const cluster = rememberingList(parts.cluster, now);
  const sources = parts.sources.map(remembering);
  let cached: Promise<Loaded> | undefined;
  let freshUntil = Infinity;

  async function load(): Promise<Loaded> {
    freshUntil = Infinity;
    const [hittable, listed, ...found] = await Promise.all([
      driver(),
      cluster(),
      ...sources.map((discover) => discover()),
    ]);
    freshUntil = now() + FRESH_FOR;
    const inventory = mergeInventory(
      hittable,
      listed,
      found.filter((discovery) => discovery !== undefined),
    );
    return { inventory, failure: (listed?.outage ?? hittable?.outage)?.failure };
  }

  return async (onOutage) => {
    cached = cached && now() < freshUntil ? cached : load();
    const { inventory, failure } = await cached;
    if (failure) onOutage?.(failure);
    return inventory;
  };
}
