import { faultEnd, type Fault } from '@contract/faults/faults';
import type { TimeRange } from '@contract/time';
import { memo, useMemo, type JSX, type ReactNode } from 'react';
import { formatCount } from '../formatting';
import { useFormat } from '../useFormat';
import { countTicks, timeTicks } from './barAxes';
import { bandStyle } from './faultBands';
import { useTimeDrag } from './useTimeDrag';
import './timeBars.css';

/** Of a bar's step, on each side. */
const GAP = 0.07;
const HEADROOM = 1.05;
/** A label further along the axis than this share would be cut off. */
const LAST_TICK_SHARE = 0.96;

export interface BarSeries {
  name: string;
  color: string;
  /** Each at the start of its step. */
  counts: { time: number; count: number }[];
}

interface TimeBarsProps {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  range: TimeRange;
  step: number;
  /** Stacked from the bottom. Memoise them. */
  series: BarSeries[];
  faults: Fault[];
  /** About how many counts the axis names. */
  gridLines: number;
  /** The time of a bar that stands out from the others. */
  chosen: number | undefined;
  timePattern: string;
  onBar: (time: number) => void;
  /** Lets a drag choose a range. */
  onZoom?: (range: TimeRange) => void;
}

/** SVG draws not even the outline of a shape without width. */
const MIN_WIDTH = 0.0001;

const percent = (share: number): string => `${(100 * share).toFixed(3)}%`;
const shareOf = (time: number, { start, end }: TimeRange): number =>
  (time - start) / Math.max(1, end - start);

/** The part of a stretch of time that is in the range, across the chart. */
function across(from: number, to: number, range: TimeRange): { x: string; width: string } {
  const [left, right] = [Math.max(0, shareOf(from, range)), Math.min(1, shareOf(to, range))];
  return { x: percent(left), width: percent(right < left ? 0 : Math.max(MIN_WIDTH, right - left)) };
}

/** Each count with the sum of those below it, and the height of the chart in counts. */
function stack(series: BarSeries[]): { layers: (BarSeries & { bases: number[] })[]; top: number } {
  const sums = new Map<number, number>();
  const layers = series.map((layer) => ({
    ...layer,
    bases: layer.counts.map(({ time, count }) => {
      const base = sums.get(time) ?? 0;
      sums.set(time, base + count);
      return base;
    }),
  }));
  return { layers, top: HEADROOM * Math.max(1, ...sums.values()) };
}

const Bands = memo(function Bands({ faults, range }: Pick<TimeBarsProps, 'faults' | 'range'>) {
  return faults.map((fault, index) => {
    const { fill, stroke, isDotted } = bandStyle(fault, faults);
    return (
      <rect
        key={index}
        className="time-bars-fault"
        {...across(fault.start, faultEnd(fault), range)}
        height="100%"
        fill={fill}
        stroke={stroke}
        strokeDasharray={isDotted ? 3 : undefined}
      />
    );
  });
});

type BarsProps = Pick<TimeBarsProps, 'range' | 'step' | 'chosen'> & ReturnType<typeof stack>;

const Bars = memo(function Bars({ layers, top, range, step, chosen }: BarsProps) {
  return layers.map(({ name, color, counts, bases }) => (
    <g key={name} fill={color}>
      {counts.map(({ time, count }, index) => (
        <rect
          key={time}
          className="time-bar"
          data-count={count}
          {...across(time + GAP * step, time + (1 - GAP) * step, range)}
          y={percent(1 - ((bases[index] ?? 0) + count) / top)}
          height={percent(count / top)}
          opacity={chosen === undefined || time === chosen ? undefined : 0.35}
        />
      ))}
    </g>
  ));
});

/** Stacked counts over time. Plotly takes longer to redraw these than a search of a day takes. */
export function TimeBars(props: TimeBarsProps): JSX.Element {
  const { range, step, series, onBar } = props;
  const format = useFormat();
  const stacked = useMemo(() => stack(series), [series]);
  const counts = countTicks(stacked.top, props.gridLines);
  const times = useMemo(() => {
    const { times, pattern } = timeTicks(range, format.zone);
    return times.map((time) => ({ share: shareOf(time, range), text: format.time(time, pattern) }));
  }, [range, format]);

  const countsAt = (at: number): (Omit<BarSeries, 'counts'> & BarSeries['counts'][number])[] =>
    series.flatMap(({ counts: own, ...named }) =>
      own.filter(({ time }) => time <= at && at < time + step).map((bar) => ({ ...named, ...bar })),
    );
  const openAt = (at: number): void => {
    const [bar] = countsAt(at);
    if (bar) onBar(bar.time);
  };
  const { hovered, dragged, events } = useTimeDrag(range, openAt, props.onZoom);

  const tip = (at: number): ReactNode => {
    const parts = countsAt(at);
    if (!parts[0]) return null;
    const { time } = parts[0];
    const place =
      shareOf(time, range) < 0.5
        ? { left: percent(shareOf(time + step, range)) }
        : { right: percent(1 - shareOf(time, range)) };
    return (
      <div className="time-bars-tip" style={place}>
        <div>{format.time(time, props.timePattern)}</div>
        {parts.toReversed().map(({ name, color, count }) => (
          <span key={name}>
            <span className="swatch" style={{ background: color }} /> {name}: {formatCount(count)}
          </span>
        ))}
      </div>
    );
  };

  const widest = formatCount(counts.at(-1) ?? 0).length;
  return (
    <div
      role="img"
      aria-label={props.label}
      className="time-bars"
      style={{ paddingLeft: `max(44px, ${widest + 2}ch)` }}
    >
      <div className="time-bars-plot" data-zooms={Boolean(props.onZoom)} {...events}>
        {counts.map((count) => (
          <div
            key={count}
            className="time-bars-count"
            style={{ bottom: percent(count / stacked.top) }}
          >
            <span>{formatCount(count)}</span>
          </div>
        ))}
        {times.map(({ share, text }) => (
          <div key={share} className="time-bars-time" style={{ left: percent(share) }}>
            {share < LAST_TICK_SHARE && <span>{text}</span>}
          </div>
        ))}
        <svg>
          <Bands faults={props.faults} range={range} />
          <Bars {...stacked} range={range} step={step} chosen={props.chosen} />
          {dragged && (
            <rect
              className="time-bars-dragged"
              {...across(dragged.start, dragged.end, range)}
              height="100%"
            />
          )}
        </svg>
        {hovered !== null && tip(hovered)}
      </div>
    </div>
  );
}
