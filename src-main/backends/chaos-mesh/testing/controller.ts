// Plays Chaos Mesh's controller against the real API server. It writes what the real one writes,
// and injects nothing.
import { setTimeout as sleep } from 'node:timers/promises';
import { goDuration } from './goDuration';

const PLURALS = ['pod', 'network', 'http', 'stress', 'dns', 'io', 'time'].map(
  (kind) => `${kind}chaos`,
);
export const chaosPath = (namespace, plural, name = '') =>
  `/apis/chaos-mesh.org/v1alpha1/namespaces/${namespace}/${plural}${name && `/${name}`}`;

const FINALIZER = 'chaos-mesh/records';
const MAX_EVENTS = 100;
const ROUND_MILLIS = 100;
const WAITING_KINDS = ['NetworkChaos', 'IOChaos', 'HTTPChaos'];
const CONTAINER_KINDS = ['StressChaos', 'DNSChaos', 'IOChaos', 'TimeChaos'];

const isPaused = ({ metadata }) =>
  metadata.annotations?.['experiment.chaos-mesh.org/pause'] === 'true';

function desiredPhaseOf(object) {
  const { metadata, spec } = object;
  if (metadata.deletionTimestamp) return 'Stop';
  if (['pod-kill', 'container-kill'].includes(spec.action)) return 'Run';
  const end =
    Date.parse(metadata.creationTimestamp) + (goDuration(spec.duration ?? '') ?? Infinity);
  return Date.now() > end || isPaused(object) ? 'Stop' : 'Run';
}

function conditionsOf(object, records) {
  const all = (phase) => records.length > 0 && records.every((record) => record.phase === phase);
  return Object.entries({
    AllRecovered: all('Not Injected'),
    Paused: isPaused(object),
    Selected: records.length > 0,
    AllInjected: all('Injected'),
  }).map(([type, holds]) => ({ type, status: holds ? 'True' : 'False' }));
}

/**
 * A test may set these on the result at any time:
 * - `fails(operation, id)` gives the error of an `Apply` or a `Recover`, or nothing;
 * - `selects` false makes every selector match nothing;
 * - `keepsEvents` false leaves the records without events.
 *
 * `log` lists each `{ operation, name, id, time }` that succeeded.
 */
