import { millis, timeRange, type Millis, type TimeRange } from '@contract/time';
import { tzOffset } from '@date-fns/tz';
import type { LayoutAxis } from 'plotly.js';

/** Plotly has no time zones, so a chart shifts its times to the wall clock. */
export interface TimeAxis {
  /** For x values and shapes. */
  toX: (time: number) => string;
  fromX: (x: string | number) => Millis;
  layout: Partial<LayoutAxis>;
}

/** One offset serves the whole range, so a line never doubles back at a clock change. */
export const wallClockShift = ({ end }: TimeRange, zone: string): number =>
  tzOffset(zone, new Date(end)) * 60_000;

export function timeAxis(range: TimeRange, zone: string): TimeAxis {
  const shift = wallClockShift(range, zone);
  const toX = (time: number): string => new Date(time + shift).toISOString().slice(0, -1);
  return {
    toX,
    fromX: (x) => {
      if (typeof x === 'number') return millis(x - shift);
      // Plotly drops trailing fields that are zero.
      const [day = '', clock = '00:00'] = x.split(/[ T]/);
      return millis(Date.parse(`${day}T${clock.includes(':') ? clock : `${clock}:00`}Z`) - shift);
    },
    layout: {
      type: 'date',
      range: [toX(range.start), toX(range.end)],
      hoverformat: '%Y-%m-%d %H:%M:%S',
      // Digits only: they read the same in both languages.
      tickformatstops: [
        { dtickrange: [0, 999], value: '%H:%M:%S.%L' },
        { dtickrange: [999, 59_999], value: '%H:%M:%S' },
        { dtickrange: [59_999, 7_200_000], value: '%H:%M' },
        { dtickrange: [7_200_000, 86_399_999], value: '%m-%d %H:%M' },
        { dtickrange: [86_399_999, 'M1200'], value: '%m-%d' },
      ],
    },
  };
}

/** The range that a drag on the axis chose, if the relayout event is one. */
export function draggedRange(axis: TimeAxis, event: object): TimeRange | null {
  const { 'xaxis.range[0]': from, 'xaxis.range[1]': to } = event as Record<
    string,
    string | undefined
  >;
  return from && to ? timeRange(axis.fromX(from), axis.fromX(to)) : null;
}
