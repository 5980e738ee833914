// What a pin keeps of a log row, a trace or a chart, so that a report needs no source.
import { z } from 'zod';
import { LOG_LEVELS, type LogDetail } from '../telemetry/logs';
import type { MetricPoint } from '../telemetry/metrics';
import { micros, millisSchema, type TimeRange } from '../time';
import { MAX_WATERFALL_ROWS } from './waterfall';

const MAX_PIN_NAME_LENGTH = 1000;
const MAX_MESSAGE_LENGTH = 8000;
const MAX_ATTRIBUTES = 30;
const MAX_LINES = 10;
const BUCKETS = 100;
/** A bucket keeps its lowest and highest value, and a gap. */
const MAX_POINTS = 3 * BUCKETS;

export const clipText = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const clipName = (text: string): string => clipText(text, MAX_PIN_NAME_LENGTH);

const name = z.string().max(MAX_PIN_NAME_LENGTH);
const length = z.number().transform(micros);

export const pinnedRowSchema = z.object({
  level: z.enum(LOG_LEVELS),
  text: z.string().max(MAX_MESSAGE_LENGTH),
  traceId: name.nullable(),
  attributes: z.array(z.tuple([name, name])).max(MAX_ATTRIBUTES),
});
export type PinnedRow = z.infer<typeof pinnedRowSchema>;

export const pinnedTraceSchema = z.object({
  spans: z.int(),
  duration: length,
  rows: z
    .array(
      z.object({
        service: name,
        operation: name,
        spanId: name,
        depth: z.int().min(0),
        offset: length,
        duration: length,
        failed: z.boolean(),
        unserved: z.boolean(),
        unmatched: z.boolean(),
      }),
    )
    .max(MAX_WATERFALL_ROWS),
});

export const pinnedChartSchema = z.object({
  unit: name,
  caption: name,
  /** Of the whole chart, of which `lines` may be the highest. */
  lineCount: z.int(),
  lines: z
    .array(
      z.object({
        name,
        points: z
          .array(z.object({ time: millisSchema, value: z.number().nullable() }))
          .max(MAX_POINTS),
      }),
    )
    .max(MAX_LINES),
});
export type PinnedChart = z.infer<typeof pinnedChartSchema>;
export type ChartLine = PinnedChart['lines'][number];

export const pinRow = ({ level, text, traceId, attributes }: LogDetail): PinnedRow => ({
  level,
  text: clipText(text, MAX_MESSAGE_LENGTH),
  traceId: traceId && clipName(traceId),
  attributes: Object.entries(attributes)
    .slice(0, MAX_ATTRIBUTES)
    .map(([key, value]) => [clipName(key), clipName(String(value))]),
});

/** Spikes and gaps survive. */
function thin(points: MetricPoint[], { start, end }: TimeRange): MetricPoint[] {
  if (points.length <= MAX_POINTS) return points;
  const bucketOf = ({ time }: MetricPoint): number =>
    Math.max(0, Math.min(BUCKETS - 1, Math.floor((BUCKETS * (time - start)) / (end - start || 1))));
  return [...Map.groupBy(points, bucketOf).values()].flatMap((bucket) => {
    const sorted = bucket
      .filter(({ value }) => value !== null)
      .sort((a, b) => (a.value ?? 0) - (b.value ?? 0));
    const kept = [sorted[0], sorted.at(-1), bucket.find(({ value }) => value === null)];
    return bucket.filter((point) => kept.includes(point));
  });
}

const peakOf = ({ points }: ChartLine): number =>
  points.reduce((peak, { value }) => Math.max(peak, Math.abs(value ?? 0)), 0);

/** The lines that reach highest, in their own order. */
export function pinLines(lines: ChartLine[], range: TimeRange): ChartLine[] {
  const peaks = lines.map((line) => ({ line, peak: peakOf(line) })).sort((a, b) => b.peak - a.peak);
  const highest = new Set(peaks.slice(0, MAX_LINES).map(({ line }) => line));
  return lines
    .filter((line) => highest.has(line))
    .map((line) => ({ name: clipName(line.name), points: thin(line.points, range) }));
}
