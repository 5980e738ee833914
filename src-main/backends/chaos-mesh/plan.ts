import { formatWireDuration } from '@contract/duration';
import { Failure } from '@contract/failure';
import { chaosObject, type ChaosObject } from '@contract/faults/chaosManifest';
import { MAX_GO_MILLIS } from '@contract/faults/clusterLimits';
import { faultSchemaFor } from '@contract/faults/faultSchemaFor';
import { findService, namespaceOf, type Inventory } from '@contract/faults/inventory';
import type { FaultOrder } from '../parts';

export interface Plan extends ChaosObject {
  /** Those of the pods that it selects, the far end's too. */
  selectedNamespaces: string[];
}

/** The object for an order, which may select only pods of the inventory. */
export function planFault(order: FaultOrder, inventory: Inventory, namespaces: string[]): Plan {
  const { service, pods, effect, duration } = order;
  const ends = [{ service, pods }];
  if ('targetapp' in effect && effect.targetapp) {
    ends.push({ service: effect.targetapp, pods: effect.targetpods });
  }
  for (const end of ends) {
    const running = findService(inventory, end.service)?.pods;
    if (!running) {
      const params = { service: end.service, namespaces: namespaces.join(', ') };
      throw new Failure('chaos-unknown-service', params);
    }
    const unknown = end.pods.filter((pod) => !running.includes(pod));
    if (unknown.length > 0) {
      throw new Failure('chaos-unknown-pods', { service: end.service, pods: unknown.join(', ') });
    }
  }

  const unfit = (field: string): Failure =>
    new Failure('chaos-unfit', { service, template: effect.template, field });
  // The API server takes any text for a duration.
  if (!Number.isInteger(duration) || duration <= 0 || duration > MAX_GO_MILLIS) {
    throw unfit('duration');
  }
  // The schema is that of a saved fault, whose name and schedule do not matter here.
  const { error } = faultSchemaFor(inventory).safeParse({
    name: 'any',
    schedule: '0 0 * * *',
    app: service,
    pods,
    effect,
    duration: formatWireDuration(duration),
  });
  if (error) throw unfit(String(error.issues[0]?.path.at(-1)).replace(/^app$/, 'port'));

  const selected = new Set(ends.map((end) => namespaceOf(inventory, end.service)));
  return { ...chaosObject(order, inventory), selectedNamespaces: [...selected] };
}
