import { z } from 'zod';
import type { MaybeIncomplete } from './gaps';
import type { MetricKind, MetricPoint } from './metrics';
import { DAY, timeRangeSchema } from '../time';
import { PERCENTILES } from './services';

/** `percentiles` is all three, and `none` gives each series its own line. */
export const AGGREGATIONS = [
  'sum',
  'avg',
  'min',
  'max',
  'p50',
  'p95',
  'p99',
  'percentiles',
  'none',
] as const;
export type Aggregation = (typeof AGGREGATIONS)[number];

export const isPercentile = (aggregation: Aggregation): boolean =>
  aggregation === 'percentiles' || aggregation in PERCENTILES;

export const DEFAULT_LINES = 10;
export const MAX_LINES = 1000;
export const MAX_STEP = 7 * DAY;

const text = z.string().max(100_000);
const labelFilterSchema = z.object({ label: text, isNegated: z.boolean(), value: text });
export type LabelFilter = z.infer<typeof labelFilterSchema>;

/** Reads `code=500` or `code!=200`. */
export function parseLabelFilter(filter: string): LabelFilter | null {
  const [, label, sign, value = ''] = /^\s*([^=!\s][^=!]*?)\s*(!?=)(.*)$/s.exec(filter) ?? [];
  return label === undefined ? null : { label, isNegated: sign === '!=', value };
}

export const labelFilterText = ({ label, isNegated, value }: LabelFilter): string =>
  `${label}${isNegated ? '!=' : '='}${value}`;

export const metricQuerySchema = z.object({
  name: text.min(1),
  range: timeRangeSchema,
  /** Of several `=` on one label, one must hold. A label that a series lacks is empty. */
  where: z.array(labelFilterSchema).max(1000),
  /** One series, as its source spells it. */
  only: z.object({ kpiName: text, cmdbId: text }).nullable(),
  by: z.array(text).max(100),
  /** Null is p95 for a histogram, and else the sum. */
  aggregation: z.enum(AGGREGATIONS).nullable(),
  /** The least milliseconds between points. Null follows the samples. */
  step: z.int().min(1).max(MAX_STEP).nullable(),
  /** The lines with the highest peaks are kept. */
  limit: z.int().min(1).max(MAX_LINES),
});
export type MetricQuery = z.infer<typeof metricQuerySchema>;

export interface LabelledLine {
  labels: Record<string, string>;
  points: MetricPoint[];
}

/** As in `code=500, service=cart`. Empty for the one line of a query without groups. */
export const labelsText = (labels: LabelledLine['labels']): string =>
  Object.entries(labels)
    .map(([label, value]) => `${label}=${value || '""'}`)
    .join(', ');

/** What a reader must know about an answer. */
export const METRIC_NOTES = {
  'kept-apart': {
    en: 'Buckets and quantiles do not add up, so each has its own line.',
    zh: '分桶和分位数不能相加，因此各自成线。',
  },
  'quantiles-combined': {
    en: 'A sum or average of quantiles is not the quantile of the whole.',
    zh: '分位数的和或平均值并不是整体的分位数。',
  },
  'both-sides': {
    en: 'The mesh counts a call at both ends. Filter or group by reporter to count it once.',
    zh: '服务网格在调用两端各计数一次。按 reporter 筛选或分组可避免重复计数。',
  },
  'pod-totals': {
    en: 'A pod’s own total is left out where its containers are counted.',
    zh: '已计入容器时，不再计入 Pod 自身的合计。',
  },
  'listed-pods': {
    en: 'This server gives only the pods that it lists, without their other labels. A saved window has all.',
    zh: '此服务器仅提供其列出的 Pod，且不含其他标签。保存的时间段包含全部数据。',
  },
};
export type MetricNote = keyof typeof METRIC_NOTES;

export interface MetricAnswer extends MaybeIncomplete {
  aggregation: Aggregation;
  kind: MetricKind;
  unit: string;
  /** Each point is of the step that ends at its time. */
  step: number;
  /** The series that pass the filters. */
  seriesCount: number;
  lines: LabelledLine[];
  /** The lines that are past the limit. */
  omitted: number;
  notes: MetricNote[];
}

export interface MetricLabels {
  isHistogram: boolean;
  /** Of all the metric's series, whatever the filters. */
  labels: { label: string; values: string[] }[];
}
