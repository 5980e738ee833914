import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LATE_ROWS } from '@contract/telemetry/source';
import { describe, expect, test } from 'vitest';
import { SliceCache } from '../client/slices/SliceCache';
import { answering, clientOf, failure, RANGE } from '../client/testing/clients';
import { json } from '../client/testing/fakeServer';
import { askedRanges, STEADY_ROUTES } from '../client/testing/steadyExports';
import { START as SERVER_START, startUnmodifiedServer } from '../client/testing/unmodifiedServer';
import { runQuery } from '../library/queries';
import { storeOfPaths, testLibrary } from '../library/testing/stores';
import { faultForm, START, startTestLab } from '../server/testing/lab';
import { scratchFolder } from '../testing/files';
import { planFetch } from './evidencePlan';
import { fetchFromServer } from './liveSeries';
import { LiveStores } from './LiveStores';
import { topologyWindow, traceWindow } from './liveWindows';
import { Telemetry } from './Telemetry';

const LIVE = { kind: 'live', id: 'server' };

/** The live side of the app, with the library in this process. */
function liveSide(client, capabilities = []) {
  const library = testLibrary();
  const dropped = [];
  const methods = {
    importScratch: ({ paths, arriving }, context) =>
      library.importScratch(paths, context, {}, arriving),
    dropScratch: (id) => library.dropScratch(id).then(() => dropped.push(id)),
    query: ({ id, name, input }) =>
      library.withStore(id, (store) => runQuery(store, name, input, {})),
  };
  const worker = { call: (name, input, context) => methods[name](input, context) };
  const sessions = { client: async () => client, require: () => ({ capabilities }) };
  const folder = scratchFolder();
  const stores = new LiveStores(folder, sessions, { run: (_job, work) => work({}) }, worker);
  return { library, folder, stores, dropped, telemetry: new Telemetry(worker, stores) };
}

async function labClient() {
  const lab = await startTestLab();
  await lab.post('/chaosmesh/inject', faultForm({ fault_type: 'pod', selected_template: 'pod' }));
  lab.advance(600);
  const client = clientOf(lab, { credential: { scheme: 'apikey', secret: lab.apiKey } });
  return { lab, client, capabilities: await client.accounts.capabilities() };
}

test("the lab's rows give the store that its exports give", async () => {
  const { client, capabilities } = await labClient();
  const range = { start: (START + 255) * 1000, end: (START + 285) * 1000 };
  const path = join(scratchFolder(), 'window.zip');
  const source = { name: 'Lab', url: client.baseUrl, simulated: true };
  await client.exports.saveWindow({ range, step: 15, source, path, now: range.end });
  const contentOf = async (store) => {
    const { logs, spans, metrics, simulated, problems } = store.summary;
    const request = { name: 'istio_requests_total', pods: ['frontend-0'], range, split: 'both' };
    const chart = await runQuery(store, 'metricChart', request, {});
    const topology = await runQuery(store, 'topology', range, {});
    return { logs, spans, metrics, simulated, problems, chart, topology };
  };

  const { stores, library } = liveSide(client, capabilities);
  const wanted = { signals: ['traces', 'logs', 'metrics'], ranges: [range] };
  const live = await stores.use(LIVE.id, wanted, (id) => library.withStore(id, contentOf));
  expect(live).toEqual(await contentOf(await storeOfPaths([path])));
  expect(live.topology.edges.some(({ istio, spans }) => istio?.errors && spans?.errors)).toBe(true);
});

test('a chart of the lab has the values of /metric, and a saved answer says it is simulated', async () => {
  const { lab, client, capabilities } = await labClient();
  const name = 'container_cpu_usage_seconds_total';
  const range = { start: START * 1000, end: (START + 600) * 1000 };
  // More than one request can name.
  const pods = [...Array.from({ length: 60 }, (_, index) => `absent-${index}`), 'cartservice-0'];
  const { telemetry, dropped } = liveSide(client, capabilities);
  const request = { name, pods, range, split: 'both' };
  const points = await client.monitoring.metricPoints('cartservice-0', name, range);
  expect(await telemetry.queryMetric(LIVE, 'metricChart', request)).toEqual({
    kind: 'rate',
    statedUnit: null,
    thinned: false,
    lines: [{ pod: 'cartservice-0', detail: '', points }],
  });
  await expect.poll(() => dropped).toHaveLength(1);

  const path = join(scratchFolder(), 'logs.jsonl');
  writeFileSync(
    path,
    (await lab.get('/rows/logs', { start_time: START, end_time: START + 5 })).bytes,
  );
  expect((await storeOfPaths([path])).summary).toMatchObject({ simulated: true, problems: [] });
  writeFileSync(path, readFileSync(path).subarray(0, -20));
  const { problems } = (await storeOfPaths([path])).summary;
  expect(problems.map(({ message }) => message.en).join()).toContain('cut short');
});

test("in AIOpsArena's chart, a bare NaN and a missing minute are gaps", async () => {
  const points = [
    [0, 1],
    [1, NaN],
    [2, 2],
    [5, 3],
  ].map(([minute, value]) => `{"time":"2025-03-01T16:0${minute}:00+08:00","value":${value}}`);
  const { telemetry } = liveSide(await answering(json(200, `{"code":0,"data":[${points}]}`)));
  const request = { name: 'container_threads', pods: ['frontend-0'], range: RANGE, split: 'both' };
  const { lines } = await telemetry.queryMetric(LIVE, 'metricChart', request);
  expect(lines[0].points.map(({ time, value }) => [(time - RANGE.start) / 60_000, value])).toEqual([
    [0, 1],
    [1, null],
    [2, 2],
    [3, null],
    [5, 3],
  ]);
});

