import { z } from 'zod';
import { failureSchema } from '../failureSchema';
import { millisSchema } from '../time';
import { effectField } from './effectFields';
import {
  ALL_TEMPLATES,
  fieldsOf,
  isPlatformTemplate,
  splitKind,
  TEMPLATES,
  type FaultKind,
} from './templates';

const names = z.array(z.string().min(1));

/** A newer lab may offer templates that this release has no form for. */
const templatesSchema = z
  .array(z.string())
  .transform((offered) => ALL_TEMPLATES.filter((template) => offered.includes(template)));

const serviceSchema = z.object({
  name: z.string().min(1),
  pods: names,
  /** The one to hit where a single pod is wanted, since the others may not be deployed. */
  preferredPod: z.string().optional(),
  /** Where an HTTP fault takes hold. */
  port: z.int().optional(),
  /** Where AIOpsArena aims an HTTP fault instead. */
  misaimedPort: z.int().optional(),
  speaksHttp: z.boolean(),
  /** Left out, it is the inventory's. */
  namespace: z.string().optional(),
  /** The main one comes first. */
  containers: names.optional(),
  /** Where the main container mounts its volumes. */
  volumes: names.optional(),
  /** Taken from the platform's own deployment: the server did not list it. */
  isAssumed: z.boolean().optional(),
  /** What may hit it. Left out, all of the inventory's; empty for one that is only observed. */
  templates: templatesSchema.optional(),
  /** Left out, all of the inventory's. */
  commands: names.optional(),
});
export type InventoryService = z.infer<typeof serviceSchema>;

/** What a system consists of, and the faults that can be put into it. */
export const inventorySchema = z.object({
  namespace: z.string(),
  services: z.array(serviceSchema),
  calls: z.array(z.object({ caller: z.string(), callee: z.string() })),
  /** Empty for a system that is only read. */
  templates: templatesSchema,
  /** What the template `command` can run. */
  commands: names.optional(),
  /** Made by the client for AIOpsArena, so that forms refuse what it would never fire. */
  isAIOpsArena: z.boolean().optional(),
  /** Set while the lab cannot read what may be hit. The rest is as of `readAt`, if it ever could. */
  outage: z.object({ failure: failureSchema, readAt: millisSchema.nullable() }).optional(),
});
export type Inventory = z.infer<typeof inventorySchema>;

export const serviceNames = ({ services }: Inventory): string[] => services.map(({ name }) => name);

export const findService = ({ services }: Inventory, name: string): InventoryService | undefined =>
  services.find((service) => service.name === name);

export const podsOf = (inventory: Inventory, service: string): string[] =>
  findService(inventory, service)?.pods ?? [];

export const calleesOf = ({ calls }: Inventory, service: string): string[] =>
  calls.filter(({ caller }) => caller === service).map(({ callee }) => callee);

export const callersOf = ({ calls }: Inventory, service: string): string[] =>
  calls.filter(({ callee }) => callee === service).map(({ caller }) => caller);

export const namespaceOf = (inventory: Inventory, service: string): string =>
  findService(inventory, service)?.namespace ?? inventory.namespace;

export const kindsOf = ({ templates, commands = [] }: Inventory): FaultKind[] =>
  templates.flatMap((template): FaultKind[] =>
    template === 'command' ? commands.map((name) => `command:${name}` as const) : [template],
  );

/** By the name of a command or a template. */
export const findKind = (inventory: Inventory, name: string): FaultKind | undefined =>
  kindsOf(inventory).find((kind) => kind === name || kind === `command:${name}`);

/** False for a service that is unknown, or only observed. */
export function isHittable(inventory: Inventory, name: string): boolean {
  const service = findService(inventory, name);
  return service !== undefined && (service.templates ?? inventory.templates).length > 0;
}

/** Whether it is allowed. */
export function mayHit(inventory: Inventory, kind: FaultKind, name: string): boolean {
  const service = findService(inventory, name);
  if (!service || !kindsOf(inventory).includes(kind)) return false;
  const { template, command } = splitKind(kind);
  if (service.templates?.includes(template) === false) return false;
  return template !== 'command' || service.commands?.includes(command) !== false;
}

/** Why a fault cannot act on a service. */
export type Obstacle =
  | 'gone'
  | 'observed'
  | 'not-allowed'
  | 'no-pods'
  | 'no-http'
  | 'no-port'
  | 'wrong-port'
  | 'no-containers'
  | 'no-volumes';

export function obstacleTo(inventory: Inventory, kind: FaultKind, name: string): Obstacle | null {
  const service = findService(inventory, name);
  if (!service) return 'gone';
  if (!isHittable(inventory, name)) return 'observed';
  if (!mayHit(inventory, kind, name)) return 'not-allowed';
  if (service.pods.length === 0) return 'no-pods';
  const { template } = splitKind(kind);
  if (TEMPLATES[template].category === 'http') {
    if (!service.port) return 'no-port';
    if (!service.speaksHttp) return 'no-http';
    if (service.misaimedPort !== undefined) return 'wrong-port';
  }
  const lacking = fieldsOf(template)
    .map((field) => effectField(field).choices)
    .find((choices) => choices && service[choices]?.length === 0);
  return lacking ? `no-${lacking}` : null;
}

/** The platform's protocol has no network fault on all traffic; a system that offers more has. */
export const needsFarEnd = ({ templates }: Inventory): boolean =>
  templates.every(isPlatformTemplate);

/** The far ends for a network fault, which needs a link with calls: callees, or else callers. */
export function peersOf(inventory: Inventory, service: string): string[] {
  const isUsable = (peer: string): boolean =>
    isHittable(inventory, peer) && podsOf(inventory, peer).length > 0;
  const callees = calleesOf(inventory, service).filter(isUsable);
  return callees.length > 0 ? callees : callersOf(inventory, service).filter(isUsable);
}
