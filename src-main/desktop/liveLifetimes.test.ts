// When LiveStores fetches, keeps and drops. LiveStores.test.ts checks what the stores hold.
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Failure } from '@contract/failure';
import { expect, test, vi } from 'vitest';
import { failure } from '../client/testing/clients';
import { writeRows } from '../formats/rows';
import { ROW_NAMES } from '../store/model';
import { JobRegister } from '../jobs/register';
import { scratchFolder } from '../testing/files';
import { LiveEvidence } from './LiveEvidence';
import { LiveStores } from './LiveStores';
import { inSearchWindow, traceLogWindow } from './traceWindows';

const NOW = 100_000_000;
const minute = (index) => ({ start: index * 60_000, end: (index + 1) * 60_000 });
const logsOf = (index, more) => ({ signals: ['logs'], ranges: [minute(index)], ...more });

/** A store's id is the count of imports so far. */
function setUp(capabilities = [], folder = scratchFolder()) {
  const noRows = async (signal, path) =>
    writeFileSync(path, await text(writeRows(ROW_NAMES[signal], [])));
  const live = {
    absent: [],
    saveSignal: vi.fn((signal, _range, path) => noRows(signal, path)),
    saveTrace: vi.fn((_id, path) => noRows('traces', path)),
    saveChart: async () => [],
  };
  const state = { now: NOW, imports: 0, dropped: [], rejected: 0 };
  const importScratch = vi.fn(async () => {
    const none = { rejected: 0 };
    const summary = { logs: { rejected: state.rejected }, spans: none, metrics: none };
    return { id: ++state.imports, summary };
  });
  const methods = { importScratch, dropScratch: async (id) => state.dropped.push(id) };
  const sessions = {
    client: async () => ({ live }),
    require: () => ({ capabilities }),
    now: () => state.now,
  };
  const jobs = new JobRegister(Date.now, { onChange: () => undefined, onEnd: () => undefined });
  const worker = { call: (name, input) => methods[name](input) };
  const stores = new LiveStores(folder, sessions, jobs, worker);
  const idOf = (wanted, profile = 'a') => stores.use(profile, wanted, async (id) => id);
  return { stores, sessions, live, state, jobs, folder, importScratch, idOf };
}

test('queries at once share a fetch, and another server, signal or range has its own', async () => {
  const { idOf, live } = setUp();
  expect(await Promise.all([idOf(logsOf(0)), idOf(logsOf(0))])).toEqual([1, 1]);
  expect(await idOf(logsOf(0), 'b')).toBe(2);
  expect(await idOf(logsOf(0, { signals: ['traces'] }))).toBe(3);
  expect(await idOf(logsOf(1))).toBe(4);
  expect(live.saveSignal).toHaveBeenCalledTimes(4);
});

test.each([
  [[], 1, {}],
  [['target'], 2, { step: 5, services: ['web'] }],
])('with the capabilities %j, a filter gives store %i', async (capabilities, id, sent) => {
  const { idOf, live } = setUp(capabilities);
  await idOf(logsOf(0));
  expect(await idOf(logsOf(0, { filter: { services: ['web'] } }))).toBe(id);
  expect(live.saveSignal.mock.lastCall[4]).toEqual(sent);
});

test('the thirteenth window drops the least recently used, which charts and traces do not', async () => {
  const { stores, idOf, state } = setUp();
  for (let index = 0; index < 12; index++) await idOf(logsOf(index));
  await idOf(logsOf(0));
  await stores.useTrace('a', { id: 't', renews: true }, async () => null);
  await stores.useChart('a', {}, async () => null);
  await expect.poll(() => state.dropped).toEqual([14]);
  await idOf(logsOf(12));
  await expect.poll(() => state.dropped).toEqual([14, 2]);
  expect(await idOf(logsOf(0))).toBe(1);
});

test('a failed query keeps its store, and a failed import keeps nothing', async () => {
  const { stores, idOf, importScratch, folder } = setUp();
  importScratch.mockRejectedValueOnce(new Failure('worker-died'));
  await expect(idOf(logsOf(0))).rejects.toMatchObject(failure('worker-died'));
  expect(readdirSync(folder)).toEqual([]);
  await expect(stores.use('a', logsOf(0), () => Promise.reject(new Error('no')))).rejects.toThrow();
  expect(await idOf(logsOf(0))).toBe(1);
});

test('cancelling the job ends every query that waits for it, and the next fetches anew', async () => {
  const { idOf, live, jobs, folder } = setUp();
  live.saveSignal.mockImplementationOnce(async (_signal, _range, _path, { signal }) => {
    jobs.cancel(jobs.list()[0].id);
    signal.throwIfAborted();
  });
  const results = await Promise.allSettled([idOf(logsOf(0)), idOf(logsOf(0))]);
  expect(results.map(({ reason }) => reason.code)).toEqual(['cancelled', 'cancelled']);
  expect([readdirSync(folder), jobs.list()]).toEqual([[], []]);
  expect(await idOf(logsOf(0))).toBe(1);
});

test('a prepared fetch is cancelled by any other, unless it is in use by then', async () => {
  const { stores, idOf, live, jobs } = setUp();
  const work = vi.fn(async () => null);
  const started = Promise.withResolvers();
  live.saveSignal.mockImplementationOnce(async (_signal, _range, _path, { signal }) => {
    started.resolve();
    await once(signal, 'abort');
    signal.throwIfAborted();
  });
  stores.prepare('a', logsOf(0), work);
  await started.promise;
  expect(await idOf(logsOf(1))).toBe(1);
  await expect.poll(() => jobs.list()).toEqual([]);
  expect(work).not.toHaveBeenCalled();

  stores.prepare('a', logsOf(0), work);
  const [used] = await Promise.all([idOf(logsOf(0)), idOf(logsOf(2))]);
  expect(work).toHaveBeenCalledExactlyOnceWith(used, []);
  expect(live.saveSignal).toHaveBeenCalledTimes(4);
});