test('a window is fetched once, a failure is not kept, and a store in use is not dropped', async () => {
  const answers = ['{"code":1,"message":"no"}', '{"data":[],"code":0}'];
  const client = await answering(() => json(200, answers.shift()));
  const { stores, dropped, folder, library } = liveSide(client);
  const use = (work) => stores.use(LIVE.id, { signals: ['logs'], ranges: [RANGE] }, work);
  await expect(use(async () => null)).rejects.toMatchObject(failure('server-refused'));
  const first = await use(async (id) => id);
  await use(async (id) => {
    stores.clear();
    expect(await library.withStore(id, async ({ summary }) => summary.logs.kept)).toBe(0);
    expect([id, dropped]).toEqual([first, []]);
  });
  await expect.poll(() => dropped).toEqual([first]);
  expect(readdirSync(folder)).toEqual([]);
});

describe("AIOpsArena's exports", () => {
  const rangeOf = (from, to, zero = SERVER_START) => ({
    start: (zero + from) * 1000,
    end: (zero + to) * 1000,
  });

  /** Each `launch()` is a new run of the app on one cache. */
  async function realServer(routes = STEADY_ROUTES) {
    const [server, cache] = [await startUnmodifiedServer({ routes }), scratchFolder()];
    function launch() {
      const client = clientOf(server, { sliceCache: new SliceCache(cache) });
      const side = liveSide(client);
      const counts = (signals, ranges) =>
        side.stores.use(LIVE.id, { signals, ranges }, (id) =>
          side.library.withStore(id, async ({ summary: { spans, metrics } }) => ({
            spans: spans.read,
            metrics: metrics.read,
          })),
        );
      return { ...side, client, counts, open: ({ signals, range }) => counts(signals, [range]) };
    }
    return { launch, asked: (path, zero = SERVER_START) => askedRanges(server, path, zero) };
  }

  test('are asked for no finished time twice: across screens, ranges, refreshes and restarts', async () => {
    const { launch, asked } = await realServer();
    const first = launch();
    const range = rangeOf(0, 600);
    expect(
      await Promise.all([first.open(traceWindow({ range })), first.open(topologyWindow(range))]),
    ).toEqual([
      { spans: 61, metrics: 0 },
      { spans: 61, metrics: 41 },
    ]);
    first.stores.clear();
    expect(await first.open(topologyWindow(rangeOf(307, 907)))).toEqual({ spans: 60, metrics: 41 });

    const second = launch();
    const { fetched } = planFetch(rangeOf(200, 320), [], (SERVER_START + 3600) * 1000);
    expect(fetched).toEqual([rangeOf(-100, 620)]);
    expect((await second.counts(['traces', 'logs', 'metrics'], fetched)).spans).toBe(73);
    expect((await second.open(traceWindow({ range: rangeOf(100, 130) }))).spans).toBe(4);

    expect(asked('/traceextract')).toEqual([
      [0, 600],
      [600, 907],
      [-100, 0],
    ]);
    expect(asked('/metricexport')).toEqual([
      [0, 600],
      [600, 907],
      [-105, 0],
    ]);
    expect(asked('/logextract')).toEqual([]);
  });

  test('are asked again for the last minutes, and for a recent range that was empty', async () => {
    const minute = Math.floor(Date.now() / 60_000) * 60;
    const path = () => join(scratchFolder(), 'rows');
    const fetchTwice = async ({ launch }, range) => {
      for (const { client } of [launch(), launch()]) {
        await client.live.saveSignal('traces', range, path());
      }
    };
    const steady = await realServer();
    await fetchTwice(steady, rangeOf(-900, 900, minute));
    const [[, finished], ...rest] = steady.asked('/traceextract', minute);
    expect(finished).toBeLessThanOrEqual((Date.now() - LATE_ROWS) / 1000 - minute);
    // A minute may have ended between the two.
    expect(rest.every(([start]) => start >= finished)).toBe(true);
    expect(rest.filter(([, end]) => end === 900)).toHaveLength(2);

    const empty = await realServer({});
    await fetchTwice(empty, rangeOf(-900, -600, minute));
    await fetchTwice(empty, rangeOf(-9000, -8700, minute));
    expect(empty.asked('/traceextract', minute).map(([start]) => start)).toEqual([
      -900, -900, -9000,
    ]);
  });

  test('are not asked for a metric by pod, only for its other labels', async () => {
    const { launch, asked } = await realServer();
    const { stores, client } = launch();
    const query = { name: 'container_threads', range: rangeOf(0, 300), where: [], only: null };
    const group = async (by) =>
      stores.useSeries(LIVE.id, await fetchFromServer({ ...query, by }, client), async (id) => id);
    expect(await group(['pod'])).toBe(await group(['service']));
    expect([asked('/metric').length, asked('/metricexport')]).toEqual([3, []]);
    expect(await group(['node'])).toBe(await group(['detail']));
    expect(asked('/metricexport')).toEqual([[-120, 300]]);
  });
});
