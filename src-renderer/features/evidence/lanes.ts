import type { MovedMetric } from '@contract/evidence';
import type { Activity, PhaseActivity } from '@contract/evidencePage';
import { metricUnit } from '@contract/metrics';
import { micros, MINUTE } from '@contract/time';
import { formatMicros, formatNumber, formatValue } from '../../ui/formatting';
import { serviceColor } from '../../ui/palette';
import { lengthOf } from '../../ui/range';
import { metricLink } from './rowLinks';
import type { View } from './view';

/** A bar covers its stretch of time. A line's point has `start` equal to `end`. */
export interface Reading {
  start: number;
  end: number;
  /** Null for a gap. */
  value: number | null;
}

/** One row of the timeline. */
export interface Lane {
  name: string;
  /** Whose it is; empty for the whole system. */
  owner: string;
  link: string | null;
  shape: 'bars' | 'line';
  color: string;
  readings: Reading[];
  before: number | null;
  during: number | null;
  describe: (value: number | null) => string;
}

const COUNTS = [
  ['requests', 'var(--quiet)'],
  ['failures', 'var(--alarm)'],
  ['lines', 'var(--quiet)'],
  ['errorLines', 'var(--alarm)'],
] as const;
type Count = (typeof COUNTS)[number][0];

/** Over the time that has data, since an archive may hold scattered minutes. */
function perMinute(slices: Activity[], count: Count): number | null {
  const length = slices.reduce((total, slice) => total + lengthOf(slice), 0);
  const rows = slices.reduce((total, slice) => total + slice[count], 0);
  return length > 0 ? (rows * MINUTE) / length : null;
}

/** The lanes of the whole system, without those that would be flat at zero. */
export function systemLanes({ evidence: { timeline }, t }: View): Lane[] {
  const slices = [timeline.before, timeline.during, timeline.after].flatMap(({ slices }) => slices);
  const lane = (name: string, value: (activity: PhaseActivity) => number | null) =>
    ({
      name: t(`timeline.lanes.${name}`),
      owner: '',
      link: null,
      shape: 'bars',
      readings: slices.map((slice) => ({
        start: slice.start,
        end: slice.end,
        value: value({ whole: slice, slices: [slice] }),
      })),
      before: value(timeline.before),
      during: value(timeline.during),
    }) satisfies Partial<Lane>;
  const counts = COUNTS.map(([count, color]): Lane => ({
    ...lane(count, (activity) => perMinute(activity.slices, count)),
    color,
    describe: (value) => (value === null ? '–' : formatNumber(value)),
  }));
  const latency: Lane = {
    ...lane('p95', ({ whole }) => whole.p95),
    color: 'var(--slow)',
    describe: (value) => (value === null ? '–' : formatMicros(micros(value))),
  };
  return counts
    .toSpliced(2, 0, latency)
    .filter(({ readings }) => readings.some(({ value }) => value));
}

export function metricLane(metric: MovedMetric, { evidence }: View): Lane {
  const { series, before, during, points } = metric;
  const unit = metricUnit(series.name, series.isRate ? 'rate' : 'gauge');
  return {
    name: series.kpiName.replace(/^container_/, ''),
    owner: series.pod ?? series.cmdbId,
    link: metricLink(series, evidence),
    shape: 'line',
    color: serviceColor(series.service ?? ''),
    readings: points.map(({ time, value }) => ({ start: time, end: time, value })),
    before,
    during,
    describe: (value) => formatValue(value, unit),
  };
}

/** A bar's own value, or a line's next reading: a reading tells of the time before it. */
export function valueAt({ readings, shape }: Lane, time: number): number | null {
  const reading = readings.find(({ end }) => end >= time);
  return reading && (shape === 'line' || reading.start <= time) ? reading.value : null;
}
