import { expect, test } from 'vitest';
import { measureEvidence } from '.';
import { T0 } from '../../library/testing/exports';
import { storeOf } from '../../library/testing/stores';
import { between, lasting, shopRows } from '../testing/shop';

const impactOf = async (rows) =>
  (
    await measureEvidence({
      store: await storeOf(rows),
      window: between(300, 420),
      otherWindows: [],
    })
  ).impact;

test('a call that nobody served fails its request, though no span says so', async () => {
  const rows = shopRows({ troubleAt: lasting(300, 360, { down: 'stock' }) });
  for (const span of rows.spans) span.status = 0;
  expect(await impactOf(rows)).toMatchObject({
    during: { requests: 60, failed: 30, failedAtEntry: 0, slowed: 0 },
    usual: { failed: 0 },
  });
});

test('a request is slowed against its own route, and never both slowed and failed', async () => {
  const troubleAt = (second) => ({
    ...lasting(300, 380, { slow: 'ads' })(second),
    ...(second >= 300 && second < 320 && { failing: 'stock' }),
  });
  const rows = shopRows({ troubleAt });
  for (let second = 0; second < 600; second += 4) {
    const [trace, operation] = [`export-${second}`, `GET /export/${1000 + second}`];
    rows.spans.push({
      trace,
      operation,
      service: 'gateway',
      time: (T0 + second) * 1e6,
      duration: 2e6,
    });
  }
  const { during, routes, slices } = await impactOf(rows);
  expect(during).toEqual({ requests: 90, failed: 10, failedAtEntry: 10, slowed: 30 });
  expect(routes).toEqual([
    { service: 'gateway', route: '/gateway', requests: 60, failed: 10, slowed: 30 },
  ]);
  expect(slices.reduce((sum, { slowed }) => sum + slowed, 0)).toBe(30);
});

test('no slice mixes a short fault with the time before it', async () => {
  const store = await storeOf(
    shopRows({ periods: [[287, 320]], troubleAt: lasting(300, 306, { failing: 'stock' }) }),
  );
  const window = between(300, 306);
  const { impact } = await measureEvidence({ store, window, otherWindows: [] });
  const failing = impact.slices.filter(({ failed }) => failed > 0);
  expect([failing[0].start, failing.at(-1).end]).toEqual([window.start, window.end]);
});

const counter = (rate) =>
  Array.from({ length: 41 }, (_, step) => ({ time: T0 + 15 * step, value: rate(15 * step) }));
const faulty = (second) => Math.min(120, Math.max(0, second - 300));
const [good, bad] = [
  counter((second) => 10 * second - 4 * faulty(second)),
  counter((second) => 4 * faulty(second)),
];

test('without traces, a mesh counts each call once, though both ends report it', async () => {
  const metrics = ['gateway-0.source.gateway.stock', 'stock-0.destination.gateway.stock'].flatMap(
    (cmdbId) => [
      ...good.map((point) => ({ ...point, cmdbId, name: 'istio_requests_total.http.200.0' })),
      ...bad.map((point) => ({ ...point, cmdbId, name: 'istio_requests_total.http.503.0' })),
    ],
  );
  expect(await impactOf({ metrics })).toMatchObject({
    from: 'metrics',
    during: { requests: 1200, failed: 480 },
    usual: { failed: 0 },
  });
});

test('without traces or a mesh, one counter with a status counts for each service', async () => {
  const lines = ['http_requests_total', 'http_request_duration_seconds_count'].flatMap((name) =>
    Object.entries({ 200: good, 500: bad }).flatMap(([code, points]) =>
      points.map(
        ({ time, value }) => `${name}{pod="stock-0",code="${code}"} ${value} ${time}000\n`,
      ),
    ),
  );
  expect(await impactOf({ files: { 'metrics.prom': lines.join('') } })).toMatchObject({
    from: 'metrics',
    during: { requests: 1200, failed: 480 },
  });
  expect(await impactOf({ metrics: shopRows().metrics })).toBeNull();
});

test('a counter of errors alone is not taken for all requests', async () => {
  const lines = (series, points, factor = 1) =>
    points.map(({ time, value }) => `${series} ${factor * value} ${time}000\n`).join('');
  const text = [
    lines('requests_total{pod="stock-0"}', good),
    lines('requests_total{pod="stock-0",error_type="timeout"}', bad),
    lines('retries_total{pod="stock-0",code="503"}', bad, 3),
  ].join('');
  expect(await impactOf({ files: { 'metrics.prom': text } })).toMatchObject({
    metrics: ['requests_total'],
    during: { requests: 1200, failed: 480 },
  });
});
