// From a target's sources, through the lab's routes and the client, to what a screen is given.
import { join } from 'node:path';
import { PERMISSIONS } from '@contract/accounts/capabilities';
import { unpackSpans } from '@contract/telemetry/packedSpans';
import { expect, onTestFinished, test } from 'vitest';
import {
  DOWN,
  NOW,
  RANGE,
  sampleSources,
  sampleTelemetry,
} from '../backends/target/testing/sampleSources';
import { clientOf } from '../client/testing/clients';
import { runQuery } from '../library/queries';
import { testLibrary } from '../library/testing/stores';
import { serve } from '../server/http/server';
import { exportRoutes } from '../server/telemetry/exportRoutes';
import { monitoringRoutes } from '../server/telemetry/monitoringRoutes';
import { rowRoutes } from '../server/telemetry/rowRoutes';
import { scratchFolder } from '../testing/files';
import { LiveStores } from './LiveStores';
import { logWindow, topologyWindow } from './liveWindows';
import { Telemetry } from './Telemetry';
import { NO_LOG_FILTER } from '../library/testing/logFilter';

const LIVE = { kind: 'live', id: 'target' };
const ANY = {
  ...NO_LOG_FILTER,
};

async function liveTarget(maxRows) {
  const sources = sampleSources();
  const clock = { now: NOW };
  const now = () => clock.now;
  const backend = sampleTelemetry(sources, maxRows);
  const server = await serve({
    host: '127.0.0.1',
    port: 0,
    allowHosts: [],
    routes: [
      ...rowRoutes(backend, now),
      ...monitoringRoutes(backend, now),
      ...exportRoutes(backend, {}, now),
    ],
    now,
    identify: async () => ({ permissions: PERMISSIONS }),
  });
  const capabilities = ['rows', 'target'];
  const client = clientOf(server, { capabilities });
  onTestFinished(() => server.close());

  const library = testLibrary();
  const methods = {
    importScratch: ({ paths, arriving }, context) =>
      library.importScratch(paths, context, {}, arriving),
    dropScratch: (id) => library.dropScratch(id),
    query: ({ id, name, input }) =>
      library.withStore(id, (store) => runQuery(store, name, input, {})),
  };
  const worker = { call: (name, input, context) => methods[name](input, context) };
  const sessions = { client: async () => client, require: () => ({ capabilities }), now };
  const stores = new LiveStores(
    scratchFolder(),
    sessions,
    { run: (_job, work) => work({}) },
    worker,
  );
  const telemetry = new Telemetry(worker, stores);
  function searchLogs(chosen) {
    const filter = { ...ANY, range: RANGE, ...chosen };
    return telemetry.search(LIVE, logWindow(filter), 'logs.search', { filter });
  }
  return { sources, clock, client, stores, telemetry, searchLogs };
}

const failing = () => {
  throw DOWN;
};

/** Gives its first row, and then says that a part is missing as a source must. */
const partly = (rows) =>
  async function* (_range, _filter, context) {
    if (!context?.onGap) throw DOWN;
    context.onGap(DOWN);
    yield rows.slice(0, 1);
  };

test("a gap reaches the screen's answer, and the platform's routes fail instead", async () => {
  const { sources, client, searchLogs } = await liveTarget();
  sources.logs.read.mockImplementation(partly(sources.logs.rows));
  sources.traces.read.mockImplementation(partly(sources.traces.rows));
  const { code, params } = DOWN;
  expect(await searchLogs()).toMatchObject({ total: 1, gaps: [{ signal: 'logs', code, params }] });
  await expect(client.monitoring.traces(RANGE)).rejects.toMatchObject({ code, params });
  const saving = client.exports.download('logs', RANGE, 15, join(scratchFolder(), 'logs.zip'));
  await expect(saving).rejects.toMatchObject({ code, params });
});

