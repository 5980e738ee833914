import type { Fault } from '@contract/faults/faults';
import type { MetricLine, MetricPoint } from '@contract/telemetry/metrics';
import { HOUR, type Millis, type TimeRange } from '@contract/time';
import type { Data, Layout } from 'plotly.js';
import { chartText } from '../../ui/chart/chartText';
import { faultBands } from '../../ui/chart/faultBands';
import type { TimeAxis } from '../../ui/chart/timeAxis';
import { seriesColor, seriesDash, type Dash } from '../../ui/palette';
import { lengthOf } from '../../ui/range';
import { axisScale, lineName, unitSuffix } from './readings';

/** Fixed, so that the cards line up and the cursor can be placed without asking Plotly. */
export const MARGIN = { l: 84, r: 20, t: 18, b: 22 };

const MAX_MARKED_POINTS = 40;
const BOOKMARK_COLOR = '#8f99a8';
const LABEL_LENGTH = 32;
/** The share of the axis that a letter of a label takes on the narrowest card. */
const CHARACTER_SHARE = 0.016;

export interface StyledLine extends MetricLine {
  color: string;
  dash: Dash;
}

/** A fault or a bookmark. */
export interface Mark {
  time: Millis;
  label: string;
  fault?: Fault;
}

export interface Figure {
  data: Data[];
  layout: Partial<Layout>;
}

/** A pod keeps its look from card to card, unless it has several lines. */
export function styleLines(lines: MetricLine[], pods: string[]): StyledLine[] {
  const byPod = new Set(lines.map(({ pod }) => pod)).size === lines.length;
  const ordered = lines.toSorted((a, b) => pods.indexOf(a.pod) - pods.indexOf(b.pod));
  return ordered.map((line, position) => {
    const index = byPod ? Math.max(0, pods.indexOf(line.pod)) : position;
    return { ...line, color: seriesColor(index), dash: seriesDash(index) };
  });
}

/** A sample between two gaps has no line, so it always gets a dot. */
function dotSizes(points: MetricPoint[]): number[] {
  const isGap = (index: number): boolean => (points[index]?.value ?? null) === null;
  const usual = points.length <= MAX_MARKED_POINTS ? 4 : 0;
  return points.map((_, index) => (isGap(index - 1) && isGap(index + 1) ? 5 : usual));
}

/** A row of labels along the top edge, without those that would run into the one before. */
function markLabels(
  marks: Mark[],
  range: TimeRange,
  axis: TimeAxis,
  yanchor: 'top' | 'bottom',
): NonNullable<Layout['annotations']> {
  let taken = 0;
  return marks.flatMap(({ time, label }) => {
    const text = label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH)}…` : label;
    // A Chinese character is two letters wide.
    const width = text.replace(/[\u2e80-\uffef]/g, '..').length * CHARACTER_SHARE;
    const start = Math.max(time, range.start);
    const share = (start - range.start) / lengthOf(range);
    const endsAtMark = share + width > 1;
    if ((endsAtMark ? share - width : share) < taken) return [];
    taken = endsAtMark ? share : share + width;
    return {
      text: chartText(text),
      x: axis.toX(start),
      xanchor: endsAtMark ? 'right' : 'left',
      y: 1,
      yref: 'paper',
      yanchor,
      showarrow: false,
      font: { size: 10 },
    } as const;
  });
}

export function metricFigure(
  lines: StyledLine[],
  unit: string,
  { marks, range, axis }: { marks: Mark[]; range: TimeRange; axis: TimeAxis },
): Figure {
  const scale = axisScale(lines, unit);
  const suffix = unitSuffix(scale.unit);
  const data = lines.map((line): Data => {
    const name = chartText(lineName(line));
    const sizes = dotSizes(line.points);
    return {
      type: 'scatter',
      mode: sizes.some(Boolean) ? 'lines+markers' : 'lines',
      name,
      x: line.points.map(({ time }) => axis.toX(time)),
      y: line.points.map(({ value }) => (value === null ? null : value / scale.divisor)),
      line: { color: line.color, dash: line.dash, width: 1.5 },
      marker: { size: sizes, opacity: 1, line: { width: 0 } },
      cliponaxis: false,
      hovertemplate: `${name}<br>%{x}<br>%{y:,.4~r}${suffix}<extra></extra>`,
    };
  });
  const faultMarks = marks.filter(({ fault }) => fault);
  const bookmarks = marks.filter(({ fault }) => !fault);
  const bookmarkLines = bookmarks.map(({ time }) => ({
    type: 'line' as const,
    yref: 'paper' as const,
    x0: axis.toX(time),
    x1: axis.toX(time),
    y0: 0,
    y1: 1,
    line: { color: BOOKMARK_COLOR, width: 1.5, dash: 'dash' as const },
  }));
  const faults = marks.flatMap(({ fault }) => fault ?? []);
  // The ticks of a long range carry the date, and need more room.
  const nticks = lengthOf(range) > 8 * HOUR ? 4 : 0;
  return {
    data,
    layout: {
      margin: MARGIN,
      hovermode: 'closest',
      xaxis: { ...axis.layout, automargin: false, tickangle: 0, nticks },
      yaxis: {
        automargin: false,
        ticklabelstandoff: 4,
        rangemode: 'tozero',
        ticksuffix: suffix,
        exponentformat: 'SI',
      },
      shapes: [...faultBands(faults, axis), ...bookmarkLines],
      annotations: [
        ...markLabels(faultMarks, range, axis, 'bottom'),
        ...markLabels(bookmarks, range, axis, 'top'),
      ],
    },
  };
}
