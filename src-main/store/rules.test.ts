// The guesses that the store makes, each with inputs that once got a wrong answer in silence.
import { serviceOf } from '@contract/telemetry/serviceName';
import { buildTraceTree } from '@contract/telemetry/traceTree';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { diagnose } from '../analysis/diagnose';
import { metricCsv, T0 } from '../library/testing/exports';
import { importFile, problemsOf, rowsOf } from '../library/testing/results';
import { storeOf } from '../library/testing/stores';
import { scratchFolder } from '../testing/files';
import { buildTables } from './ingest/buildTables';
import { Problems } from './problems';
import { splitSeries } from './ingest/splitSeries';
import { openStaging } from './ingest/staging';
import { originOfPath } from './origin';
import { findLogs } from './queries/logSearch';
import { sumSeries } from './queries/seriesSum';
import { topology } from './queries/topology';
import { traceQueries } from './queries/traces';

const US = T0 * 1e6;
const ALL_TIME = { start: 0, end: Number.MAX_SAFE_INTEGER };
const byMinute = (values, row) =>
  values.flatMap((value, minute) =>
    value === undefined ? [] : { time: T0 + 60 * minute, value, ...row },
  );
const valuesOf = async (store, choice) =>
  (await Array.fromAsync((await sumSeries(store, choice, ALL_TIME)).samples)).map(
    ({ value }) => value,
  );

describe('services', () => {
  test('come from the names of all kinds of pods, alike in SQL', async () => {
    const services = {
      'shipper-z8m4c': 'shipper',
      'backup-qwxzt': 'backup',
      'report-29026680-b7nqk': 'report',
      'pay-6f8d7c9b55-2lkfn': 'pay',
      'db-2': 'db',
      'web-front': 'web-front',
      'edge-https': 'edge-https',
    };
    const pods = Object.keys(services);
    expect(pods.map(serviceOf)).toEqual(Object.values(services));
    const store = await storeOf({ logs: pods.map((pod) => ({ pod })) });
    const rows = await rowsOf(store, 'SELECT service FROM logs ORDER BY position');
    expect(rows.map(({ service }) => service)).toEqual(Object.values(services));
  });

  test.each([
    ['logs/pay.log.2', { pod: 'pay' }],
    ['pay-2025-03-01.log', { pod: 'pay' }],
    ['pay20250301-1000.log', { pod: 'pay' }],
    ['pay-01032025.log', { pod: 'pay' }],
    ['pay-1740823200.log', { pod: 'pay' }],
    ['pay-587971672-x2k4p.log', { pod: 'pay-587971672-x2k4p' }],
    ['t87971672-front-0.log', { pod: 't87971672-front-0' }],
    ['87971672-pay.log', { pod: '87971672-pay' }],
    ['prod.pay.log', { pod: 'prod.pay' }],
    ['10.0.0.7.log.1', { pod: '10.0.0.7' }],
    ['pay.error.log', { pod: 'pay' }],
    ['2025-03-01-pay.log', { pod: 'pay' }],
    ['pay/2025-03-01.log', { pod: 'pay' }],
    ['pay/logs/app.log', { pod: 'pay' }],
    ['pay-0_stderr.txt', { pod: 'pay-0' }],
    ['cart-0/metrics-2.txt', { pod: 'cart-0' }],
    ['scrape_2.txt', { pod: 'scrape_2' }],
    [`pay-0_prod_app-${'a'.repeat(64)}.log`, { pod: 'pay-0', namespace: 'prod' }],
    [`prod_pay-0_${'b'.repeat(32)}/app/0.log`, { pod: 'pay-0', namespace: 'prod' }],
  ])('come from the path %s where rows name none', (path, origin) => {
    expect(originOfPath(path)).toEqual(origin);
  });
});

test('a search sees text as a terminal shows it, in any case', async () => {
  const messages = [
    '\x1b[1mcopy\x1b(B\x1b[m lost',
    '\x1b]0;title\x07copy\x0f lost',
    '\x1b]8;;http://a\x1b\\copy\x1b]8;;\x1b\\ lost',
    'ΟΔΟΣ 1',
    'οδος 2',
  ];
  const store = await storeOf({ logs: messages.map((message) => ({ message })) });
  const count = async (text) =>
    (
      await findLogs(store, {
        range: ALL_TIME,
        text,
        exclude: '',
        pods: [],
        service: '',
        levels: [],
        pattern: null,
      })
    ).summary.total;
  expect(await Promise.all(['copy lost', 'title', 'οδος', 'ΟΔΟΣ', 'οδοσ'].map(count))).toEqual([
    3, 0, 2, 2, 2,
  ]);
});

