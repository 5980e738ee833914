import { repeatOf, type FaultDefinition } from '@contract/faults/faultDefinition';
import { ALL_TEMPLATES, TEMPLATES, type Template } from '@contract/faults/faults';
import type { SavedFault } from '@contract/faults/savedFault';
import { z } from 'zod';
import { unixTime } from './wire';

/** What only a lab understands. */
export interface InjectOptions {
  /** It starts at once. Its schedule is then a one-off of the present minute. */
  now?: boolean;
  /** The campaign that it belongs to. */
  campaign?: string;
}

/** The body of `/chaosmesh/inject`. */
export function injectBody(
  { effect, ...common }: FaultDefinition,
  { now, campaign }: InjectOptions = {},
): {
  data: Record<string, unknown>;
} {
  const { template, ...fields } = effect;
  const data: Record<string, unknown> = {
    ...common,
    inject_type: repeatOf(common.schedule) === 'once' ? 'experiment' : 'schedule',
    fault_type: TEMPLATES[template].category,
    selected_template: template,
    historyLimit: '1000',
    ...fields,
    ...(now && { start_now: true }),
    ...(campaign !== undefined && { campaign }),
  };
  // AIOpsArena wraps this template's target in a list, so only a plain name comes out right.
  if (template === 'network-loss' && effect.targetpods.length === 1) {
    data.targetpods = effect.targetpods[0];
  }
  return { data };
}

const text = z.string().catch('');
const podNames = z
  .union([z.string(), z.array(z.union([z.string(), z.array(z.string())]))])
  .catch([])
  .transform((names) => [names].flat(2).filter(Boolean));

// Lenient, since the server saves anything, and a bad fault must be listed to be deleted.
const savedItem = z.object({
  name: z.string(),
  type: text,
  template: text.optional(),
  schedule: text,
  create_time: unixTime.nullable().catch(null),
  fire_time: unixTime.nullable().catch(null),
  spec: z
    .looseObject({ app: text, duration: text, pods: podNames, targetpods: podNames })
    .catch({ app: '', duration: '', pods: [], targetpods: [] }),
});

/** AIOpsArena keeps only the category; the fields that are set tell its templates apart. */
function templateOf({ type, template, spec }: z.infer<typeof savedItem>): Template | null {
  if (template) return ALL_TEMPLATES.find((known) => known === template) ?? null;
  if (type === 'http') return spec.delay ? 'http-delay' : 'http-abort';
  if (type === 'network') return spec.latency ? 'network-delay' : 'network-loss';
  if (type === 'stress') return spec.size ? 'memory' : 'cpu';
  return type === 'pod' ? 'pod' : null;
}

export const savedFaultAnswer = z.looseObject({ name: z.string() });

/** `schema` says which faults could be sent again. */
export function toSavedFault(
  raw: Record<string, unknown>,
  schema: z.ZodType<FaultDefinition>,
): SavedFault {
  const item = savedItem.parse(raw);
  const { name, schedule, spec } = item;
  const template = templateOf(item);
  const common = { name, app: spec.app, pods: spec.pods, duration: spec.duration, schedule };
  const definition = schema.safeParse({ ...common, effect: { ...spec, template } });
  return {
    ...common,
    createdAt: item.create_time,
    template,
    ...(template === 'command' && { command: text.parse(spec.command) }),
    repeat: repeatOf(schedule),
    fireTime: item.fire_time,
    definition: definition.data ?? null,
    raw,
  };
}
