import { describeReason } from '@contract/evidence/evidenceTexts';
import { describeExamined, describeFault } from '@contract/evidence/verdictTexts';
import { describe, expect, test } from 'vitest';
import { T0 } from '../../library/testing/exports';
import { storeOf } from '../../library/testing/stores';
import { diagnose } from '../diagnose';
import { between } from '../testing/shop';
import { meaningOfName } from './meanings';

const [START, END, STEP] = [600, 900, 15];
const jitter = (key) => 1 + 0.03 * Math.sin(key * 12.9898);
const steady = (level) => (time) => level * jitter(time + level);
const shift = (usual, during) => (time) => steady(time > START ? during : usual)(time);
const alive = (from, to, valueAt) => (time) => (time >= from && time <= to ? valueAt(time) : null);

/** `series` maps selectors to the value at each second, or to null where there is no reading. */
async function diagnoseSeries(series, { calls = [], window = between(START, END) } = {}) {
  const times = Array.from({ length: END / STEP + 1 }, (_, step) => STEP * step);
  const lines = Object.entries(series).flatMap(([name, valueAt]) =>
    times.flatMap((time) =>
      valueAt(time) === null ? [] : `${name} ${valueAt(time)} ${T0 + time}`,
    ),
  );
  const files = { 'dump.prom': `${lines.join('\n')}\n# EOF\n` };
  if (calls.length > 0) files['calls.csv'] = `caller,callee\n${calls.join('\n')}\n`;
  return diagnose(await storeOf({ files }), { window, otherWindows: [] });
}
const order = ({ suspects }) =>
  suspects.filter(({ score }) => score > 0.05).map((one) => one.service);
const BYSTANDER = { 'cpu{pod="idle-0"}': steady(3), 'memory{pod="idle-0"}': steady(100) };

describe('any series counts', () => {
  test.each([
    ['a name that says nothing', 'zorp', shift(10, 100), null],
    ['a fall in success', 'success_rate', (time) => (time > START ? 0.97 : 1), 'errors'],
    ['a fall from a whole share', 'zorp', (time) => (time > START ? 97 : 100), 'errors'],
    ['throughput that stops', 'qps', shift(50, 0), null],
    ['throughput that falls by two thirds', 'qps', shift(90, 30), null],
    ['a count of requests that is no longer reported', 'qps', alive(0, START, steady(9)), 'outage'],
    ['one restart', 'restarts_total', (time) => Number(time > START + 60), 'outage'],
    ['free memory that runs out', 'memory_free', shift(900, 100), 'memory'],
    ['a slow leak', 'memory', (time) => 100 + Math.max(0, time - START) / 2, 'memory'],
    [
      'bursts',
      'latency',
      (time) => (time > START && time % 75 === 0 ? 900 : steady(9)(time)),
      'slowdown',
    ],
    ['memory that collapses', 'memory', shift(100, 1), 'outage'],
  ])('%s', async (_, name, valueAt, faultKind) => {
    const diagnosis = await diagnoseSeries({ ...BYSTANDER, [`${name}{pod="pay-0"}`]: valueAt });
    expect(diagnosis.verdict).toBe('effect');
    expect(diagnosis.suspects[0]).toMatchObject({ service: 'pay', faultKind });
  });

  test.each([
    ['one wild reading', (time) => (time === START + 60 ? 900 : steady(9)(time))],
    ['spikes that are as common as ever', (time) => (time % 75 === 0 ? 900 : steady(9)(time))],
    ['quicker answers', shift(90, 9)],
  ])('but not %s', async (_, valueAt) => {
    const { verdict } = await diagnoseSeries({ ...BYSTANDER, 'latency{pod="pay-0"}': valueAt });
    expect(verdict).toBe('no-effect');
  });

  test.each([
    ['a machine without a service', { 'cpu{instance="m1"}': shift(1, 90) }, 'm1'],
    [
      'a quick service among slow ones',
      {
        'latency{pod="pay-0"}': shift(2, 20),
        'latency{pod="a-0"}': steady(200),
        'latency{pod="b-0"}': steady(300),
      },
      'pay',
    ],
    [
      'a failing status that is first seen after its outage',
      {
        'calls_total{pod="pay-0",status="ok"}': (time) => time,
        'calls_total{pod="pay-0",status="error"}': alive(
          START + 30,
          END,
          (time) => Math.min(time - START, 60) * 20,
        ),
      },
      'pay',
    ],
    [
      "a new pod's containers, which have ids of their own",
      Object.fromEntries(
        ['app', 'proxy'].flatMap((container) => [
          [
            `container_memory_rss{pod="pay-0",container="${container}",id="0${container}"}`,
            alive(0, START, steady(50)),
          ],
          [
            `container_memory_rss{pod="pay-1",container="${container}",id="1${container}"}`,
            alive(START + 15, END, steady(500)),
          ],
        ]),
      ),
      'pay',
    ],
  ])('%s', async (_, series, service) => {
    const { verdict, suspects } = await diagnoseSeries({ ...BYSTANDER, ...series });
    expect([verdict, suspects[0].service]).toEqual(['effect', service]);
  });

  test("a bystander's throttling says less than a slower service", async () => {
    const diagnosis = await diagnoseSeries({
      'cpu_cfs_throttled{pod="idle-0"}': shift(1, 60),
      'latency{pod="pay-0"}': shift(10, 100),
    });
    expect(diagnosis.suspects[0].service).toBe('pay');
  });

  test('of two large slowdowns the larger is first', async () => {
    const diagnosis = await diagnoseSeries({
      'latency{pod="a-0"}': shift(10, 1000),
      'latency{pod="b-0"}': shift(10, 5000),
    });
    expect(order(diagnosis)).toEqual(['b', 'a']);
    expect(diagnosis.confidence).toBe('low');
  });

  test("a histogram's sum is read as a mean, so more traffic is no slowdown", async () => {
    const total = (usual, during) => (time) =>
      usual * Math.min(time, START) + during * Math.max(0, time - START);
    const diagnosis = await diagnoseSeries({
      'duration_seconds_sum{pod="busy-0"}': total(1, 20),
      'duration_seconds_count{pod="busy-0"}': total(10, 200),
      'duration_seconds_sum{pod="slow-0"}': total(1, 8),
      'duration_seconds_count{pod="slow-0"}': total(10, 10),
    });
    expect(describeReason(diagnosis.suspects[0].reasons[0], 'en')).toBe(
      'On slow-0, mean(duration_seconds) rose from 0.1 s to 0.8 s.',
    );
  });
});

