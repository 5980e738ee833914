import { Failure } from '@contract/failure';
import { prometheusSchema } from '@contract/targets/metrics';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { buffer } from 'node:stream/consumers';
import { exporters } from '../../server/telemetry/exportRoutes';
import { forward, reply, sectionContext, serve, startServer } from '../http/testing/servers';
import { describeMetricSource } from '../testing/metricBehaviour';
import { STACK_START_MILLIS, whyNoStack } from '../testing/realStack';
import { all, expectAbout } from '../testing/signalBehaviour';
import { cachedInventory } from '../target/inventory';
import { telemetryOf } from '../target/telemetry';
import { prometheusSource } from './source';
import { startPrometheus } from './testing/server';

const skip = Boolean(whyNoStack('prometheus'));

const sourceAt = (url, section = {}, context = {}) =>
  prometheusSource(prometheusSchema.parse({ kind: 'prometheus', url, ...section }), {
    ...sectionContext(),
    ...context,
  });

describeMetricSource(
  'Prometheus',
  async (rows) => {
    const server = await startPrometheus(rows);
    // As Thanos answers when one of its stores is down.
    const partial = await startServer(async (request) => ({
      ...JSON.parse((await forward(server.url, request)).body),
      warnings: ['store-1: connection refused'],
    }));
    const close = () => Promise.all([partial.close(), server.close()]);
    return { source: sourceAt(server.url), broken: sourceAt(partial.url), close };
  },
  { skip },
);

const end = Math.floor(Date.now() / 1000) * 1000 - 60_000;
const range = { start: end - 60_000, end };

/** A sample every `every` ms from `from` until the end of the range. */
const measured = (
  name,
  labels,
  valueAt = () => 1,
  { from = range.start - 20_000, every = 10_000 } = {},
) =>
  Array.from({ length: Math.floor((end - from) / every) + 1 }, (_, at) => ({
    series: { name, labels },
    time: (from + at * every) * 1000,
    value: valueAt(at),
  }));

const seriesIn = async (source, filter = {}) => [
  ...new Set(
    (await all(source.readAll(range, { step: 1, ...filter }))).map(({ series }) => series),
  ),
];
const ownersIn = async (source, filter = {}) =>
  [
    ...new Set((await seriesIn(source, filter)).map(({ service, pod }) => `${service}/${pod}`)),
  ].sort();

describe.skipIf(skip)('on a server that loads at most 500 samples for a query', () => {
  const long = { start: end - 12_000_000, end };
  const rows = [
    ...measured('long', { pod: 'a-0' }, (at) => at, { from: long.start, every: 1000 }),
    ...Array.from({ length: 900 }, (_, at) =>
      measured(`wide_${at % 3}`, { pod: `b-${at}` }),
    ).flat(),
    ...Array.from({ length: 600 }, (_, at) => measured('widest', { pod: `c-${at}` })).flat(),
  ];
  let server;
  beforeAll(
    async () => void (server = await startPrometheus(rows, { flags: ['--query.max-samples=500'] })),
    STACK_START_MILLIS,
  );
  afterAll(() => server?.close());

  test('12,001 steps come whole, also in a chart', async () => {
    const { metrics, podMetrics } = sourceAt(server.url);
    for (const signal of [metrics, podMetrics]) {
      const samples = await all(signal.read(long, { name: 'long', step: 1, pods: ['a-0'] }));
      expect(samples.map(({ value }) => value)).toEqual([...Array(12_001).keys()]);
    }
  });

  test('more series than that are read name by name', async () => {
    const source = sourceAt(server.url, { match: ['{__name__=~"wide_.*"}'] });
    expect(await all(source.readAll(range, { step: 1 }))).toHaveLength(900 * 7);
    expectAbout(await source.estimate(range, { step: 10 }), 900 * 7);
  });

  test('what cannot be split is a gap, and the rest still comes', async () => {
    const gaps = [];
    const source = sourceAt(server.url, { match: ['widest', 'long'] });
    const samples = await all(
      source.readAll(range, { step: 1 }, { onGap: (gap) => gaps.push(gap) }),
    );
    expect(samples).toHaveLength(61);
    expect(gaps).toMatchObject([
      { params: { reason: expect.stringContaining('too many samples') } },
    ]);
  });
});

test.skipIf(skip)(
  'an export holds a metric that ended days ago',
  async () => {
    const ago = 3 * 86_400_000;
    const ended = measured('ended', { pod: 'a-0' }).map((row) => ({
      ...row,
      time: row.time - ago * 1000,
    }));
    const server = await startPrometheus([...ended, ...measured('running', { pod: 'a-0' })]);
    onTestFinished(() => server.close());
    const telemetry = telemetryOf({ metrics: sourceAt(server.url) }, null);
    expect(await telemetry.metrics.names()).toEqual(['running']);

    const [start_time, end_time] = [range.start, end].map((time) => String((time - ago) / 1000));
    const { body } = await exporters(telemetry, null, Date.now).metrics({
      query: { start_time, end_time, step: '10' },
    });
    expect((await buffer(body)).toString('latin1')).toContain('kpi_ended.csv');
  },
  STACK_START_MILLIS,
);