describe('spans', () => {
  const treeOf = async (store, id) =>
    buildTraceTree(await traceQueries.traceSpans(store, id)).map(({ span, depth, flags }) =>
      [span.id, depth, ...flags].join(' '),
    );

  test('fail by their status, of which no 1xx, 2xx or 3xx is an error', async () => {
    const statuses = {
      0: false,
      101: false,
      201: false,
      304: false,
      14: true,
      404: true,
      503: true,
    };
    const store = await storeOf({ spans: Object.keys(statuses).map((status) => ({ status })) });
    const rows = await rowsOf(store, 'SELECT status, is_error FROM spans');
    expect(Object.fromEntries(rows.map(Object.values))).toEqual(statuses);
  });

  test('are roots however their missing parent is written, unless a span has that id', async () => {
    const parents = ['nan', 'NaN', 'None', 'null', '0', '0.0', '0000000000000000'];
    const store = await storeOf({
      spans: [
        ...parents.map((parent) => ({ trace: parent, parent })),
        { trace: 'z', id: '0' },
        { trace: 'z', id: '1', parent: '0' },
      ],
    });
    expect(store.summary.spans.orphans).toBe(0);
    expect(await rowsOf(store, 'SELECT trace_id FROM spans WHERE parent_id IS NOT NULL')).toEqual([
      { trace_id: 'z' },
    ]);
  });

  test('are found and joined in another spelling, after an exact match', async () => {
    const store = await storeOf({
      spans: [
        { trace: '00ab', id: '70' },
        { trace: '00ab', id: '0F1', parent: '70.0', time: US + 1 },
        { trace: 'AB', id: 'c', parent: 'f1', time: US + 2 },
        { trace: 'cd', id: 'lower' },
        { trace: 'CD', id: 'upper' },
        { trace: 'e', id: '5' },
        { trace: 'e', id: '5.0', parent: '5', time: US + 1 },
        { trace: 'e', id: '6', parent: '5.0', time: US + 2 },
      ],
    });
    expect(store.summary.spans).toMatchObject({ traces: 4, orphans: 0 });
    expect(await treeOf(store, '0xAb')).toEqual(['70 0', '0F1 1', 'c 2']);
    expect([await treeOf(store, 'cd'), await treeOf(store, 'CD')]).toEqual([
      ['lower 0'],
      ['upper 0'],
    ]);
    expect(await treeOf(store, 'e')).toEqual(['5 0', '5.0 1', '6 2']);
  });

  test('that share an id as client and server are parent and child, and one call', async () => {
    const store = await storeOf({
      spans: [
        { id: 'r', duration: 900 },
        { id: 'x', parent: 'r', time: US + 100, duration: 700, type: 'external' },
        // The server's clock is behind.
        { id: 'x', parent: 'r', time: US + 90, duration: 500, service: 'pay' },
        { id: 'y', parent: 'x', time: US + 200, service: 'pay', type: 'internal' },
      ],
    });
    expect(await treeOf(store, 'trace-0')).toEqual(['r 0', 'x 1', 'x 2 clock-skew', 'y 3']);
    expect((await topology(store, store.summary.range)).edges).toMatchObject([
      { caller: 'frontend', callee: 'pay', spans: { calls: 1, latency: 700 } },
    ]);
  });
});

