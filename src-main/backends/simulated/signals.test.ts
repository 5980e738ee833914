import { APPS, CALL_GRAPH, podsOf } from './inventory';
import { describe, expect, test } from 'vitest';
import { exportedMessage } from '../../formats/platformCsv';
import { CONTAINER_METRICS, ISTIO_METRICS } from '.';
import {
  at,
  durations,
  DURING,
  growth,
  istioMillis,
  live,
  mean,
  median,
  minutes,
  ONE_OF_EACH,
  rootsIn,
  shopWith,
  spansIn,
  spansOf,
} from './testing/observe';

const shop = shopWith();
const window = minutes(0, 5);
const traces = [...shop.traces(window)];
const spans = traces.flat();
const logs = [...shop.logs(window)];

test('all metrics at once are those that come name by name', () => {
  const troubled = shopWith(ONE_OF_EACH);
  const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
  const named = [...CONTAINER_METRICS, ...ISTIO_METRICS].flatMap((name) => [
    ...troubled.metricRows(name, DURING, 60),
  ]);
  expect(named.length).toBeGreaterThan(1000);
  expect(sorted([...troubled.allMetricRows(DURING, 60)])).toEqual(sorted(named));
});

function expectNear(value, wanted, share, slack = 0) {
  expect(Math.abs(value - wanted), `${value} against ${wanted}`).toBeLessThanOrEqual(
    wanted * share + slack,
  );
}

describe('a healthy shop', () => {
  test('runs at about the rates of the real one, with a daily cycle', () => {
    expectNear(traces.length / 5, 290, 0.15);
    expectNear(logs.length / 5, 3000, 0.15);
    expectNear(shop.logCount(at(-2880), at(0)) / 2880, 3000, 0.1);
    const hour = (start) => shop.logCount(at(start * 60), at(start * 60 + 60));
    expect(hour(6) / hour(-6)).toBeGreaterThan(1.25);
  });

  test.each([
    ['request', 'ProductGrpc', 28],
    ['request', 'HomeGrpc', 35],
    ['request', 'AddToCartGrpc', 6.3],
    ['request', 'ViewCartGrpc', 36],
    ['request', 'PlaceOrderGrpc', 57],
    ['external', 'GetCart', 3.7],
    ['external', 'GetProduct', 1.8],
    ['external', 'ListRecommendations', 6],
  ])('takes about as long as the real one for the %s %s', (type, method, millis) => {
    const own = spans.filter((span) => span.service === 'frontend' && span.type === type);
    const matching = own.filter((span) => span.operation.endsWith(`/${method}`));
    expectNear(median(durations(matching)), millis, 0.2);
  });

  test('uses about as much CPU and memory as the real one', () => {
    expectNear(live(shop, 'frontend-1', 'cpu_usage_seconds_total', 1), 0.033, 0.3);
    expectNear(live(shop, 'cartservice-1', 'cpu_usage_seconds_total', 1), 0.0115, 0.3);
    expectNear(live(shop, 'cartservice-1', 'memory_rss', 1), 64e6, 0.1);
    expectNear(live(shop, 'cartservice-1', 'threads', 1), 50, 0.1);
  });

  test('has warnings but no errors', () => {
    expect(
      logs.filter((log) => /^severity:warning/i.test(exportedMessage(log.line))).length,
    ).toBeGreaterThan(500);
    expect(logs.filter((log) => /^(severity:)?error/i.test(exportedMessage(log.line)))).toEqual([]);
    expect(new Set(spans.map((span) => span.statusCode))).toEqual(new Set([0, 200]));
  });

  test('calls along the deployed graph, with server spans from all but redis', () => {
    const byId = new Map(spans.map((span) => [span.id, span]));
    const edges = spans.flatMap((span) => {
      if (span.operation.startsWith('redis-cart/')) return `${span.service},redis-cart`;
      const caller = span.type === 'request' && byId.get(span.parent);
      return caller ? `${caller.service},${span.service}` : [];
    });
    expect(new Set(edges)).toEqual(new Set(CALL_GRAPH.map(String)));
    expect(spans.some((span) => span.service === 'redis-cart')).toBe(false);
  });
});

