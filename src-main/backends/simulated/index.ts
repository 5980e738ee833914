import { CONTAINER_METRIC_TABLE } from './containerMetrics';
import { Counters } from './counters';
import { Events } from './events';
import { ISTIO_METRIC_TABLE } from './istioMetrics';
import { Metrics } from './metrics';
import { Timeline } from './timeline';
import { Traffic } from './traffic';
import type { Shop, ShopFault, ShopIdentity, ShopOptions } from './types';

/** Goes up with any change that gives other telemetry for the same seed, time and faults. */
export const SHOP_MODEL_VERSION = 1;

export const CONTAINER_METRICS: readonly string[] = [...CONTAINER_METRIC_TABLE.keys()];
export const ISTIO_METRICS: readonly string[] = [...ISTIO_METRIC_TABLE.keys()];
export const ALL_METRICS = [...CONTAINER_METRICS, ...ISTIO_METRICS];

/** The simulated shop that docs/reference/lab-model.md describes. */
export function createShop(options: ShopOptions): Shop {
  const traffic = new Traffic(options.seed);
  const timeline = new Timeline(options);
  const events = new Events(options.seed, traffic, timeline);
  const metrics = new Metrics(options, timeline, new Counters(options, traffic, timeline));
  return {
    logs: (range) => events.logs(range),
    traces: (range) => events.traces(range),
    trace: (id) => events.trace(id),
    logCount: (start, end) => metrics.logCount(start, end),
    liveMetric: (pod, name, range, step) => metrics.live(pod, name, range, step),
    metricRows: (name, range, step) => metrics.rows([name], range, step),
    allMetricRows: (range, step) => metrics.rows(ALL_METRICS, range, step),
  };
}

/** A shop whose faults are all known beforehand. */
export const shopWith = (options: ShopIdentity, faults: ShopFault[]): Shop =>
  createShop({
    ...options,
    faults: ({ start, end }) => faults.filter((one) => one.start <= end && one.end > start),
  });