describe('metrics', () => {
  test('are counters by their values as well as their names', async () => {
    const steady = [10, 70, 130, 190, 250, 310, 370];
    const types = {
      jobs_count: [[52, 49, 55, 51, 57, 50], 'gauge'],
      waiting_count: [[5, 0, 3, 0, 7, 1, 4, 0], 'gauge'],
      thread_count: [[8, 8, 8], 'gauge'],
      rate_of_calls_total: [[2.5, 2.6, 2.4, 2.7], 'gauge'],
      served_count: [[100, 160, 5, 65], 'counter'],
      young_total: [[100, 160, 90, 150], 'counter'],
      idle_total: [[4, 4], 'counter'],
      cpu_usage_seconds: [steady, 'counter'],
      requests: [[60, 70, 65, 80, 90, 95, 99], 'gauge'],
      memory_usage_bytes: [steady, 'gauge'],
    };
    const columns = Object.entries(types);
    const rows = Array.from({ length: 8 }, (_, row) => [
      T0 + 60 * row,
      ...columns.map(([, [values]]) => values[row]),
    ]);
    const wide = [['time', ...columns.map(([name]) => `cart_${name}`)], ...rows].map(
      (row) => `${row.join()}\n`,
    );
    const stores = [
      await storeOf({ metrics: columns.flatMap(([name, [values]]) => byMinute(values, { name })) }),
      await storeOf({ files: { 'data.csv': wide.join('') } }),
    ];
    for (const store of stores) {
      const found = await rowsOf(store, 'SELECT name, type FROM series');
      expect(Object.fromEntries(found.map(Object.values))).toEqual(
        Object.fromEntries(columns.map(([name, [, type]]) => [name, type])),
      );
    }
  });

  test('of one name and time stay apart, so a missing row is no burst and a real one shows', async () => {
    const minutes = Array.from({ length: 12 }, (_, minute) => minute);
    const row = (status) => ({
      name: `istio_requests_total.http.${status}.`,
      cmdbId: 'web-0.source.web.pay',
    });
    const storeWith = (failures) =>
      storeOf({
        metrics: [
          ...byMinute(
            minutes.map((minute) => 50_000 + 240 * minute),
            row(200),
          ),
          ...byMinute(
            minutes.map((minute) => 20 + minute),
            row(503),
          ),
          ...byMinute(minutes.map(failures), row(503)),
        ],
      });
    const window = { start: (T0 + 480) * 1000, end: (T0 + 600) * 1000 };
    const verdictOf = async (store) =>
      (await diagnose(store, { window, otherWindows: [] })).verdict;

    const gap = await storeWith((minute) => (minute === 8 ? undefined : 900 + minute));
    const rates = await valuesOf(gap, { name: 'istio_requests_total', pod: 'web-0' });
    for (const rate of rates.slice(1)) expect(rate).toBeCloseTo(4, 1);
    expect(await verdictOf(gap)).toBe('no-effect');
    expect(await verdictOf(await storeWith((minute) => (minute < 9 ? undefined : 300)))).toBe(
      'effect',
    );
  });

  test('that were merged come apart with their gains, whichever rows are missing', () => {
    const counter = fc.array(fc.tuple(fc.nat(9), fc.boolean()), { minLength: 12, maxLength: 12 });
    fc.assert(
      fc.property(fc.array(counter, { minLength: 1, maxLength: 4 }), (counters) => {
        const series = counters.map((steps, number) => {
          let total = 1000 * number;
          return new Map(
            steps.flatMap(([gain, isRead], time) =>
              isRead || time === 0 ? [[time, (total += gain)]] : [],
            ),
          );
        });
        const times = Array.from({ length: 12 }, (_, time) =>
          series.flatMap((one) => one.get(time) ?? []),
        );
        expect(splitSeries(times)).toEqual(series.toReversed());
      }),
      { seed: 1 },
    );
  });

  test('are not added up across buckets, but across series read at different times', async () => {
    const text = [0, 15]
      .flatMap((time) => [
        `wait_bucket{pod="a-0",le="1"} ${time} ${T0 + time}`,
        `wait_bucket{pod="a-0",le="+Inf"} ${2 * time} ${T0 + time}`,
        `load{pod="a-0"} 1 ${T0 + time}`,
        `load{pod="a-1"} 2 ${T0 + time + 3}`,
      ])
      .join('\n');
    const store = await storeOf({ files: { 'dump.prom': `${text}\n# EOF\n` } });
    await expect(valuesOf(store, { name: 'wait_bucket' })).rejects.toMatchObject({
      code: 'series-not-addable',
    });
    expect(await valuesOf(store, { name: 'load', service: 'a' })).toEqual([3, 3]);
    expect(await valuesOf(store, { name: 'wait_bucket', labels: { le: '+Inf' } })).toEqual([
      null,
      2,
    ]);
    await expect(valuesOf(store, { name: 'load', pod: 'b' })).rejects.toThrow('a-0, a-1');
  });

  test('without a name are told apart by their folders where their files are named alike', async () => {
    const answer = (value) =>
      JSON.stringify({
        status: 'success',
        data: {
          resultType: 'matrix',
          result: [{ metric: { pod: 'a-0' }, values: [[T0, `${value}`]] }],
        },
      });
    const store = await storeOf({
      files: {
        'x/a/query.json': answer(1),
        'x/b/query.json': answer(2),
        'x/b/load.json': answer(3),
      },
    });
    for (const [name, value] of Object.entries({ 'a/query': 1, 'b/query': 2, load: 3 })) {
      expect(await valuesOf(store, { name })).toEqual([value]);
    }
    await expect(valuesOf(store, { name: 'query' })).rejects.toThrow('a/query, b/query');
  });

  test("are added up without a pod's total where its containers are there", async () => {
    const text = Object.entries({
      'pod="a-0"': 101,
      'pod="a-0",container="POD"': 1,
      'pod="a-0",container="app"': 70,
      'pod="a-0",container="proxy"': 30,
      'pod="a-1"': 5,
    })
      .map(([labels, value]) => `container_memory_rss{${labels}} ${value} ${T0}\n`)
      .join('');
    const store = await storeOf({ files: { 'dump.prom': `${text}# EOF\n` } });
    const sum = (choice) => valuesOf(store, { name: 'container_memory_rss', ...choice });
    expect(await sum({ pod: 'a-0' })).toEqual([100]);
    expect(await sum({ service: 'a' })).toEqual([105]);
    expect(await sum({ pod: 'a-0', labels: { container: '' } })).toEqual([101]);
  });

  test('in a file that ends within a number lose that number, and say so', async () => {
    const whole = metricCsv(byMinute([48_100, 48_200, 48_300.25]));
    const read = async (cut) => {
      const { points, problems } = await importFile(whole.slice(0, -cut));
      return [points.at(-1).value, ...problems];
    };
    const notice = expect.stringMatching(/^4: .*without a line end/);
    expect(await read(6)).toEqual([
      48_200,
      notice,
      expect.stringMatching(/^4: Rejected.*cut off.*"483"/),
    ]);
    expect(await read(1)).toEqual([48_300.25, notice]);
  });
});

