import { strengthSchema } from '@contract/faults/faultIds';
import { carriedNotesSchema } from '@contract/evidence/notebook';
import type { ArchiveSummary } from '@contract/telemetry/archive';
import {
  MANIFEST_NAME,
  MANIFEST_VERSION,
  manifestSchema,
  type Manifest,
} from '@contract/telemetry/manifest';
import { tablePreviewSchema } from '@contract/telemetry/columns';
import { gapSchema } from '@contract/telemetry/gaps';
import { millisSchema, seconds, timeRangeSchema } from '@contract/time';
import { z } from 'zod';
import { readStored } from '../storage/formats';

const MANIFEST_FORMAT = { version: MANIFEST_VERSION, schema: manifestSchema };

/** A manifest in the current version, or null when it is damaged. Refuses a newer one. */
export const toManifest = (stored: unknown, path: string): Manifest | null =>
  readStored(stored, MANIFEST_FORMAT, path);

const ledger = z.object({ read: z.int(), kept: z.int(), duplicates: z.int(), rejected: z.int() });

export const faultSchema = z.object({
  start: millisSchema,
  duration: z.number().transform(seconds),
  service: z.string(),
  type: z.string(),
  pods: z.array(z.string()),
  name: z.string().optional(),
  id: z.string().optional(),
  strength: strengthSchema.optional(),
  unconfirmed: z.boolean().optional(),
});

/** Checks a summary that is read back from disk. */
export const summarySchema: z.ZodType<ArchiveSummary> = z.object({
  format: z.string(),
  range: timeRangeSchema.nullable(),
  logs: ledger,
  untimedLogs: z.int().default(0),
  spans: ledger.extend({ traces: z.int(), orphans: z.int() }),
  metrics: ledger,
  faults: z.array(faultSchema),
  problems: z.array(
    z.object({
      file: z.string(),
      line: z.int().nullable(),
      message: z.object({ en: z.string(), zh: z.string() }),
    }),
  ),
  problemCount: z.int(),
  assumptions: z
    .array(
      z.object({
        file: z.string(),
        zone: z.string().nullable(),
        year: z.int().nullable(),
        ambiguous: z.int().optional(),
      }),
    )
    .default([]),
  assumptionCount: z.int().default(0),
  tables: z.array(tablePreviewSchema).default([]),
  simulated: z.boolean(),
  // A summary keeps the manifest in the version of its own day.
  manifest: z.unknown().transform((stored) => toManifest(stored, MANIFEST_NAME)),
  gaps: z.array(gapSchema).optional(),
  notes: carriedNotesSchema.optional(),
});
