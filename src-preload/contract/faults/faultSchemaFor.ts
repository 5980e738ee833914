// Checks a fault against one system: its services, its pods, and what it can carry out.
import { z } from 'zod';
import { serverProblems } from '../serverQuirks';
import { clusterProblems } from './clusterLimits';
import { effectField } from './effectFields';
import {
  effectWithFarEndSchema,
  faultDefinitionSchema,
  faultEffectSchema,
  type FaultDefinition,
} from './faultDefinition';
import {
  findService,
  isHittable,
  kindsOf,
  mayHit,
  needsFarEnd,
  podsOf,
  serviceNames,
  type Inventory,
} from './inventory';
import { PROBLEM_TEXTS, type Problem } from './problems';
import { fieldsOf, kindOf, TEMPLATES } from './templates';

type Issue = [path: string[], message: string, problem?: Problem];

/** What the system behind the inventory would take, and then not carry out. */
function* systemIssues(fault: FaultDefinition, inventory: Inventory): Generator<Issue> {
  const onCluster = needsFarEnd(inventory) ? [] : clusterProblems(fault.effect, fault.duration);
  for (const { field, problem } of inventory.isAIOpsArena ? serverProblems(fault) : onCluster) {
    yield [field in fault ? [field] : ['effect', field], PROBLEM_TEXTS[problem].en, problem];
  }
}

function* inventoryIssues(fault: FaultDefinition, inventory: Inventory): Generator<Issue> {
  const { app, pods: chosen, effect } = fault;
  yield* systemIssues(fault, inventory);
  const belongTo = (name: string, some: string[]): boolean =>
    new Set(some).size === some.length &&
    some.every((pod) => podsOf(inventory, name).includes(pod));
  const hit = findService(inventory, app);
  if (!hit) return;
  const kind = kindOf(effect);
  if (kindsOf(inventory).includes(kind) && !mayHit(inventory, kind, app)) {
    yield [['app'], 'may not be hit with this fault', 'not-allowed'];
  } else if (TEMPLATES[effect.template].category === 'http' && !hit.port) {
    yield [['app'], 'must have a port for an HTTP fault', 'no-port'];
  }
  if (!belongTo(app, chosen)) yield [['pods'], 'must be distinct pods of the app'];

  for (const field of fieldsOf(effect.template)) {
    const { choices } = effectField(field);
    const known = choices && hit[choices];
    if (known && !known.includes(Reflect.get(effect, field) as string)) {
      yield [['effect', field], `must be one of the app's ${choices}: ${known.join(', ')}`];
    }
  }

  if (!('targetapp' in effect) || !effect.targetapp) return;
  if (!isHittable(inventory, effect.targetapp)) {
    yield [['effect', 'targetapp'], 'may not be hit with this fault', 'not-allowed'];
  } else if (!belongTo(effect.targetapp, effect.targetpods)) {
    yield [['effect', 'targetpods'], 'must be distinct pods of the target app'];
  }
}

function buildFaultSchema(inventory: Inventory): z.ZodType<FaultDefinition> {
  const names = serviceNames(inventory);
  const { templates, commands = [] } = inventory;
  const effect = (needsFarEnd(inventory) ? effectWithFarEndSchema : faultEffectSchema)
    .refine(({ template }) => templates.includes(template), {
      path: ['template'],
      error: `must be one of ${templates.join(', ')}`,
    })
    .refine((one) => one.template !== 'command' || commands.includes(one.command), {
      path: ['command'],
      error: `must be one of ${commands.join(', ')}`,
    })
    .refine((one) => !('targetapp' in one) || !one.targetapp || names.includes(one.targetapp), {
      path: ['targetapp'],
      error: `must be one of ${names.join(', ')}`,
      abort: true,
    });
  return faultDefinitionSchema
    .extend({ app: z.enum(names), effect })
    .superRefine((fault, context) => {
      for (const [path, message, problem] of inventoryIssues(fault, inventory)) {
        context.addIssue({ code: 'custom', path, message, params: { problem } });
      }
    });
}

/** A campaign checks hundreds of faults at each keystroke. */
const builtSchemas = new WeakMap<Inventory, z.ZodType<FaultDefinition>>();

/** A fault that is safe to send. AIOpsArena checks none of this, and one bad fault stops all. */
export function faultSchemaFor(inventory: Inventory): z.ZodType<FaultDefinition> {
  const schema = builtSchemas.get(inventory) ?? buildFaultSchema(inventory);
  builtSchemas.set(inventory, schema);
  return schema;
}