describe.skipIf(skip)('on a server with many kinds of series', () => {
  const cart = { namespace: 'shop', pod: 'rel-cart-5d8f7c9b64-x2k7q' };
  const oldCart = { namespace: 'shop', pod: 'rel-cart-6b7f7c9b64-b2k7q' };
  const route = { service: 'route', job: 'rides', instance: 'host:1' };
  const mesh = {
    source_workload: 'web',
    destination_workload: 'cart',
    destination_workload_namespace: 'shop',
  };
  const rows = [
    measured('container_cpu_seconds_total', { ...cart, container: 'app' }, (at) => 10 * at),
    measured('container_cpu_seconds_total', { ...cart, container: 'proxy' }, (at) => 20 * at, {
      from: range.start - 17_000,
    }),
    measured('container_cpu_seconds_total', cart, (at) => 30 * at),
    measured('container_cpu_seconds_total', { ...oldCart, container: 'app' }),
    measured('container_cpu_seconds_total', { namespace: 'live', pod: 'cart-0', container: 'app' }),
    measured('istio_requests_total', { ...cart, ...mesh }),
    measured('calls_total', route, (at) => (at < 5 ? 10 * at : 10 * (at - 5))),
    measured('odd', route, (at) => ['NaN', '+Inf', '-Inf', '1e-3'][at % 4]),
    measured('pause_seconds', { ...route, quantile: '0.5' }, () => 2),
    measured('pause_seconds', { ...route, quantile: '1' }, () => 3),
    measured('up', { job: 'billing', instance: 'host:2', team: 'pay' }),
    measured('prometheus_build_info', { job: 'rides', instance: 'host:9090' }),
  ].flat();
  const inventory = {
    services: [
      { name: 'cart', pods: [cart.pod] },
      { name: 'route', pods: [] },
    ],
  };
  const inCluster = { namespaces: ['shop'], inventory: async () => inventory };
  let server;
  beforeAll(async () => void (server = await startPrometheus(rows)), STACK_START_MILLIS);
  afterAll(() => server?.close());

  async function chart(name, pod, step = 1) {
    const samples = await all(
      sourceAt(server.url).podMetrics.read(range, { name, step, pods: [pod] }),
    );
    return samples.map(({ value }) => value);
  }

  test('all but the monitoring itself is read and discovered, under the same names', async () => {
    const source = sourceAt(server.url);
    const owners = await ownersIn(source);
    expect(owners).toEqual(
      expect.arrayContaining(['billing/host:2', 'route/route', 'cart/cart-0']),
    );
    expect(owners.join()).not.toContain('9090');
    const { services, calls } = await source.discover();
    expect(
      services.flatMap(({ name, pods }) => pods.map((pod) => `${name}/${pod}`)).sort(),
    ).toEqual(owners);
    expect(calls).toEqual([{ caller: 'web', callee: 'cart' }]);
  });

  test("in a cluster, its namespaces and services are read, and a pod is its service's", async () => {
    const source = sourceAt(server.url, {}, inCluster);
    const carts = [`cart/${cart.pod}`, `cart/${oldCart.pod}`];
    expect(await ownersIn(source)).toEqual([...carts, 'route/route']);
    expect(await ownersIn(source, { services: ['cart'] })).toEqual(carts);
    expect(await source.discover()).toEqual({
      services: [],
      calls: [{ caller: 'web', callee: 'cart' }],
    });
  });

  test.each(['cluster', 'driver'])('a %s that cannot list its services is a gap', async (part) => {
    const down = () => Promise.reject(new Failure('server-timeout', { host: 'kube' }));
    const unlisted = cachedInventory({ [part]: down, sources: [] }, Date.now);
    const open = (section) => sourceAt(server.url, section, { ...inCluster, inventory: unlisted });
    async function gapsOf(filter, section = {}) {
      const gaps = [];
      const onGap = (gap) => gaps.push(gap);
      const rows = await all(open(section).readAll(range, { step: 1, ...filter }, { onGap }));
      expect(rows).not.toEqual([]);
      return gaps;
    }
    const reason = expect.stringContaining('kube');
    const gap = { code: 'metrics-services-unlisted', params: { en: reason, zh: reason } };
    expect(await gapsOf({})).toEqual([gap]);
    expect(await gapsOf({ services: ['route'] }, { match: ['odd'] })).toEqual([gap]);
    await expect(open().metrics.names(range)).rejects.toMatchObject(gap);

    expect(await gapsOf({ pods: [cart.pod] })).toEqual([]);
    expect(await gapsOf({}, { match: ['odd'] })).toEqual([]);
    expect(await open().podMetrics.names()).toContain('container_cpu_seconds_total');
  });

  test('a filter keeps the other series on the server', async () => {
    const answers = [];
    const spy = await serve(async (request) => {
      const answer = await forward(server.url, request);
      if (request.url.pathname.endsWith('/query')) answers.push(answer.body);
      return answer;
    });
    expect(await ownersIn(sourceAt(spy.url), { services: ['billing'] })).toEqual([
      'billing/host:2',
    ]);
    expect(answers.join().match(/"metric"/g)).toHaveLength(1);
  });

  test('selectors may overlap, and labels may be mapped', async () => {
    const source = sourceAt(server.url, {
      match: ['up', `{team='pay',}`],
      labels: { service: 'team' },
    });
    expect(await all(source.readAll(range, { step: 1 }))).toHaveLength(7);
    expect(await ownersIn(source, { services: ['pay'] })).toEqual(['pay/pay']);
  });

  test('values that are not finite are gaps', async () => {
    const samples = await all(sourceAt(server.url).metrics.read(range, { name: 'odd', step: 1 }));
    expect(samples.map(({ value }) => value)).toEqual([null, 0.001, null, null, null, 0.001, null]);
  });

  test('a chart adds containers that are read at different times, and not their total', async () => {
    expect(await chart('container_cpu_seconds_total', cart.pod)).toEqual(Array(13).fill(3));
    expect(await chart('container_cpu_seconds_total', cart.pod, 30)).toEqual([3, 3, 3]);
  });

  test('a chart has no rate across a reset, adds no quantiles, and finds a job by its name', async () => {
    expect(await chart('calls_total', 'route')).toEqual([1, 1, 1, null, 1, 1, 1]);
    expect(await chart('pause_seconds', 'route', 60)).toEqual([3, 3]);
    expect(await chart('up', 'billing', 60)).toEqual([1, 1]);
  });

  test('a query gives numbers, or says why not', async () => {
    const { query } = sourceAt(server.url);
    expect((await query('pause_seconds')).sort()).toEqual([2, 3]);
    expect([await query('1/0'), await query('nothing')]).toEqual([[Infinity], []]);
    await expect(query('up[5m]')).rejects.toMatchObject({ code: 'promql-not-numbers' });
    await expect(query('sum(')).rejects.toThrow('parse error');
    expect(await query(`count(up{job=~"billing${'|other'.repeat(2000)}"})`)).toEqual([1]);
  });

  test('the check says what to fix', async () => {
    const check = (section, context = {}, url = server.url) =>
      sourceAt(url, section, context).check();
    expect(await check({ match: ['nothing'] })).toMatchObject([{ code: 'metrics-none' }]);
    expect(await check({}, { now: () => Date.now() + 60_000 })).toMatchObject([
      { code: 'metrics-clock-off' },
    ]);
    await expect(check({ match: ['{job=~"("}'] })).rejects.toThrow('error parsing regexp');
    await expect(check({}, {}, `${server.url}/wrong`)).rejects.toMatchObject({
      code: 'api-wrong-kind',
    });
  });
});

