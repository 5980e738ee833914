import { Failure, hasCode } from '@contract/failure';
import {
  ceilSeconds,
  floorSeconds,
  millis,
  seconds,
  secondsToMillis,
  timeRangeSchema,
  type Seconds,
  type TimeRange,
} from '@contract/time';
import { z } from 'zod';

/** Checks input before it is sent: AIOpsArena saves nearly anything, and breaks later. */
export function checked<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const reasons = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new Failure('invalid-input', { reason: reasons.join('; ') });
}

/** Servers take whole seconds, so the range widens to them. */
export function rangeQuery(range: TimeRange): { start_time: Seconds; end_time: Seconds } {
  const { start, end } = checked(timeRangeSchema, range);
  return { start_time: floorSeconds(start), end_time: ceilSeconds(end) };
}

/** Servers report "no rows" as a failure. */
export async function orEmpty<T>(rows: Promise<T[]>): Promise<T[]> {
  try {
    return await rows;
  } catch (error) {
    if (hasCode(error, 'no-data')) return [];
    throw error;
  }
}

const TEXT_TIME =
  /^(\d{4})[-年](\d\d)[-月](\d\d)日?(?:[T ](\d\d:\d\d:\d\d(?:\.\d+)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** Reads each text form that servers use, or gives NaN. Without a zone a time is UTC. */
export function parseTextTime(text: string): number {
  const match = TEXT_TIME.exec(text);
  if (!match) return NaN;
  const [, , , , clock = '00:00:00', zone = 'Z'] = match;
  return Date.parse(`${match.slice(1, 4).join('-')}T${clock}${zone}`);
}

export const textTime = z.string().transform(parseTextTime).pipe(z.number().transform(millis));
export const unixTime = z.number().transform((value) => secondsToMillis(seconds(value)));