describe('calls', () => {
  const calls = ['web,api', 'api,db', 'web,ads'];
  test.each(['latency', 'zorp'])('a stated graph leads %s down to its cause', async (name) => {
    const series = {
      [`${name}{pod="web-0"}`]: shift(30, 3000),
      [`${name}{pod="api-0"}`]: shift(20, 1500),
      [`${name}{pod="db-0"}`]: shift(15, 500),
      [`${name}{pod="ads-0"}`]: steady(5),
    };
    const blind = await diagnoseSeries(series);
    expect(blind.suspects[0].service).toBe('web');
    expect(blind.examined.lacks).toContain('call-graph');
    const { suspects, confidence } = await diagnoseSeries(series, { calls });
    expect(suspects.map(({ service, victimOf }) => [service, victimOf]).slice(0, 3)).toEqual([
      ['db', null],
      ['api', 'db'],
      ['web', 'db'],
    ]);
    expect(confidence).toBe('high');
  });

  test('a crowd of loud victims does not hide their cause', async () => {
    const callers = Array.from({ length: 45 }, (_, index) => `web${index}x`);
    const routes = callers.flatMap((caller) =>
      [...'abcdefgh'].map((route) => [
        `latency{pod="${caller}-0",route="${route}"}`,
        shift(10, 200),
      ]),
    );
    const series = { ...Object.fromEntries(routes), 'cpu{pod="db-0"}': shift(10, 40) };
    const { suspects } = await diagnoseSeries(series, { calls: callers.map((one) => `${one},db`) });
    expect(suspects[0].service).toBe('db');
  });

  test('a callee that answers as quickly as ever accounts for nothing', async () => {
    const series = {
      'latency{pod="api-0"}': shift(20, 900),
      'latency{pod="db-0"}': steady(15),
      'cpu{pod="db-0"}': shift(10, 25),
    };
    const { suspects } = await diagnoseSeries(series, { calls });
    expect(suspects[0]).toMatchObject({ service: 'api', victimOf: null });
  });

  test.each([
    ['db', ['api,db', 'web,db', 'web,api']],
    ['ads', ['web,ads']],
    ['web', ['web,ads', 'web,api', 'web,db']],
  ])('a delay on %s shows on its links alone', async (cause, slow) => {
    const series = [...calls, 'web,db'].map((call) => {
      const [client, server] = call.split(',');
      const selector = `rtt{client="${client}",server="${server}",pod="collector-0"}`;
      return [selector, slow.includes(call) ? shift(5, 300) : steady(5)];
    });
    const { suspects } = await diagnoseSeries(Object.fromEntries(series));
    expect(suspects[0]).toMatchObject({ service: cause, faultKind: 'network' });
  });
});