test('a source that is down fails its own screen, and is a gap among others', async () => {
  const { sources, telemetry, searchLogs } = await liveTarget();
  sources.logs.read.mockImplementation(failing);
  sources.metrics.readAll.mockImplementation(failing);
  await expect(searchLogs()).rejects.toMatchObject({ code: DOWN.code });
  const { edges, gaps } = await telemetry.search(LIVE, topologyWindow(RANGE), 'topology', RANGE);
  expect(edges).toMatchObject([{ caller: 'gateway', callee: 'ledger' }]);
  expect(gaps).toMatchObject([{ signal: 'metrics', code: DOWN.code }]);
});

test('a service is pushed down, and pods and text only where the range is too large', async () => {
  const podCounts = ({ pods }) => pods.map(({ value }) => value).sort();
  const roomy = await liveTarget();
  const chosen = await roomy.searchLogs({ pods: ['vm-7'] });
  expect([chosen.total, podCounts(chosen), chosen.gaps]).toEqual([1, ['vm-1', 'vm-7'], undefined]);

  const { sources, searchLogs } = await liveTarget(1);
  await expect(searchLogs()).rejects.toMatchObject({ code: 'range-too-large' });
  await expect(searchLogs({ text: 'pa.d', regex: true })).rejects.toThrow('about 2 log lines');
  expect(sources.logs.read).not.toHaveBeenCalled();
  expect(await searchLogs({ service: 'ledger' })).toSatisfy(
    ({ total, gaps }) => total === 1 && !gaps,
  );
  for (const narrower of [{ pods: ['vm-7'] }, { text: 'paid' }]) {
    expect(await searchLogs(narrower)).toMatchObject({
      total: 1,
      gaps: [{ code: 'only-matches' }],
    });
  }
});

test('a recent range is fetched again once its late rows are in, and then kept', async () => {
  const { sources, clock, searchLogs } = await liveTarget();
  const totalAfter = async (seconds) => {
    clock.now = NOW + seconds * 1000;
    return (await searchLogs()).total;
  };
  expect(await totalAfter(0)).toBe(2);
  sources.logs.rows.push({ time: NOW * 1000, pod: 'vm-1', body: 'late' });
  expect([await totalAfter(30), await totalAfter(121), await totalAfter(9000)]).toEqual([2, 3, 3]);
  expect(sources.logs.read).toHaveBeenCalledTimes(2);
});

test('an incomplete answer is not kept once its source is back', async () => {
  const { sources, clock, searchLogs } = await liveTarget();
  clock.now += 3_600_000;
  sources.logs.read.mockImplementationOnce(partly(sources.logs.rows));
  expect((await searchLogs()).gaps).toHaveLength(1);
  clock.now += 11_000;
  expect(await searchLogs()).toSatisfy(({ total, gaps }) => total === 2 && !gaps);
});

test('the count of an hour that has only just ended is asked for again', async () => {
  const { sources, client } = await liveTarget();
  await client.monitoring.logCounts('day');
  sources.logs.count.mockResolvedValue(5);
  const counts = await client.monitoring.logCounts('day');
  expect(counts.slice(-3).map(({ count }) => count)).toEqual([2, 5, 5]);
});

test('a live trace keeps its pods and failures, which the platform route has no place for', async () => {
  const { stores, telemetry } = await liveTarget();
  const spansOf = (id) =>
    stores.useTrace(LIVE.id, { id, renews: true }, (store) =>
      telemetry.queryStore(store, 'packedSpans', id),
    );
  expect(unpackSpans(await spansOf('t1'))[1]).toMatchObject({ pod: 'vm-7', failed: true });
  await expect(spansOf('t2')).rejects.toMatchObject({ code: 'trace-not-found' });
});

test("a client that leaves ends the source's work", async () => {
  const { sources, client } = await liveTarget();
  const cancel = new AbortController();
  sources.logs.estimate.mockImplementation((_range, _filter, signal) => {
    cancel.abort();
    return new Promise((_, reject) => signal.addEventListener('abort', reject));
  });
  const path = join(scratchFolder(), 'rows');
  const saving = client.live.saveSignal('logs', RANGE, path, { signal: cancel.signal });
  await expect(saving).rejects.toMatchObject({ code: 'cancelled' });
  await expect.poll(() => sources.logs.estimate.mock.calls[0][2].aborted).toBe(true);
  expect(sources.logs.read).not.toHaveBeenCalled();
});