function setUpEvidence(capabilities) {
  const { stores, sessions, ...rest } = setUp(capabilities);
  const gather = vi.fn(async (id) => ({ id, axis: minute(0) }));
  const evidence = new LiveEvidence(stores, sessions, async () => [], gather);
  const justEnded = { source: { id: 'a' }, window: { start: NOW - 90_000, end: NOW - 30_000 } };
  return { evidence, gather, justEnded, ...rest };
}

test('a prepared page is worked out once, and a recent one anew after ten seconds', async () => {
  const { evidence, gather, justEnded, state } = setUpEvidence(['simulated']);
  await evidence.prepare(justEnded);
  await expect.poll(() => gather.mock.calls.length).toBe(1);
  state.now += 9000;
  expect(await evidence.page(justEnded)).toMatchObject({ id: 1 });
  expect(gather).toHaveBeenCalledOnce();
  state.now += 1000;
  expect(await evidence.page(justEnded)).toMatchObject({ id: 2 });
});

test('a prepared page that failed is worked out again', async () => {
  const { evidence, gather, justEnded } = setUpEvidence(['simulated']);
  gather.mockRejectedValueOnce(new Failure('worker-died'));
  await evidence.prepare(justEnded);
  await expect.poll(() => gather.mock.calls.length).toBe(1);
  expect(await evidence.page(justEnded)).toMatchObject({ id: 1 });
});

test.each([[[]], [['target']]])('nothing is prepared with the capabilities %j', async (real) => {
  const { evidence, jobs, justEnded } = setUpEvidence(real);
  await evidence.prepare(justEnded);
  expect(jobs.list()).toEqual([]);
});

test('a fetch that outlasts a clear serves its query, and is then dropped', async () => {
  const { stores, idOf, state } = setUp();
  const early = idOf(logsOf(0));
  stores.clear();
  expect(await early).toBe(1);
  await expect.poll(() => state.dropped).toEqual([1]);
  expect(await idOf(logsOf(0))).toBe(2);
});

test('what a killed run left in the folder is removed', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'window-left'));
  await setUp([], folder).idOf(logsOf(0));
  expect(readdirSync(folder)).toEqual([]);
});

test("only a screen's first query renews a target's growing trace, and not within ten seconds", async () => {
  const { stores, state } = setUp(['target']);
  const idAfter = (seconds, renews) => {
    state.now = NOW + seconds * 1000;
    return stores.useTrace('a', { id: 't', renews }, async (id) => id);
  };
  expect([await idAfter(0, true), await idAfter(9, true)]).toEqual([1, 1]);
  expect([await idAfter(11, false), await idAfter(11, true)]).toEqual([1, 2]);
  await expect.poll(() => state.dropped).toEqual([1]);
});

test("a target's refusal of a large range is kept for a screen's other queries, then tried again", async () => {
  const { idOf, live, state } = setUp(['target']);
  live.saveSignal.mockRejectedValueOnce(new Failure('range-too-large'));
  for (let query = 0; query < 2; query++) {
    const refused = idOf(logsOf(0, { renews: true }));
    await expect(refused).rejects.toMatchObject(failure('range-too-large'));
  }
  state.now += 11_000;
  expect(await idOf(logsOf(0, { renews: true }))).toBe(1);
});

test("a target's rejected rows are a gap, and a signal that it lacks is not asked for", async () => {
  const { stores, live, state } = setUp(['target']);
  [state.rejected, live.absent] = [3, ['metrics']];
  const wanted = logsOf(0, { signals: ['logs', 'metrics'] });
  expect(await stores.use('a', wanted, async (_id, gaps) => gaps)).toMatchObject([
    { signal: 'logs', code: 'rows-rejected', params: { count: 3 } },
  ]);
  expect(live.saveSignal.mock.calls.map(([signal]) => signal)).toEqual(['logs']);
});

test('a search for errors reaches back over every service, unless the source refuses that', async () => {
  const filter = { range: minute(10), service: 'web', errorsOnly: true };
  const windows = [];
  await inSearchWindow(filter, async (window) => {
    if (windows.push(window) === 1) throw new Failure('range-too-large');
  });
  expect(windows).toEqual([
    { signals: ['traces'], range: { ...minute(10), start: minute(8).start }, filter: {} },
    { signals: ['traces'], range: minute(10), filter: { services: ['web'] } },
  ]);
});

test('the logs of traces that lie close together are one window', () => {
  const [one, other] = [66_000, 69_000].map((start) =>
    traceLogWindow({ kind: 'live' }, { start, end: start + 500 }),
  );
  expect([one.range, other.range]).toEqual(Array(2).fill({ start: 60_000, end: 75_000 }));
});

test("a lab's rows are imported as they arrive, and the store is dropped if the fetch then fails", async () => {
  const { idOf, live, state, importScratch } = setUp();
  live.givesRows = true;
  live.saveSignal.mockImplementationOnce(async () => {
    await vi.waitFor(() => expect(importScratch).toHaveBeenCalled(), { timeout: 30_000 });
    throw new Failure('connection-lost');
  });
  await expect(idOf(logsOf(0))).rejects.toMatchObject({ code: 'connection-lost' });
  await expect.poll(() => state.dropped).toEqual([1]);
});
