import { z } from 'zod';
import { MAX_SEED } from '../seeds';
import { LATEST_START } from './confirmation';
import { faultDefinitionSchema, type FaultDefinition } from './faultDefinition';
import { EFFECT_TEXTS } from './effectFields';
import { CHAOS_MESH_TEMPLATES, faultTypeOf, type Fault } from './faults';
import { endingSchema } from './gameDay';
import { strengthOf } from './strengths';
import { Failure } from '../failure';
import {
  DAY,
  HOUR,
  MINUTE,
  millisSchema,
  SECOND,
  seconds,
  secondsToMillis,
  timeRange,
  timeRangeSchema,
  type Millis,
  type TimeRange,
} from '../time';

export const MAX_SLOTS = 500;
const MAX_SERVICES = 5000;
export const MAX_SIMULATION_DURATION = DAY;

const kindSchema = z.union([
  z.enum(CHAOS_MESH_TEMPLATES),
  z.templateLiteral(['command:', z.string().min(1).max(253)]),
]);

// Whole seconds, since AIOpsArena does not label a fault that is timed in ms.
const length = z.int().max(DAY / SECOND);

/** All that decides a plan. */
export const campaignSpecSchema = z.object({
  /** Begins the name of each fault. */
  name: faultDefinitionSchema.shape.name.max(40),
  templates: z.array(kindSchema).min(1).max(MAX_SLOTS),
  services: z.array(faultDefinitionSchema.shape.app).min(1).max(MAX_SERVICES),
  repeats: z.int().min(1).max(MAX_SLOTS),
  controls: z.int().min(0).max(MAX_SLOTS),
  duration: length.min(1).transform(seconds),
  coolDown: length.min(0).transform(seconds),
  pods: z.enum(['one', 'all']),
  /** For a server that garbles packet loss towards several pods. */
  singleLossTarget: z.boolean(),
  /** As typed in a fault form, or as a list or range of strengths. */
  effects: z.partialRecord(z.enum(EFFECT_TEXTS), z.string().max(1000)),
  seed: z.int().min(0).max(MAX_SEED),
  start: millisSchema.refine((time) => time % MINUTE === 0, 'must be a whole minute'),
});
export type CampaignSpec = z.infer<typeof campaignSpecSchema>;

/**
 * `waiting` is not known to be on the server. `missed` came due before it could be sent.
 * `cancelled` left the server before its time, and `removed` after it.
 */
const SLOT_STATES = ['waiting', 'scheduled', 'missed', 'cancelled', 'removed'] as const;
export type SlotState = (typeof SLOT_STATES)[number];

const slotSchema = z.object({
  start: millisSchema,
  duration: z.number().positive().transform(seconds),
  /** Null for a fault-free control. */
  fault: faultDefinitionSchema.nullable(),
  state: z.enum(SLOT_STATES),
  /** How it ended on a target, where `start` also follows the lab's delays. */
  ending: endingSchema.optional(),
});
export type Slot = z.infer<typeof slotSchema>;

/** Kept on disk and in the manifest of a data set. */
export const planSchema = z.object({
  name: z.string(),
  seed: z.int(),
  /** From the quiet minutes before the first slot to the end of the last cool-down. */
  range: timeRangeSchema,
  slots: z.array(slotSchema).max(MAX_SLOTS),
});
export type Plan = z.infer<typeof planSchema>;

/** A plan that was submitted to a server. */
export const campaignSchema = planSchema.extend({ id: z.string(), profileId: z.string() });
export type Campaign = z.infer<typeof campaignSchema>;

export const faultsOf = ({ slots }: Plan): FaultDefinition[] =>
  slots.flatMap(({ fault }) => fault ?? []);

/** What a plan does to which pods, whenever it starts. It changes with the inventory. */
export const hitsOf = (plan: Plan): string =>
  JSON.stringify(faultsOf(plan).map(({ pods, effect }) => [pods, effect]));

export const slotWindow = ({ start, duration }: Slot): TimeRange =>
  timeRange(start, start + secondsToMillis(duration));

/** The label that a slot should get. Null for a control. */
export function labelOf({ start, duration, fault }: Slot): Fault | null {
  if (!fault) return null;
  const { name, app, pods, effect } = fault;
  const identity = { id: name, strength: strengthOf(effect) };
  return { start, duration, name, pods, service: app, type: faultTypeOf(effect), ...identity };
}

export const labelsOf = ({ slots }: Plan): Fault[] => slots.flatMap((slot) => labelOf(slot) ?? []);

/** A plan as a simulation carries it out. One that is too long for that is refused. */
export function asSimulated(plan: Plan): Plan {
  if (plan.range.end - plan.range.start > MAX_SIMULATION_DURATION) {
    throw new Failure('campaign-too-long', { hours: MAX_SIMULATION_DURATION / HOUR });
  }
  return { ...plan, slots: plan.slots.map((slot) => ({ ...slot, state: 'scheduled' })) };
}

export const wasSent = ({ state }: Slot): boolean => state === 'scheduled' || state === 'removed';

export const isCancellable = ({ state, start }: Slot, now: Millis): boolean =>
  state === 'waiting' || (state === 'scheduled' && start > now);

/** Still saved on the server, and over even if it started late. */
export const isFinished = (slot: Slot, now: Millis): boolean =>
  slot.fault !== null && slot.state === 'scheduled' && slotWindow(slot).end + LATEST_START <= now;

const SIMULATED_BYTES_PER_MINUTE = 2.1e6;

/** Roughly, before compression. Traffic varies with the time of day. */
export const simulatedBytes = ({ start, end }: TimeRange): number =>
  Math.round(((end - start) / MINUTE) * SIMULATED_BYTES_PER_MINUTE);
