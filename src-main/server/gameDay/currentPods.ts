import { Failure } from '@contract/failure';
import { podsOf, type Inventory } from '@contract/faults/inventory';
import { millis } from '@contract/time';
import type { DueFiring } from '../../backends/backend';
import type { FaultOrder } from '../../backends/parts';

/** The saved pods that still exist, and one other pod of the service for each that is gone. */
function currentPods(inventory: Inventory, service: string, saved: string[]): string[] {
  const present = podsOf(inventory, service);
  if (present.length === 0) throw new Failure('firing-no-pods', { service });
  const kept = saved.filter((pod) => present.includes(pod));
  const others = present.filter((pod) => !saved.includes(pod)).toSorted();
  return [...kept, ...others].slice(0, saved.length);
}

/** A saved fault, aimed at the pods of today. It never hits more than its user agreed to. */
export function orderFor(firing: DueFiring, inventory: Inventory): FaultOrder {
  const { name, service, effect, start, end, sparesReplica } = firing;
  const pods = currentPods(inventory, service, firing.pods);
  if (sparesReplica && pods.length === podsOf(inventory, service).length) {
    throw new Failure('firing-every-replica', { service });
  }
  const aimed =
    'targetapp' in effect && effect.targetpods.length > 0
      ? { ...effect, targetpods: currentPods(inventory, effect.targetapp, effect.targetpods) }
      : effect;
  return { name, service, pods, effect: aimed, duration: millis(end - start) };
}
