import { z } from 'zod';
import type { FieldValues } from './defineTemplate';
import { FIELDS, positiveDuration } from './effectFields';
import { ALL_TEMPLATES, fieldsOf, hasFarEnd, TEMPLATES, type Template } from './templates';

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

/** For a system whose network faults must name their far end. */
export const effectWithFarEndSchema = effectSchema({ targetapp: service, targetpods: pods });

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