export function startController(admin, namespaces, { plurals = PLURALS } = {}) {
  const controller = { fails: () => undefined, selects: true, keepsEvents: true, log: [], stop };
  const warned = new Set();
  let isRunning = true;

  async function select({ kind, spec }, { selector }, selectorKey) {
    const ids = [];
    for (const [namespace, names] of Object.entries(controller.selects ? selector.pods : {})) {
      for (const name of names) {
        const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
        const { status, body: pod } = await admin.request('GET', path);
        if (status !== 200) continue;
        const containers = pod.spec.containers.map((container) => container.name);
        const chosen = containers.filter((one) =>
          (spec.containerNames ?? [containers[0]]).includes(one),
        );
        const isByContainer = CONTAINER_KINDS.includes(kind) || spec.action === 'container-kill';
        const id = `${namespace}/${name}`;
        ids.push(...(isByContainer ? chosen.map((container) => `${id}/${container}`) : [id]));
      }
    }
    const blank = { selectorKey, phase: 'Not Injected', injectedCount: 0, recoveredCount: 0 };
    return ids.map((id) => ({ id, ...blank }));
  }

  async function selectAll(object) {
    const { apiVersion, kind, spec, metadata } = object;
    const groups = [await select(object, spec, '.')];
    if (spec.target?.selector) groups.push(await select(object, spec.target, '.Target'));
    if (groups.every((group) => group.length > 0)) return groups.flat();
    const { namespace, name, uid } = metadata;
    if (!warned.has(uid)) {
      warned.add(uid);
      await admin.create(`/api/v1/namespaces/${namespace}/events`, {
        metadata: { generateName: `${name}.` },
        involvedObject: { apiVersion, kind, namespace, name, uid },
        type: 'Warning',
        reason: 'Failed',
        message: 'Failed to select targets: no target has been selected',
      });
    }
    return [];
  }

  /** One step round the cycle of phases. Gives the operation if the step completed it. */
  function advance(object, record, desiredPhase) {
    if (record.phase === (desiredPhase === 'Run' ? 'Injected' : 'Not Injected')) return null;
    const isApply = record.phase.startsWith('Not Injected');
    const operation = isApply ? 'Apply' : 'Recover';
    const message = controller.fails(operation, record.id) || undefined;
    if (!message && WAITING_KINDS.includes(object.kind) && !record.phase.endsWith('/Wait')) {
      record.phase += '/Wait';
      return null;
    }
    const timestamp = new Date().toISOString().replace(/\.\d+/, '');
    const event = { type: message ? 'Failed' : 'Succeeded', operation, timestamp, message };
    if (controller.keepsEvents)
      record.events = [...(record.events ?? []), event].slice(-MAX_EVENTS);
    if (message) return null;
    record.phase = isApply ? 'Injected' : 'Not Injected';
    record[isApply ? 'injectedCount' : 'recoveredCount']++;
    return { operation, name: object.metadata.name, id: record.id, time: Date.parse(timestamp) };
  }

  async function reconcile(plural, object) {
    const {
      namespace,
      name,
      resourceVersion,
      finalizers = [],
      deletionTimestamp,
    } = object.metadata;
    // With the version, a patch of an object that has changed since is refused, and made anew.
    const patch = async (metadata, status = undefined) => {
      const body = { metadata: { resourceVersion, ...metadata }, status };
      const answer = await admin.request('PATCH', chaosPath(namespace, plural, name), body);
      if ([200, 404, 409].includes(answer.status)) return answer.status === 200;
      throw new Error(`The controller's patch was refused: ${answer.body.message}`);
    };
    const stored = object.status?.experiment.containerRecords;
    if (!deletionTimestamp && !finalizers.includes(FINALIZER)) {
      return patch({ finalizers: [...finalizers, FINALIZER] });
    }
    if (deletionTimestamp && (stored ?? []).every(({ phase }) => phase === 'Not Injected')) {
      return patch({ finalizers: null });
    }
    const records = stored ? structuredClone(stored) : await selectAll(object);
    // However busy the test's machine, each record gets its try before the duration is up.
    const isUntried = records.some((one) => one.injectedCount === 0 && !one.events);
    const desiredPhase = isUntried && !deletionTimestamp ? 'Run' : desiredPhaseOf(object);
    const done = stored ? records.flatMap((one) => advance(object, one, desiredPhase) ?? []) : [];
    const experiment = { desiredPhase, containerRecords: records.length > 0 ? records : undefined };
    const isSame =
      desiredPhase === object.status?.experiment.desiredPhase &&
      JSON.stringify(stored) === JSON.stringify(experiment.containerRecords);
    if (isSame) return false;
    const isWritten = await patch({}, { experiment, conditions: conditionsOf(object, records) });
    if (isWritten) controller.log.push(...done);
    return isWritten;
  }

  async function run() {
    while (isRunning) {
      const rounds = namespaces.flatMap((namespace) =>
        plurals.map(async (plural) => {
          const { items } = await admin.must('GET', chaosPath(namespace, plural));
          for (const object of items) await reconcile(plural, object);
        }),
      );
      await Promise.all([...rounds, sleep(ROUND_MILLIS)]);
    }
  }
  const running = run();

  /** Also removes every object in its namespaces. */
  async function stop() {
    isRunning = false;
    await running;
    for (const { plural, metadata } of await listChaos(admin, namespaces)) {
      const path = chaosPath(metadata.namespace, plural, metadata.name);
      await admin.request('PATCH', path, { metadata: { finalizers: null } });
      await admin.request('DELETE', path);
    }
  }

  return controller;
}

/** Every fault object in these namespaces, each with its `plural`. */
export async function listChaos(admin, namespaces) {
  const lists = namespaces.flatMap((namespace) =>
    PLURALS.map(async (plural) => {
      const { items } = await admin.must('GET', chaosPath(namespace, plural));
      return items.map((object) => ({ ...object, plural }));
    }),
  );
  return (await Promise.all(lists)).flat();
}

/** A fault that someone else has made. */
export const createForeignFault = (admin, namespace, pod, metadata) =>
  admin.must('POST', chaosPath(namespace, 'podchaos'), {
    apiVersion: 'chaos-mesh.org/v1alpha1',
    kind: 'PodChaos',
    metadata,
    spec: { action: 'pod-failure', mode: 'all', selector: { pods: { [namespace]: [pod] } } },
  });