describe('ids and shapes', () => {
  test('ids are well formed and unique, and logs are in order', () => {
    for (const [ids, form] of [
      [logs.map((log) => log.id), /^\w{20}$/],
      [spans.map((span) => span.id), /^[0-9a-f]{16}$/],
      [traces.map(([span]) => span.traceId), /^[0-9a-f]{32}$/],
    ]) {
      expect(ids.filter((id) => !form.test(id))).toEqual([]);
      expect(new Set(ids).size).toBe(ids.length);
    }
    expect(logs.filter((log, place) => log.time < logs[place - 1]?.time)).toEqual([]);
  });

  test('a JSON line is exported as its severity and message', () => {
    const log = logs.find(({ pod }) => pod === 'frontend-0');
    const { severity, message, timestamp } = JSON.parse(log.line);
    expect(exportedMessage(log.line)).toBe(`severity:${severity},message:${message}`);
    expect(Date.parse(timestamp)).toBe(log.time);
  });

  test('a trace is found by its id alone, and each span lies inside its parent', () => {
    const troubled = () => shopWith(ONE_OF_EACH);
    const listed = Map.groupBy(spansIn(troubled(), minutes(1, 3)), (span) => span.traceId);
    const roots = rootsIn(troubled(), minutes(1, 1.2));
    expect(roots.length).toBeGreaterThan(30);
    for (const { traceId } of roots) {
      const trace = troubled().trace(traceId);
      expect(trace).toEqual(listed.get(traceId));
      expect(trace).toEqual(trace.toSorted((a, b) => a.time - b.time));
      for (const span of trace.slice(1)) {
        const parent = trace.find(({ id }) => id === span.parent);
        expect(span.time).toBeGreaterThanOrEqual(parent.time);
        expect(span.time + span.duration).toBeLessThanOrEqual(parent.time + parent.duration);
      }
    }
  });

  test('unknown ids, pods and names give nothing, and a bad step is refused', () => {
    const altered = spans[0].traceId.replace(/^./, (digit) => (digit === '0' ? '1' : '0'));
    for (const id of ['', 'nonsense', 'f'.repeat(32), '0'.repeat(32), altered]) {
      expect(shop.trace(id)).toEqual([]);
    }
    expect(shop.liveMetric('adservice-0', 'container_threads', window, 60)).toEqual([]);
    expect(shop.liveMetric('frontend-0', 'constructor', window, 60)).toEqual([]);
    expect([...shop.metricRows('constructor', window, 60)]).toEqual([]);
    expect(() => [...shop.metricRows('container_threads', window, 0)]).toThrow('step');
  });

  test('metrics are spelled as in a real export', () => {
    const rows = (name) => [...shop.metricRows(name, minutes(0, 1), 60)];
    const series = (name) => rows(name).map((row) => `${row.cmdbId} ${row.kpiName}`);
    expect([CONTAINER_METRICS.length, ISTIO_METRICS.length]).toEqual([26, 10]);
    for (const name of CONTAINER_METRICS) {
      const kpiName = name.includes('network') ? `${name}.eth0` : name;
      expect(series(name)).toEqual(APPS.flatMap(podsOf).map((pod) => `observe.${pod} ${kpiName}`));
    }
    expect(ISTIO_METRICS.flatMap(series)).toEqual(
      expect.arrayContaining([
        'frontend-0.source.frontend.frontend istio_requests_total.grpc.200.0',
        'cartservice-2.destination.frontend.cartservice istio_request_bytes_sum.grpc.200.0',
        'frontend-1.source.frontend.cartservice istio_request_messages_total',
        'cartservice-0.source.cartservice.redis-cart istio_tcp_sent_bytes_total.-',
      ]),
    );
  });
});

describe.each([['no fault', []], ...ONE_OF_EACH.map((one) => [one.effect.template, [one]])])(
  'signals agree under %s',
  (_, faults) => {
    const shop = shopWith(faults);

    test('istio counts the calls, failures and time that spans show', () => {
      for (const [callee, method] of [
        ['cartservice', 'CartService'],
        ['currencyservice', 'CurrencyService'],
      ]) {
        const calls = spansOf(shop, DURING, 'frontend', 'external', method);
        const failed = calls.filter((span) => span.statusCode >= 500);
        const edge = (status) => new RegExp(`source.frontend.${callee} .*200\\.${status}`);
        const counted = (status) => growth(shop, 'istio_requests_total', edge(status), DURING);
        expectNear(counted(''), calls.length, 0.07);
        expectNear(counted('[1-9]'), failed.length, 0, 4 * Math.sqrt(failed.length));
        expectNear(istioMillis(shop, edge(''), DURING), mean(durations(calls)), 0.2);
      }
    });

    test('the log count is within 100 lines and 3% of the logs', () => {
      const count = [...shop.logs(minutes(-1, 7))].length;
      expectNear(shop.logCount(at(-1), at(7)), count, 0.03, 100);
    });

    test('live values are the exported gauges, and the rates of exported counters', () => {
      for (const name of CONTAINER_METRICS) {
        const [before, now] = [...shop.metricRows(name, { start: at(1), end: at(2) }, 60)]
          .filter((row) => row.cmdbId === 'observe.cartservice-0')
          .map((row) => row.value);
        const shown = live(shop, 'cartservice-0', name.replace('container_', ''), 2);
        if (!name.endsWith('_total')) expect(shown).toBe(now);
        else expectNear(shown, (now - before) / 60, 0, name.includes('seconds') ? 0.001 : 1 / 59);
      }
    });
  },
);

test('counters fall only after their pod was away', () => {
  const shop = shopWith(ONE_OF_EACH);
  const falls = [];
  for (const name of [
    ...CONTAINER_METRICS.filter((one) => /_total$/.test(one)),
    ...ISTIO_METRICS,
  ]) {
    const last = new Map();
    for (const row of shop.metricRows(name, minutes(-0.5, 6), 7)) {
      const before = last.get(row.cmdbId + row.kpiName);
      if (row.value < before?.value) falls.push([row.cmdbId, row.time - before.time]);
      last.set(row.cmdbId + row.kpiName, row);
    }
  }
  expect(falls.length).toBeGreaterThan(10);
  expect(falls.filter(([id, gap]) => !id.startsWith('cartservice-0.') || gap < 300)).toEqual([]);
});
