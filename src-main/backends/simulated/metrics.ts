import { seconds, type Seconds, type TimeRange } from '@contract/time';
import { CONTAINER_METRIC_TABLE, type Moment } from './containerMetrics';
import type { Counters, Reading } from './counters';
import { ISTIO_METRIC_TABLE } from './istioMetrics';
import { podNamed, PODS, type Pod } from './pods';
import { derive, keyFor } from './random';
import { EDGES, podSlot, type PodCounter } from './slots';
import { conditionsAt, type Stretch, type Timeline } from './timeline';
import type { ShopMetricRow, ShopOptions } from './types';

const RATE_WINDOW_MILLIS = 60_000;
const RECENT_MILLIS = 10_000;
const SCRAPE_INSTANCE = 'observe';

const rounded = (value: number): number => Math.round(value * 1000) / 1000;

/** The moments of a range, in milliseconds. */
interface Grid {
  first: number;
  last: number;
  step: number;
}

const SCRAPED = PODS.map((pod) => ({ pod, cmdbId: `${SCRAPE_INSTANCE}.${pod.name}` }));

const podRows = (time: number, kpiName: string, read: (pod: Pod) => number): ShopMetricRow[] =>
  SCRAPED.map(({ pod, cmdbId }) => ({
    time: seconds(time / 1000),
    cmdbId,
    kpiName,
    value: rounded(read(pod)),
  }));

type RowsOfReading = (reading: Reading) => Iterable<ShopMetricRow>;

function counterRows(name: string): RowsOfReading | null {
  const metric = CONTAINER_METRIC_TABLE.get(name);
  if (!metric || 'gauge' in metric) return null;
  const kpiName = name + metric.suffix;
  return ({ time, totals }) =>
    podRows(time, kpiName, (pod) => {
      const total = metric.sumOf.reduce(
        (sum, one) => sum + (totals[podSlot(pod, one).index] ?? 0),
        0,
      );
      return metric.whole ? Math.floor(total) : total;
    });
}

function istioRows(name: string): RowsOfReading | null {
  const seriesOf = ISTIO_METRIC_TABLE.get(name);
  if (!seriesOf) return null;
  return function* ({ time, conditions, totals }) {
    for (const edge of EDGES.filter(({ pod }) => conditions.of(pod).up)) {
      for (const [suffix, value] of seriesOf(edge, ({ index }) => totals[index] ?? 0)) {
        yield {
          time: seconds(time / 1000),
          cmdbId: edge.cmdbId,
          kpiName: name + suffix,
          value: rounded(value),
        };
      }
    }
  };
}

export class Metrics {
  private readonly gaugeKey: number;

  constructor(
    private readonly options: ShopOptions,
    private readonly timeline: Timeline,
    private readonly counters: Counters,
  ) {
    this.gaugeKey = keyFor(options.seed, 'gauge');
  }

  logCount(start: number, end: number): number {
    const stretches = [...this.timeline.stretches(start, end)];
    const slots = PODS.map((pod) => podSlot(pod, 'logLines'));
    return Math.round(this.counters.increase(stretches, slots, start, end));
  }

  live(
    podName: string,
    name: string,
    range: TimeRange,
    step: Seconds,
  ): { time: Seconds; value: number }[] {
    const pod = podNamed(podName);
    const metric = CONTAINER_METRIC_TABLE.get(name);
    if (!pod || !metric) return [];
    const grid = this.grid(range, step);
    const stretches = this.stretchesFor(grid);
    const points = [];
    for (let time = grid.first; time <= grid.last; time += grid.step) {
      const value =
        'gauge' in metric
          ? metric.gauge(this.moment(stretches, pod, time))
          : this.rate(stretches, pod, metric.sumOf, time, RATE_WINDOW_MILLIS);
      points.push({ time: seconds(time / 1000), value: rounded(value) });
    }
    return points;
  }

  /** Time by time, so that the counters are worked out once for all the metrics. */
  *rows(names: readonly string[], range: TimeRange, step: Seconds): Generator<ShopMetricRow> {
    const grid = this.grid(range, step);
    if (grid.first > grid.last) return;
    const gauges = names.flatMap((name) => this.gaugeRows(name, grid) ?? []);
    const counters = names.flatMap((name) => counterRows(name) ?? istioRows(name) ?? []);
    const readings =
      counters.length > 0 && this.counters.readings(grid.first, grid.last, grid.step);
    for (let time = grid.first; time <= grid.last; time += grid.step) {
      for (const rowsAt of gauges) yield* rowsAt(time);
      const next = readings && readings.next();
      if (next && !next.done) for (const rowsOf of counters) yield* rowsOf(next.value);
    }
  }

  private gaugeRows(name: string, grid: Grid): ((time: number) => ShopMetricRow[]) | null {
    const metric = CONTAINER_METRIC_TABLE.get(name);
    if (!metric || !('gauge' in metric)) return null;
    const stretches = this.stretchesFor(grid);
    return (time) => podRows(time, name, (pod) => metric.gauge(this.moment(stretches, pod, time)));
  }

  /** Steps count from the range's first whole second, and leave out those before the origin. */
  private grid({ start, end }: TimeRange, stepSeconds: Seconds): Grid {
    if (!Number.isInteger(stepSeconds) || stepSeconds < 1) {
      throw new RangeError(`The step must be a whole number of seconds, not ${stepSeconds}`);
    }
    const step = stepSeconds * 1000;
    const anchor = Math.ceil(start / 1000) * 1000;
    const early = Math.max(0, Math.ceil((this.options.origin - anchor) / step));
    return { first: anchor + early * step, last: end, step };
  }

  private stretchesFor({ first, last }: Grid): Stretch[] {
    return [...this.timeline.stretches(first - RATE_WINDOW_MILLIS, last + 1)];
  }

  private rate(
    stretches: Stretch[],
    pod: Pod,
    sumOf: PodCounter[],
    time: number,
    window: number,
  ): number {
    const slots = sumOf.map((counter) => podSlot(pod, counter));
    return this.counters.increase(stretches, slots, time - window, time) / (window / 1000);
  }

  private moment(stretches: Stretch[], pod: Pod, time: number): Moment {
    const conditions = conditionsAt(stretches, time);
    if (!conditions) throw new RangeError(`The shop has no state at ${time}`);
    return {
      pod,
      state: conditions.of(pod),
      second: time / 1000,
      key: derive(this.gaugeKey, pod.index),
      recent: (counter) => this.rate(stretches, pod, [counter], time, RECENT_MILLIS),
    };
  }
}
