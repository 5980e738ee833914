import { importOptionsSchema } from '@contract/telemetry/archive';
import { millisSchema } from '@contract/time';
import { z } from 'zod';
import { summarySchema } from '../store/summary';

const entrySchema = z.object({
  id: z.string(),
  name: z.string(),
  paths: z.array(z.string()).min(1),
  sourceBytes: z.number(),
  openedAt: millisSchema,
  summary: summarySchema,
  options: importOptionsSchema.default({}),
});
export type CatalogEntry = z.infer<typeof entrySchema>;

export const ENTRY_FORMAT = { version: 1, schema: entrySchema };
