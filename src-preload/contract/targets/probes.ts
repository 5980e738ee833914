import { z } from 'zod';
import { parseDuration } from '../duration';
import type { FailureData } from '../failure';
import { DAY, type Millis } from '../time';
import { connectionSchema, nameSchema } from './connection';

const DURATION_RULE = 'must be a duration of up to 24h, such as 2s';

/** A bare number is told the same rule, since quotes alone would not mend it. */
export const durationSchema = z.string(DURATION_RULE).refine((text) => {
  const length = parseDuration(text) ?? 0;
  return length > 0 && length <= DAY;
}, DURATION_RULE);

const common = {
  name: nameSchema,
  every: durationSchema.optional(),
  timeout: durationSchema.optional(),
  /** How many in a row stop a fault. */
  failures: z.int().min(1).optional(),
};

export const probeSchema = z.discriminatedUnion('kind', [
  connectionSchema.extend({
    ...common,
    kind: z.literal('http'),
    /** The healthy status. Left out, it is any from 200 to 299. */
    status: z.int().min(200).max(599).optional(),
  }),
  z
    .strictObject({
      ...common,
      kind: z.literal('promql'),
      query: nameSchema,
      below: z.number().optional(),
      above: z.number().optional(),
    })
    .refine(({ below, above }) => below !== undefined || above !== undefined, {
      path: ['below'],
      error: 'must be given, unless "above" is',
    }),
]);
export type Probe = z.infer<typeof probeSchema>;

export const PROBE_DEFAULTS = { every: '5s', timeout: '5s', failures: 3 };

export interface ProbeSample {
  probe: string;
  time: Millis;
  ok: boolean;
  /** For `http`, the milliseconds that the answer took. For `promql`, the worst value. */
  value: number | null;
  failure: FailureData | null;
}

/** The names under which a saved window holds its probes' results. */
export const PROBE_METRICS = { success: 'arena_probe_success', value: 'arena_probe_value' };
