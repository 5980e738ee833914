import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '@contract/failure';
import { CHAOS_API_VERSION } from '@contract/faults/chaosManifest';
import type { ChaosMeshSection } from '@contract/targets/kubernetes';
import { MINUTE } from '@contract/time';
import { quote } from '../http/statusFailure';
import { openCluster, type Place } from '../kubernetes';
import { hasRight, rightsFailure } from '../kubernetes/rights';
import type { FaultDriver, FaultOrder, FaultState } from '../parts';
import { recordedError, stateOf, type Experiment, type Sighting } from './experiment';
import { parseHandle, type ChaosHandle } from './handle';
import {
  createObject,
  deleteObject,
  getObject,
  latestWarning,
  listObjects,
  type Collection,
} from './objects';
import { faultNameOf, isOurs, markedMetadata, newObjectName, selectorFor } from './ownership';
import { planFault, type Plan } from './plan';
import {
  chaosRight,
  checkChaosMesh,
  installedPlurals,
  requireInstalled,
  requireRights,
  withTemplates,
} from './readiness';

export interface ChaosMeshOptions extends Place {
  /** The target's name, which marks its objects on every machine. */
  target: string;
  /** How long `stop` waits for Chaos Mesh to undo a fault. */
  recoveryMillis?: number;
}

const POLL_MILLIS = 200;
const NO_OBJECT: FaultState = { phase: 'ended', pods: [] };

export function chaosMeshDriver(section: ChaosMeshSection, options: ChaosMeshOptions): FaultDriver {
  const { target, recoveryMillis = MINUTE } = options;
  const cluster = openCluster(section, options);
  const { api, namespaces } = cluster;

  async function plan(order: FaultOrder): Promise<Plan> {
    const plurals = await requireInstalled(cluster);
    return planFault(order, withTemplates(await cluster.inventory(), plurals), namespaces);
  }

  async function requireInReach({ server, namespace, plural, name }: ChaosHandle): Promise<void> {
    if (namespaces.includes(namespace) && server === (await cluster.server())) return;
    const object = `${plural}/${name}`;
    throw new Failure('chaos-out-of-reach', { object, namespace, address: server });
  }

  /** Null if there is no such object, or it is not ours. */
  async function findOurs(handle: ChaosHandle): Promise<Sighting | null> {
    await requireInReach(handle);
    const { experiment, time } = await getObject(api, handle);
    return experiment && isOurs(experiment, target) ? { experiment, time } : null;
  }

  async function withReason(state: FaultState, experiment: Experiment): Promise<FaultState> {
    const recorded = quote(api, recordedError(experiment) ?? '');
    const reason =
      recorded || state.pods.length > 0
        ? recorded
        : // The state counts for more than its explanation.
          await latestWarning(api, experiment).catch(() => '');
    return reason ? { ...state, reason } : state;
  }

  async function remove(handle: ChaosHandle, first: Sighting): Promise<FaultState> {
    const { uid } = first.experiment.metadata;
    const deadline = performance.now() + recoveryMillis;
    let last = first;
    let { experiment, time } = await deleteObject(api, handle, uid);
    for (;;) {
      if (experiment?.metadata.uid === uid) last = { experiment, time };
      ({ experiment, time } = await getObject(api, handle));
      if (experiment?.metadata.uid !== uid) break;
      if (performance.now() > deadline) {
        const { namespace, plural, name } = handle;
        const detail = quote(api, recordedError(experiment) ?? '');
        throw new Failure('chaos-stuck', { namespace, object: `${plural}/${name}`, detail });
      }
      await sleep(POLL_MILLIS);
    }
    return withReason(stateOf(last, time), last.experiment);
  }

  async function oursIn(collection: Collection): Promise<Experiment[]> {
    const listed = await listObjects(api, collection, selectorFor(target));
    if (listed) return listed.filter((experiment) => isOurs(experiment, target));
    // A role may leave out a whole kind of fault.
    if (!(await hasRight(api, chaosRight(collection, 'create')))) return [];
    throw rightsFailure([chaosRight(collection, 'list')]);
  }

  return {
    check: (signal) => checkChaosMesh(cluster, signal),

    address: () => cluster.server(),

    async inventory(signal) {
      const [inventory, plurals] = await Promise.all([
        cluster.inventory(signal),
        installedPlurals(cluster, signal),
      ]);
      return withTemplates(inventory, plurals);
    },

    async prepare(order): Promise<ChaosHandle> {
      const planned = await plan(order);
      await requireRights(cluster, planned);
      return {
        server: await cluster.server(),
        namespace: planned.namespace,
        plural: planned.plural,
        name: newObjectName(order.name),
        order,
      };
    },

    async start(stored) {
      const handle = parseHandle(stored);
      await requireInReach(handle);
      if (!handle.order) throw new Failure('chaos-bad-record');
      // Planned again, so that a handle can do no more than an order.
      const { kind, plural, namespace, spec } = await plan(handle.order);
      if (plural !== handle.plural || namespace !== handle.namespace) {
        throw new Failure('chaos-bad-record');
      }
      const metadata = markedMetadata(handle, { target, fault: handle.order.name });
      const object = { apiVersion: CHAOS_API_VERSION, kind, metadata, spec };
      const exists = (await createObject(api, handle, object)) || (await findOurs(handle));
      if (!exists) throw new Failure('chaos-bad-record');
    },

    async observe(stored) {
      const sighting = await findOurs(parseHandle(stored));
      return sighting ? withReason(stateOf(sighting), sighting.experiment) : NO_OBJECT;
    },

    async stop(stored) {
      const handle = parseHandle(stored);
      const sighting = await findOurs(handle);
      return sighting ? remove(handle, sighting) : NO_OBJECT;
    },

    async leftovers() {
      const [server, plurals] = await Promise.all([cluster.server(), installedPlurals(cluster)]);
      const collections = namespaces.flatMap((namespace) =>
        plurals.map((plural) => ({ namespace, plural })),
      );
      const found = await Promise.all(
        collections.map(async (collection) =>
          (await oursIn(collection)).map((experiment) => ({
            name: faultNameOf(experiment),
            handle: { server, ...collection, name: experiment.metadata.name } satisfies ChaosHandle,
          })),
        ),
      );
      return found.flat();
    },
  };
}
