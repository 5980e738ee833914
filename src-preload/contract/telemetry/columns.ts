import { z } from 'zod';
import type { Bilingual } from '../language';

export const TABLE_SIGNALS = ['logs', 'spans', 'metrics'] as const;
export type TableSignal = (typeof TABLE_SIGNALS)[number];

const ORIGIN = ['service', 'pod', 'node', 'namespace'] as const;

/** What a column can mean. Other columns become attributes, labels or, if numbers, metrics. */
// prettier-ignore
export const ROLES_BY_SIGNAL = {
  logs: ['time', 'message', 'level', ...ORIGIN, 'traceId', 'spanId'],
  spans: ['time', 'duration', 'end', 'traceId', 'spanId', 'parentId', 'operation', 'kind', 'status', ...ORIGIN],
  metrics: ['time', 'metric', 'value', ...ORIGIN],
} as const;
export type ColumnRole = (typeof ROLES_BY_SIGNAL)[TableSignal][number];
export const COLUMN_ROLES = [...new Set(Object.values(ROLES_BY_SIGNAL).flat())];

/** In place of a column's title: the title of each column of numbers is its service, pod or node. */
export const FROM_TITLES = '@titles';
export const TITLE_ROLES = ['service', 'pod', 'node'] as const;
export type TitleRole = (typeof TITLE_ROLES)[number];

/** The role that the user has given to the titles. */
export const roleOfTitles = ({ columns }: Partial<ColumnMap>): TitleRole | undefined =>
  TITLE_ROLES.find((role) => columns?.[role] === FROM_TITLES);

export const MICROS_PER_UNIT = { s: 1e6, ms: 1e3, us: 1, ns: 1e-3 } as const;
export const DURATION_UNITS = ['s', 'ms', 'us', 'ns'] as const;

/** How to read a table of no known layout. */
export const columnMapSchema = z.object({
  signal: z.enum(TABLE_SIGNALS),
  /** The title of each role's column. */
  columns: z.partialRecord(z.enum(COLUMN_ROLES), z.string().max(1000)),
  durationUnit: z.enum(DURATION_UNITS).optional(),
});
export type ColumnMap = z.infer<typeof columnMapSchema>;

/** What a map still needs. Metrics without a `value` have a column for each metric. */
export function missingFrom({
  signal,
  columns,
  durationUnit,
}: ColumnMap): (ColumnRole | 'durationUnit')[] {
  const needed: Record<TableSignal, ColumnRole[]> = {
    logs: ['message'],
    spans: ['time', 'traceId', 'spanId', columns.end === undefined ? 'duration' : 'end'],
    metrics: columns.metric === undefined ? ['time'] : ['time', 'value'],
  };
  const needsUnit =
    signal === 'spans' && columns.duration !== undefined && columns.end === undefined;
  return [
    ...needed[signal].filter((role) => columns[role] === undefined),
    ...(needsUnit && !durationUnit ? (['durationUnit'] as const) : []),
  ];
}

/** The start of a table of no known layout, and how it is read. */
export const tablePreviewSchema = z.object({
  /** The same for all tables with these titles, which share a map. */
  key: z.string(),
  /** The first of them. */
  file: z.string(),
  titles: z.array(z.string()),
  rows: z.array(z.array(z.string())),
  /** In use, or else the best guess. */
  map: columnMapSchema,
  /** By the user, now or for an earlier table. */
  isChosen: z.boolean(),
  /** Why the table is not read until the user has chosen; null when it is read. */
  doubt: z
    .object({ en: z.string(), zh: z.string() })
    .nullable() satisfies z.ZodType<Bilingual | null>,
});
export type TablePreview = z.infer<typeof tablePreviewSchema>;
