import { z } from 'zod';
import type { CarriedNotes } from '../evidence/notebook';
import type { Fault } from '../faults/faults';
import type { Bilingual } from '../language';
import { columnMapSchema, type TablePreview } from './columns';
import type { Gap, TelemetrySignal } from './gaps';
import type { Manifest } from './manifest';
import { isTimeZone, type Millis, type TimeRange } from '../time';

export const [FIRST_YEAR, LAST_YEAR] = [1971, 2200];
export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;

/** read = kept + duplicates + rejected */
export interface Ledger {
  read: number;
  kept: number;
  duplicates: number;
  rejected: number;
}

export const EMPTY_LEDGER: Ledger = { read: 0, kept: 0, duplicates: 0, rejected: 0 };

export interface ImportProblem {
  file: string;
  /** Null when the problem concerns the whole file. */
  line: number | null;
  message: Bilingual;
}

/** What a file's times were taken to mean. Without a zone, the file has no times at all. */
export interface Assumption {
  file: string;
  zone: string | null;
  /** That of its first row, where the file names none. */
  year: number | null;
  /** The rows, if any, whose time the zone's clocks showed twice. It is read as the earlier. */
  ambiguous?: number;
}

export interface ArchiveSummary {
  /** Several are joined by commas. */
  format: string;
  /** Where the bulk of the rows lie; null when there are none. */
  range: TimeRange | null;
  logs: Ledger;
  /** Those of the kept rows that have no time. */
  untimedLogs: number;
  spans: Ledger & { traces: number; orphans: number };
  metrics: Ledger;
  faults: Fault[];
  /** The first problems found; `problemCount` counts them all. */
  problems: ImportProblem[];
  problemCount: number;
  /** The first of them; `assumptionCount` counts them all. */
  assumptions: Assumption[];
  assumptionCount: number;
  /** The first layouts of the tables that are in no known one. */
  tables: TablePreview[];
  simulated: boolean;
  manifest: Manifest | null;
  /** What its saved windows lack, if anything. Read it with `gapsOfArchive`. */
  gaps?: Gap[];
  /** What its saved windows carry, if anything. Read it with `notebookOf`. */
  notes?: CarriedNotes;
}

/** Where a summary has each signal's ledger. */
export const LEDGERS = { logs: 'logs', traces: 'spans', metrics: 'metrics' } as const;

/** An entry of the library. */
export interface Archive {
  /** Comes from the source files, so it is the same after the store is rebuilt. */
  id: string;
  name: string;
  /** For display. The window never sends a path back. */
  paths: string[];
  sourceBytes: number;
  storeBytes: number;
  openedAt: Millis;
  summary: ArchiveSummary;
  options: ImportOptions;
  /** Set on opening by id, when the cached copy is shown although its source is no longer that. */
  sourceState?: 'changed' | 'missing';
  /** Set while it is being imported: the signals that cannot be read yet, and that the summary lacks. */
  awaited?: TelemetrySignal[];
}

/** What the user has said about files that do not say it themselves. */
export const importOptionsSchema = z.object({
  /** Of the times that name no zone. */
  zone: z.string().max(100).refine(isTimeZone).optional(),
  /** Of the first row in each file whose times name no year. */
  year: z.int().min(FIRST_YEAR).max(LAST_YEAR).optional(),
  /** Of dates such as `03/10/2025`, where the file does not show it. */
  dateOrder: z.enum(DATE_ORDERS).optional(),
  /** By the key of a `TablePreview`. They are remembered for other archives too. */
  tables: z.record(z.string().max(100), columnMapSchema).optional(),
  /** From the command line: a part of a map, for every table that has its columns. */
  mapping: columnMapSchema.partial().optional(),
});
export type ImportOptions = z.infer<typeof importOptionsSchema>;

export function mergeOptions(earlier: ImportOptions, later: ImportOptions): ImportOptions {
  if (!later.tables) return { ...earlier, ...later };
  // The earlier flags would overrule these maps.
  const { mapping, ...rest } = earlier;
  return { ...rest, ...later, tables: { ...earlier.tables, ...later.tables } };
}

/** Files that open only once the user has said how to read them. */
export interface PendingImport {
  name: string;
  tables: TablePreview[];
  /** A file's dates may have their day or their month first. */
  needsDateOrder: boolean;
}

/** Only such a range lets rows without a time pass. */
export const coversArchive = (
  { start, end }: TimeRange,
  { range }: Pick<ArchiveSummary, 'range'>,
): boolean => !range || (start <= range.start && end >= range.end);

/** It has log rows, and no time anywhere. */
export const isUntimed = (archive: Archive | null): boolean =>
  archive !== null && !archive.summary.range && archive.summary.untimedLogs > 0;

/** Whether the text of a problem or a refusal asks for `dateOrder`. */
export const asksForDateOrder = (text: string): boolean => text.includes('--date-order');
