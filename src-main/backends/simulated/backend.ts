import {
  millis,
  millisToMicros,
  SECOND,
  secondsToMillis,
  timeRange,
  type Clock,
  type Seconds,
  type TimeRange,
} from '@contract/time';
import { ALL_METRICS, CONTAINER_METRICS, createShop } from '.';
import type { Sample } from '../../formats/rows';
import { paced } from '../../jobs/streams';
import type { Series } from '../../store/model';
import type { Backend, FaultHistory } from '../backend';
import { CONTAINER_METRIC_TABLE } from './containerMetrics';
import { simulatedNotice } from './exportFiles';
import { SHOP_INVENTORY } from './inventory';
import { shopProbes, type ShopProbe } from './probes';
import { logRows, samples, spanRow, spanRows } from './rows';
import type { Shop, ShopIdentity } from './types';

const POINTS_PER_SLICE = 120;

/** What lets a job compute a window of the same shop again. */
export interface SimulatedBackend extends Backend {
  identity: ShopIdentity;
  probes: ShopProbe[];
  /** The part of a range that has happened, or null. Points stay a whole step from its start. */
  happened(range: TimeRange, step?: Seconds): TimeRange | null;
}

/** The shop from its opening until now. It reacts to the history, so a fault on record has acted. */
export function simulatedBackend(
  identity: ShopIdentity,
  history: FaultHistory,
  now: Clock,
): SimulatedBackend {
  const options = { ...identity, faults: (range: TimeRange) => history.overlapping(range) };
  return {
    ...shopTelemetry(createShop(options), identity, now),
    probes: shopProbes(options),
    inventory: () => Promise.resolve(SHOP_INVENTORY),
    faults: {
      start: (firing) => history.add(firing),
      stop: (name, time) => history.stop(name, time),
    },
  };
}

/** A shop's telemetry as far as it has happened. */
export function shopTelemetry(
  shop: Shop,
  identity: ShopIdentity,
  now: Clock,
): Omit<SimulatedBackend, 'inventory' | 'faults' | 'probes'> {
  function happened({ start, end }: TimeRange, step = 1): TimeRange | null {
    const stride = step * SECOND;
    const skipped = Math.max(0, Math.ceil((identity.origin - start) / stride));
    const range = timeRange(start + skipped * stride, Math.min(end, now()));
    return range.start <= range.end ? range : null;
  }

  function* podSamples(
    pod: string,
    name: string,
    range: TimeRange,
    step: Seconds,
  ): Generator<Sample> {
    const type = 'gauge' in (CONTAINER_METRIC_TABLE.get(name) ?? {}) ? 'gauge' : 'rate';
    const series: Series = { name, pod, type, labels: {} };
    const sliceLength = POINTS_PER_SLICE * step * SECOND;
    for (let start: number = range.start; start <= range.end; start += sliceLength) {
      const slice = timeRange(start, Math.min(range.end, start + sliceLength - SECOND));
      for (const { time, value } of shop.liveMetric(pod, name, slice, step)) {
        yield { series, time: millisToMicros(secondsToMillis(time)), value };
      }
    }
  }

  return {
    identity,
    happened,
    simulated: { notice: simulatedNotice(identity).join('') },
    logs: {
      read(range) {
        const past = happened(range);
        return logRows(past ? shop.logs(past) : []);
      },
      count: (start, end) =>
        Promise.resolve(shop.logCount(start, millis(Math.min(end, now() + 1)))),
    },
    spans: {
      read(range) {
        const past = happened(range);
        return spanRows(past ? shop.traces(past) : []);
      },
      trace(id) {
        const latest = millisToMicros(now());
        const spans = shop.trace(id).filter(({ time }) => time <= latest);
        return Promise.resolve(spans.map(spanRow));
      },
    },
    metrics: {
      names: () => Promise.resolve(ALL_METRICS),
      read(range, { name, step }) {
        const past = happened(range, step);
        return samples(past ? shop.metricRows(name, past, step) : []);
      },
      readAll(range, { step }) {
        const past = happened(range, step);
        return samples(past ? shop.allMetricRows(past, step) : []);
      },
    },
    podMetrics: {
      names: () => Promise.resolve(CONTAINER_METRICS),
      read(range, { name, step, pods }) {
        const past = happened(range, step);
        return paced(past ? pods.values().flatMap((pod) => podSamples(pod, name, past, step)) : []);
      },
    },
  };
}