test.skipIf(skip)(
  'types come from what a scraped program states',
  { timeout: 60_000 },
  async () => {
    const page = [
      '# TYPE sent counter',
      'sent 1',
      '# TYPE room_total gauge',
      'room_total 1',
      '# TYPE wait histogram',
      'wait_bucket{le="+Inf"} 1',
      'wait_count 1',
      'loose 1',
      '',
    ];
    const program = await serve(() => reply(200, page.join('\n')));
    const server = await startPrometheus([], { targets: [new URL(program.url).host] });
    onTestFinished(server.close);
    const source = sourceAt(server.url, { match: ['{__name__!~"up|scrape_.*",job="app"}'] });
    await expect.poll(() => source.query('sent'), { timeout: 30_000 }).toEqual([1]);
    const samples = await all(source.readAll({ start: end, end: Date.now() }, { step: 1 }));
    expect(Object.fromEntries(samples.map(({ series }) => [series.name, series.type]))).toEqual({
      sent: 'counter',
      room_total: 'gauge',
      wait_bucket: 'histogram',
      wait_count: 'histogram',
    });
  },
);

test('a native histogram is read as a classic one', async () => {
  const histogram = { count: '3', sum: '4', buckets: [[0, '1', '2', '3']] };
  const result = [
    { metric: { __name__: 'wait', pod: 'a-0' }, histograms: [[end / 1000, histogram]] },
  ];
  const { url } = await serve(() => ({
    status: 'success',
    data: { resultType: 'matrix', result },
  }));
  const samples = await all(sourceAt(url, { match: ['wait'] }).readAll(range, { step: 1 }));
  expect(
    samples.map(({ series, value }) => [series.name, series.labels.le, series.pod, value].join()),
  ).toEqual([
    'wait_count,,a-0,3',
    'wait_sum,,a-0,4',
    'wait_bucket,+Inf,a-0,3',
    'wait_bucket,1,a-0,0',
    'wait_bucket,2,a-0,3',
  ]);
});

test.each(['rate(up[1m])', 'up or down', '{a="b"} or {c="d"}', 'up[5m]', '{}', '{a="b"#}'])(
  '%s is no selector',
  (text) => {
    expect(prometheusSchema.safeParse({ kind: 'prometheus', match: [text] }).success).toBe(false);
  },
);
