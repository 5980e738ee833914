import { stringify } from 'yaml';
import { formatWireDuration } from '../duration';
import { Failure } from '../failure';
import type { Millis } from '../time';
import { clusterProblems, requireNone } from './clusterLimits';
import type { SpecParts } from './defineTemplate';
import { repeatOf, type FaultDefinition, type FaultEffect } from './faultDefinition';
import { findService, namespaceOf, type Inventory } from './inventory';
import { TEMPLATES, type FaultCategory } from './templates';

export const CHAOS_API_VERSION = 'chaos-mesh.org/v1alpha1';

const KINDS: Record<Exclude<FaultCategory, 'command'>, string> = {
  http: 'HTTPChaos',
  network: 'NetworkChaos',
  stress: 'StressChaos',
  pod: 'PodChaos',
  dns: 'DNSChaos',
  io: 'IOChaos',
  time: 'TimeChaos',
};

export interface ChaosResource {
  kind: string;
  plural: string;
}

const resourceOf = (kind: string): ChaosResource => ({ kind, plural: kind.toLowerCase() });

/** Every resource that a template makes. */
export const CHAOS_RESOURCES = Object.values(KINDS).map(resourceOf);

type ChaosEffect = Exclude<FaultEffect, { template: 'command' }>;

const select = (inventory: Inventory, service: string, pods: string[]): object => ({
  mode: 'all',
  selector: { pods: { [namespaceOf(inventory, service)]: pods } },
});

function effectSpec(effect: ChaosEffect, app: string, inventory: Inventory): object {
  const { port, containers } = findService(inventory, app) ?? {};
  // An effect has its own template's fields, which the type checker cannot see across the union.
  const spec = TEMPLATES[effect.template].spec as (values: unknown, parts: SpecParts) => object;
  return spec(effect, {
    requests: { target: 'Request', port, path: '*' },
    // Chaos Mesh would take a pod's first container, which may be a sidecar.
    mainContainer: containers?.[0] === undefined ? {} : { containerNames: [containers[0]] },
    link: (direction) =>
      'targetapp' in effect && effect.targetapp
        ? { direction, target: select(inventory, effect.targetapp, effect.targetpods) }
        : { direction: 'to' },
  });
}

export interface ChaosObject extends ChaosResource {
  namespace: string;
  spec: Record<string, unknown>;
}

interface Firing<Duration> {
  service: string;
  pods: string[];
  effect: FaultEffect;
  duration: Duration;
}

function experiment(
  { service, pods, effect, duration }: Firing<string>,
  inventory: Inventory,
): ChaosObject {
  if (effect.template === 'command') {
    throw new Failure('command-without-manifest', { command: effect.command });
  }
  requireNone(clusterProblems(effect, duration));
  return {
    ...resourceOf(KINDS[TEMPLATES[effect.template].category]),
    namespace: namespaceOf(inventory, service),
    spec: {
      ...select(inventory, service, pods),
      ...effectSpec(effect, service, inventory),
      duration,
    },
  };
}

/** The Chaos Mesh experiment for one firing. */
export const chaosObject = (firing: Firing<Millis>, inventory: Inventory): ChaosObject =>
  experiment({ ...firing, duration: formatWireDuration(firing.duration) }, inventory);

/** The fault as YAML for `kubectl apply`: an experiment, or a Schedule if it repeats. */
export function chaosManifest(fault: FaultDefinition, inventory: Inventory): string {
  const { name, schedule, app, effect } = fault;
  const { kind, namespace, spec } = experiment({ ...fault, service: app }, inventory);
  const isOnce = repeatOf(schedule) === 'once';
  const manifest = {
    apiVersion: CHAOS_API_VERSION,
    kind: isOnce ? kind : 'Schedule',
    metadata: { name, namespace },
    spec: isOnce
      ? spec
      : {
          // Without a zone, that of Chaos Mesh's controller applies.
          schedule: `CRON_TZ=UTC ${schedule}`,
          historyLimit: 1000,
          concurrencyPolicy: 'Allow',
          type: kind,
          [`${TEMPLATES[effect.template].category}Chaos`]: spec,
        },
  };
  const note = isOnce ? 'Starts as soon as it is applied.' : 'The schedule is in UTC.';
  // Kubernetes reads YAML 1.1, where a bare name such as "no" is a boolean, and 1.2's numbers.
  const options = { version: '1.1', compat: 'core', aliasDuplicateObjects: false } as const;
  return `# ${note}\n${stringify(manifest, options)}`;
}
