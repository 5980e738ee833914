import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { probeSchema } from '@contract/targets/probes';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../testing/files';
import { openTarget } from '../target';
import { createProbeMonitor } from './probeMonitor';

async function httpMonitor(handle, probe = {}, path = '/health?deep=1') {
  const requests = [];
  const server = createServer((request, answer) => handle(answer, requests.push(request)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}${path}`;
  const probes = [{ name: 'front', kind: 'http', url, every: '20ms', ...probe }];
  const target = { version: 1, name: 'test', probes };
  const { probes: monitor } = openTarget(
    { path: `${scratchFolder()}/target.yaml`, target },
    { secrets: { TOKEN: 'hunter2-token' } },
  );
  onTestFinished(() => {
    monitor.close();
    server.close().closeAllConnections();
  });
  return { monitor, requests };
}
const status = (code) => (answer) => answer.writeHead(code).end();

test.each(['/health?deep=1', '/health/', '/'])('%s is asked as written', async (path) => {
  const auth = { bearerEnv: 'TOKEN' };
  const { monitor, requests } = await httpMonitor(status(204), { auth }, path);
  expect(await monitor.check()).toMatchObject([{ probe: 'front', ok: true, failure: null }]);
  expect(requests).toMatchObject([
    { url: path, headers: { authorization: 'Bearer hunter2-token' } },
  ]);
});

test.each([401, 404, 429, 503])('status %i fails, and is not retried', async (code) => {
  const { monitor, requests } = await httpMonitor(status(code));
  const failure = { code: 'probe-status', params: { status: code } };
  expect(await monitor.check()).toMatchObject([{ ok: false, failure }]);
  expect(requests).toHaveLength(1);
});

test('a stated status is the only healthy one', async () => {
  const answers = (answer, count) => status(count === 1 ? 401 : 200)(answer);
  const { monitor } = await httpMonitor(answers, { status: 401 });
  expect([...(await monitor.check()), ...(await monitor.check())].map(({ ok }) => ok)).toEqual([
    true,
    false,
  ]);
});

test('an answer that never ends is a time-out', async () => {
  const { monitor } = await httpMonitor((answer) => answer.write('…'), { timeout: '100ms' });
  expect(await monitor.check()).toMatchObject([{ failure: { code: 'probe-timeout' } }]);
});

test("a probe's clock starts once the modules are loaded", async () => {
  let time = 0;
  const probe = { name: 'errors', kind: 'promql', query: 'errors', below: 1 };
  const loadModules = () => setImmediate().then(() => (time = 5000));
  const context = { loadModules, query: async () => [0], now: () => time };
  expect(await createProbeMonitor([probe], context).check()).toMatchObject([
    { ok: true, time: 5000 },
  ]);
});

test('waiting ends when the probes pass, or names the one that does not', async () => {
  const healing = await httpMonitor((answer, count) => status(count < 4 ? 500 : 200)(answer));
  expect(await healing.monitor.waitUntilHealthy(60_000)).toBeNull();
  const samples = healing.monitor.samples();
  expect(samples.map(({ ok }) => ok)).toEqual([false, false, false, true]);
  const { time } = samples[3];
  expect(healing.monitor.samples({ start: time, end: time })).toEqual([samples[3]]);

  const { monitor } = await httpMonitor(status(500));
  expect(await monitor.waitUntilHealthy(50)).toMatchObject({ probe: 'front', ok: false });
  await expect(monitor.waitUntilHealthy(60_000, AbortSignal.timeout(50))).rejects.toThrow();
});

const promql = (limits) => ({ name: 'errors', kind: 'promql', query: 'errors', ...limits });

test.each([
  [[1, 4], { below: 5 }, 4, undefined],
  [[1, 5], { below: 5 }, 5, 'probe-too-high'],
  [[0], { below: 0 }, 0, 'probe-too-high'],
  [[Infinity], { below: 5 }, null, 'probe-too-high'],
  [[3, 1], { above: 0 }, 1, undefined],
  [[3, 0], { above: 0, below: 5 }, 0, 'probe-too-low'],
  [[], { below: 5 }, null, 'probe-empty'],
  [[1, NaN], { below: 5 }, null, 'probe-not-a-number'],
])('the values %j against %j read %s: %s', async (values, limits, value, code) => {
  const monitor = createProbeMonitor([promql(limits)], {
    query: async () => values,
    now: Date.now,
  });
  const [sample] = await monitor.check();
  expect([sample.ok, sample.value, sample.failure?.code]).toEqual([!code, value, code]);
});

test('a query needs a limit, and a metrics section', async () => {
  expect(probeSchema.safeParse(promql({})).success).toBe(false);
  const monitor = createProbeMonitor([promql({ below: 1 })], { now: Date.now });
  expect(await monitor.check()).toMatchObject([{ failure: { code: 'probe-needs-metrics' } }]);
});