describe('pods', () => {
  const rollout = (cpuOfNew, startOfNew = START) =>
    diagnoseSeries({
      ...BYSTANDER,
      'cpu{pod="pay-0"}': alive(0, START + 30, steady(5)),
      'memory{pod="pay-0"}': alive(0, START + 30, steady(300)),
      'cpu{pod="pay-1"}': alive(startOfNew + STEP, END, (time) =>
        steady(time <= startOfNew + 60 ? 200 : cpuOfNew)(time),
      ),
      'memory{pod="pay-1"}': alive(startOfNew + STEP, END, steady(20)),
    });

  test('a harmless rollout is no effect, though its pod is busy while it starts', async () => {
    expect((await rollout(5)).verdict).toBe('no-effect');
  });

  test('a new pod is compared with the one that it replaces', async () => {
    const [first] = (await rollout(90)).suspects;
    expect(first).toMatchObject({ service: 'pay', pod: 'pay-1', faultKind: 'release' });
    expect(describeReason(first.reasons[0], 'en')).toBe(
      'On the new pod pay-1, cpu is 87.9, against 4.96 on the pods before it.',
    );
    expect(describeFault(first, 'en')).toBe(
      'It looks like a bad release. Of its pods, only pay-1 is affected.',
    );
  });

  test('a pod that ends before another starts is an outage', async () => {
    const { verdict, suspects } = await rollout(5, START + 120);
    expect(verdict).toBe('effect');
    expect(suspects[0]).toMatchObject({ service: 'pay', pod: 'pay-0', faultKind: 'outage' });
  });

  test('pods that all fall silent at once have lost their collection', async () => {
    const pods = ['a', 'b', 'c'].map((name) => [
      `cpu{pod="${name}-0"}`,
      alive(0, START, steady(5)),
    ]);
    const { verdict } = await diagnoseSeries({ ...BYSTANDER, ...Object.fromEntries(pods) });
    expect(verdict).toBe('no-effect');
  });

  test('a latency that has no readings without calls is no outage', async () => {
    const series = { ...BYSTANDER, 'latency{pod="mail-0"}': alive(0, START, steady(5)) };
    expect((await diagnoseSeries(series)).verdict).toBe('no-effect');
  });

  test.each([
    [['a-0', 'b-0'], { pod: 'a-0', node: 'n0' }],
    [['a-0'], { pod: 'a-0', node: null }],
    [['a-0', 'a-1'], { pod: null, node: null }],
  ])('trouble on %j is placed at %j', async (hit, place) => {
    const series = ['a-0', 'a-1', 'b-0', 'b-1', 'c-0', 'c-1'].map((pod) => [
      `latency{pod="${pod}",node="n${pod.at(-1)}"}`,
      hit.includes(pod) ? shift(5, pod[0] === 'a' ? 500 : 200) : steady(5),
    ]);
    const { suspects } = await diagnoseSeries(Object.fromEntries(series));
    expect(suspects[0]).toMatchObject({ service: 'a', ...place });
  });
});

test('a gauge has recovered by its first normal reading, and not by its last odd one', async () => {
  const up = (time) => Number(time <= START || time > 750);
  const diagnosis = await diagnoseSeries(
    { 'up{pod="pay-0"}': up },
    { window: between(START, 750) },
  );
  expect(diagnosis.timeToRecovery).toBe(STEP * 1000);
});

test("the app's own probes are neither a suspect nor a service", async () => {
  const diagnosis = await diagnoseSeries({
    'arena_probe_success{probe="front page"}': (time) => Number(time <= START),
    'arena_probe_value{probe="front page"}': shift(5, 500),
    'latency{pod="pay-0"}': shift(5, 50),
  });
  expect(diagnosis.suspects.map(({ service }) => service)).toEqual(['pay']);
  expect(diagnosis.examined).toMatchObject({ services: 1, series: 1 });
});

test('one calm reading is no all-clear, and says what was missing', async () => {
  const sparse = { 'cpu{pod="pay-0"}': (time) => (time % 150 === 0 ? steady(5)(time) : null) };
  const { verdict, examined } = await diagnoseSeries(sparse, {
    window: between(START, START + 150),
  });
  expect(verdict).toBe('no-data');
  expect(describeExamined(examined, 'en')).toBe(
    'Looked at 1 metric series of 1 service. There were no traces to compare. ' +
      'There were no logs to compare. The metrics have very few readings.',
  );
});

test.each([
  ['container_cpu_usage_seconds_total', 'cpu', false],
  ['container_cpu_cfs_throttled_seconds_total', 'side-effect', false],
  ['go_memory_classes_heap_released_bytes', 'side-effect', false],
  ['container_memory_working_set_bytes', 'memory', false],
  ['node_memory_MemAvailable_bytes', 'memory', true],
  ['container_network_receive_packets_dropped_total', 'network', false],
  ['container_network_receive_bytes_total', 'traffic', false],
  ['container_fs_writes_bytes_total', 'disk', false],
  ['kube_pod_container_status_restarts_total', 'life', false],
  ['redis_up', 'life', true],
  ['http.server.request.duration', 'latency', false],
  ['http_client_request_duration_seconds', 'waiting', false],
  ['TargetResponseTime', 'latency', false],
  ['http_server_requests_seconds_sum', 'latency', false],
  ['SuccessfulRequestLatency', 'latency', false],
  ['UnHealthyHostCount', 'life', false],
  ['rate_limit_errors_total', 'errors', false],
  ['Availability', 'errors', true],
  ['http_requests_failed', 'errors', false],
])('%s measures %s', (name, topic, isInverse) => {
  expect(meaningOfName(name)).toEqual({ topic, isInverse });
});
