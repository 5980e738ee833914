import { z } from 'zod';
import { serverProblems } from '../serverQuirks';
import { clusterProblems } from './clusterLimits';
import type { FieldValues } from './defineTemplate';
import { effectField, FIELDS, positiveDuration } from './effectFields';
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
import { ALL_TEMPLATES, fieldsOf, hasFarEnd, kindOf, TEMPLATES, type Template } from './templates';

export type Repeat = 'once' | 'daily' | 'weekly';

export const MAX_NAME_LENGTH = 63;

const MINUTE_AND_HOUR = String.raw`^[1-5]?\d (?:1?\d|2[0-3])`;
const DAILY = new RegExp(String.raw`${MINUTE_AND_HOUR} \* \* \*$`);
const WEEKLY = new RegExp(String.raw`${MINUTE_AND_HOUR} \* \* [0-6]$`);
const ONCE = new RegExp(String.raw`${MINUTE_AND_HOUR} ([1-9]\d?) ([1-9]|1[0-2]) \*$`);
const MAX_DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** Null for cron text outside the three forms that the platform uses. */
export function repeatOf(schedule: string): Repeat | null {
  if (DAILY.test(schedule)) return 'daily';
  if (WEEKLY.test(schedule)) return 'weekly';
  const [, day, month] = ONCE.exec(schedule) ?? [];
  return Number(day) <= (MAX_DAYS_IN_MONTH[Number(month) - 1] ?? 0) ? 'once' : null;
}

const pods = z.array(z.string()).min(1);
const service = z.string().min(1).max(253);

/** With neither, a network fault hits all that its pods send. */
interface FarEnd {
  targetapp: string;
  targetpods: string[];
}

type Defined<T extends Template> = (typeof TEMPLATES)[T];
type EffectOf<T extends Template> = { template: T } & FieldValues<Defined<T>['fields'][number]> &
  (Defined<T>['category'] extends 'network' ? FarEnd : unknown) &
  (T extends 'command' ? { command: string } : unknown);

/** What a fault does to the pods it hits. */
export type FaultEffect = { [T in Template]: EffectOf<T> }[Template];

function effectSchema(farEnd: Record<keyof FarEnd, z.ZodType>): z.ZodType<FaultEffect> {
  const schemaOf = (template: Template): z.ZodObject =>
    z.object({
      template: z.literal(template),
      ...Object.fromEntries(fieldsOf(template).map((field) => [field, FIELDS[field].schema])),
      ...(hasFarEnd(template) && farEnd),
      ...(template === 'command' && { command: z.string().min(1).max(253) }),
    });
  const [first, ...rest] = ALL_TEMPLATES;
  const union: z.ZodType = z.discriminatedUnion('template', [
    schemaOf(first),
    ...rest.map(schemaOf),
  ]);
  return union as z.ZodType<FaultEffect>;
}

export const faultEffectSchema = effectSchema({
  targetapp: z.string().max(253),
  targetpods: z.array(z.string()),
}).refine((one) => !('targetapp' in one) || !one.targetapp === (one.targetpods.length === 0), {
  path: ['targetpods'],
  error: 'must be pods of the target app',
});

/** The form of a fault, on whatever system. */
export const faultDefinitionSchema = z.object({
  // It becomes the name of a Kubernetes object.
  name: z
    .string()
    .max(MAX_NAME_LENGTH)
    .regex(/^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/, 'must be a-z, 0-9 and inner hyphens'),
  app: service,
  pods,
  duration: positiveDuration,
  /** Cron text in UTC. */
  schedule: z.string().refine(repeatOf, 'must be "M H D Mo *", "M H * * *" or "M H * * W"'),
  effect: faultEffectSchema,
});
export type FaultDefinition = z.infer<typeof faultDefinitionSchema>;

type Objection = [path: string[], message: string, problem?: Problem];

/** What the system behind the inventory would take, and then not carry out. */
function* systemObjections(fault: FaultDefinition, inventory: Inventory): Generator<Objection> {
  const onCluster = needsFarEnd(inventory) ? [] : clusterProblems(fault.effect, fault.duration);
  for (const { field, problem } of inventory.isRealServer ? serverProblems(fault) : onCluster) {
    yield [field in fault ? [field] : ['effect', field], PROBLEM_TEXTS[problem].en, problem];
  }
}

function* objections(fault: FaultDefinition, inventory: Inventory): Generator<Objection> {
  const { app, pods: chosen, effect } = fault;
  yield* systemObjections(fault, inventory);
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
  const effect = (
    needsFarEnd(inventory)
      ? effectSchema({ targetapp: service, targetpods: pods })
      : faultEffectSchema
  )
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
      for (const [path, message, problem] of objections(fault, inventory)) {
        context.addIssue({ code: 'custom', path, message, params: { problem } });
      }
    });
}

/** A campaign checks hundreds of faults at each keystroke. */
const builtSchemas = new WeakMap<Inventory, z.ZodType<FaultDefinition>>();

/** A fault that is safe to send. A real server checks none of this, and one bad fault stops all. */
export function faultSchemaFor(inventory: Inventory): z.ZodType<FaultDefinition> {
  const schema = builtSchemas.get(inventory) ?? buildFaultSchema(inventory);
  builtSchemas.set(inventory, schema);
  return schema;
}
