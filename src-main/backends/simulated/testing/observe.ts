import { exportedMessage } from '../../../formats/platformCsv';
import { podsOf } from '../inventory';
import { CONTAINER_METRICS, createShop, ISTIO_METRICS } from '..';

const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;
/** 08:00 UTC, when traffic is at its daily mean. */
const START = Date.UTC(2025, 2, 20, 8);
export const ORIGIN = START - 3 * DAY;

/** Minutes counted from `START`. */
export const at = (minutes) => START + Math.round(minutes * MINUTE);
export const minutes = (from, to) => ({ start: at(from), end: at(to) - 1 });

export const DURING = minutes(1, 5);
export const AFTER = minutes(7, 9);

/** From minute 0 to minute 5, on the named pods or on all of a service. */
export const fault = (target, effect, times = {}) => ({
  start: at(0),
  end: at(5),
  pods: Array.isArray(target) ? target : podsOf(target),
  effect,
  ...times,
});

export const towards = (app, targetpods = podsOf(app)) => ({
  correlation: 1,
  targetapp: app,
  targetpods,
});

/** Reads the list on every call, so that a test can change it under a running shop. */
export const shopWith = (faults = [], options = {}) =>
  createShop({
    seed: 7,
    origin: ORIGIN,
    faults: ({ start, end }) => faults.filter((one) => one.start <= end && one.end > start),
    ...options,
  });

const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const spansIn = (shop, range) => [...shop.traces(range)].flat();
export const rootsIn = (shop, range) => spansIn(shop, range).filter((span) => !span.parent);

export const spansOf = (shop, range, service, type, method) =>
  spansIn(shop, range).filter(
    (span) => span.service === service && span.type === type && span.operation.includes(method),
  );

export const durations = (spans) => spans.map((span) => span.duration / 1000);
export const failedShare = (spans) => mean(spans.map((span) => Number(span.statusCode >= 500)));

export const live = (shop, pod, name, minute) =>
  shop.liveMetric(pod, `container_${name}`, { start: at(minute), end: at(minute) }, 60)[0].value;

/** The sum at one moment of the exported series whose `cmdb_id kpi_name` matches. */
export const total = (shop, name, pattern, time) =>
  sum(
    [...shop.metricRows(name, { start: time, end: time }, 60)]
      .filter((row) => pattern.test(`${row.cmdbId} ${row.kpiName}`))
      .map((row) => row.value),
  );

export const growth = (shop, name, pattern, { start, end }) =>
  total(shop, name, pattern, end + 1) - total(shop, name, pattern, start);

export const istioMillis = (shop, pattern, range) =>
  growth(shop, 'istio_request_duration_milliseconds_sum', pattern, range) /
  growth(shop, 'istio_requests_total', pattern, range);

/** Every signal, each row as text, which is far quicker to compare. */
export function everything(shop, range, step = 30) {
  const text = (rows) => [...rows].map((row) => JSON.stringify(row));
  return {
    logs: text(shop.logs(range).map((log) => ({ ...log, exported: exportedMessage(log.line) }))),
    spans: text(spansIn(shop, range)),
    rows: [...CONTAINER_METRICS, ...ISTIO_METRICS].flatMap((name) =>
      text(shop.metricRows(name, range, step)),
    ),
    live: CONTAINER_METRICS.flatMap((name) =>
      text(shop.liveMetric('cartservice-0', name, range, step)).map((point) => name + point),
    ),
  };
}

export const ONE_OF_EACH = [
  fault(['cartservice-0'], { template: 'cpu', workers: 4, load: 90 }),
  fault(['cartservice-0'], { template: 'memory', workers: 2, size: '100%' }),
  fault(['cartservice-0'], { template: 'pod' }),
  fault('frontend', {
    template: 'network-delay',
    latency: '900ms',
    jitter: '300ms',
    ...towards('cartservice'),
  }),
  fault('cartservice', { template: 'network-loss', loss: 50, ...towards('frontend') }),
  fault('currencyservice', { template: 'http-delay', delay: '2s' }),
  fault(['cartservice-1'], { template: 'http-abort' }),
];