test('a pod whose clock is years off is reported and left out of the range, unlike a second sitting', async () => {
  const sitting = (start, pods) =>
    [0, 30, 60].flatMap((time) => pods.map((pod) => ({ time: start + time, pod })));
  const off = await storeOf({
    logs: [...sitting(T0, ['a-0', 'b-0']), ...sitting(T0 - 2e8, ['a-1', 'a-1', 'a-1'])],
  });
  expect(off.summary).toMatchObject({ range: { start: T0 * 1000 }, logs: { kept: 15 } });
  expect(problemsOf(off)).toEqual([expect.stringContaining('far from the other rows')]);
  const redeployed = await storeOf({
    logs: [...sitting(T0, ['a-0', 'b-0']), ...sitting(T0 - 2e8, ['a-1', 'b-1'])],
  });
  expect(redeployed.summary).toMatchObject({ range: { start: (T0 - 2e8) * 1000 }, problems: [] });
});

describe('the ledger', () => {
  test('fails when a row that was read is nowhere', async () => {
    const { signal } = new AbortController();
    const staging = await openStaging({
      folder: scratchFolder(),
      path: null,
      files: [{ name: 'a' }],
      options: {},
      signal,
    });
    onTestFinished(() => staging.database.close());
    await staging.database.run(
      `INSERT INTO staged.log_rows (place, rejected, time_us, message) VALUES (0, false, ${US}, 'a')`,
    );
    staging.counts.logs.read = 2;
    await expect(buildTables(staging, new Problems())).rejects.toThrow(
      '2 read, but 1 kept, 0 duplicates and 0 rejected',
    );
  });

  test('fails without waiting for the files of another signal', async () => {
    const { signal } = new AbortController();
    const target = { folder: scratchFolder(), path: null, files: [{ name: 'a' }], options: {} };
    const staging = await openStaging({ ...target, signal });
    onTestFinished(() => staging.database.close());
    staging.counts.points.read = 1;
    const whenStaged = (name) => (name === 'spans' ? new Promise(() => {}) : Promise.resolve());
    await expect(buildTables(staging, new Problems(), { whenStaged })).rejects.toThrow(
      '1 read, but 0 kept',
    );
  });

  test('refuses a file of which no row could be read, with the first cause', async () => {
    await expect(importFile('timestamp,cmdb_id,message\nsoon,a-0,x\n')).rejects.toThrow(
      /No row could be read. data.csv:2: .*"soon"/,
    );
  });
});

test('an unknown metric is answered with the closest names', async () => {
  const metrics = ['memory', 'CPU_Usage'].map((name) => ({ name, time: T0, value: 1 }));
  await expect(valuesOf(await storeOf({ metrics }), { name: 'cpu_usage' })).rejects.toThrow(
    'The closest names: CPU_Usage, memory',
  );
});
