import { z } from 'zod';
import { MAX_SEED } from '../seeds';
import { MAX_SLOTS, slotWindow, type Plan } from './campaigns';
import type { FaultDefinition } from './faultDefinition';
import { faultSchemaFor } from './faultSchemaFor';
import type { Inventory } from './inventory';
import { HOUR, millis, millisSchema, type Millis, type TimeRange } from '../time';

/** The body of the lab's `/simulate`: a shop of its own, and what happens to it. */
export type Simulation = {
  seed: number;
  faults: (TimeRange & { definition: FaultDefinition })[];
};

export const simulationOf = ({ seed, slots }: Plan): Simulation => ({
  seed,
  faults: slots.flatMap((slot) =>
    slot.fault ? { ...slotWindow(slot), definition: slot.fault } : [],
  ),
});

type Firing = TimeRange & Pick<FaultDefinition, 'name' | 'pods' | 'effect'>;

/** The shop that a simulation of this range runs in, which opened an hour before. */
export const simulatedShop = (
  { seed, faults }: Simulation,
  range: TimeRange,
): { seed: number; origin: Millis; firings: Firing[] } => ({
  seed,
  origin: millis(Math.max(0, range.start - HOUR)),
  firings: faults
    .map(({ start, end, definition: { name, pods, effect } }) => ({
      name,
      start,
      end,
      pods,
      effect,
    }))
    .sort((a, b) => a.start - b.start),
});

export const simulationSchemaFor = (inventory: Inventory): z.ZodType<Simulation> =>
  z.object({
    seed: z.int().min(0).max(MAX_SEED),
    faults: z
      .array(
        z
          .object({ start: millisSchema, end: millisSchema, definition: faultSchemaFor(inventory) })
          .refine(({ start, end }) => start < end, { path: ['end'], error: 'must be after start' }),
      )
      .max(MAX_SLOTS),
  });
