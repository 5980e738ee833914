import { z } from 'zod';
import type { EvidencePage } from './evidencePage';
import type { IncidentFacts } from '../report/incident';
import { sourceSchema } from '../telemetry/source';
import { timeRangeSchema } from '../time';
import { takes } from '../call';

/** With `service`, a target is asked only for that one and the traces that pass through it. */
const windowSchema = z.object({
  source: sourceSchema,
  window: timeRangeSchema,
  service: z.string().optional(),
});

export const evidenceCalls = {
  /** The page may be asked for next. A simulated lab starts on its rows, and other sources do nothing. */
  'evidence.prepare': takes(windowSchema).returns<null>(),
  'evidence.page': takes(windowSchema).returns<EvidencePage>(),
  'evidence.incident': takes(windowSchema).returns<IncidentFacts>(),
};
