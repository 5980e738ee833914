import { z } from 'zod';
import type { Fault } from '../faults';
import { sourceSchema } from '../source';
import { timeRangeSchema } from '../time';
import { takes } from './call';

export const faultCalls = {
  /** The ground truth that overlaps a range, in time order. */
  'faults.history': takes(z.object({ source: sourceSchema, range: timeRangeSchema })).returns<
    Fault[]
  >(),
};
