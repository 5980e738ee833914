import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { MANIFEST_NAME, MANIFEST_VERSION } from '@contract/telemetry/manifest';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { testLibrary } from '../library/testing/stores';
import { openCampaigns } from '../desktop/stores/campaigns';
import { openNotes } from '../desktop/stores/notes';
import { openQueries } from '../desktop/stores/queries';
import { DialogFolders } from '../desktop/stores/DialogFolders';
import { openSettings } from '../desktop/stores/settings';
import { openStudyList } from '../desktop/stores/studies';
import { openTargetList } from '../desktop/stores/targets';
import { Views } from '../desktop/stores/Views';
import { Database } from '../server/store/database';
import { MIGRATIONS } from '../server/store/migrations';
import { startEvaluationLab, TYPE } from '../server/testing/evaluationLab';
import { between, START } from '../server/testing/lab';
import { readZip } from '../client/testing/zips';
import { runQuery } from '../library/queries';
import { readSource } from '../library/source';
import { fileOf } from '../library/testing/results';
import { MIGRATABLE_VERSIONS } from '../store/schema';
import { STORE_VERSION } from '../store/schema';
import { ColumnMaps } from '../library/columnMaps';
import { scratchFolder } from '../testing/files';
import { NO_LOG_FILTER } from '../library/testing/logFilter';

// The fixtures are what released versions wrote. Never change one: migrate it, and add another.
const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const contentOf = (path) => {
  const content = readJson(path);
  delete content.formatVersion;
  return content;
};

/** Fails once a format's version is raised without a fixture of the new one. */
function expectFrozen(name, writtenPath) {
  const newest = `${name}.v${readJson(writtenPath).formatVersion}.json`;
  expect(existsSync(fixture(newest)), newest).toBe(true);
}

describe('version 1', () => {
  function homeWith(name) {
    const home = scratchFolder();
    const path = join(home, `${name}.json`);
    copyFileSync(fixture(`${name}.v1.json`), path);
    return { home, path, stored: contentOf(path) };
  }

  test.each([
    ['settings', openSettings],
    ['notes', openNotes],
    ['targets', openTargetList],
    ['queries', openQueries],
    ['studies', openStudyList],
  ])('%s open whole', (name, open) => {
    const { home, path, stored } = homeWith(name);
    const store = open(home);
    expect(store).toMatchObject({ problem: null, content: stored });
    store.update({});
    expectFrozen(name, path);
  });

  test("the dialogs' folders open whole", () => {
    const { home, path, stored } = homeWith('folders');
    new DialogFolders(home).remember('target', home);
    expect(contentOf(path).folders).toEqual({ ...stored.folders, target: home });
    expectFrozen('folders', path);
  });

  test('notes of version 2 open whole, with their pins and write-ups', () => {
    const home = scratchFolder();
    copyFileSync(fixture('notes.v2.json'), join(home, 'notes.json'));
    expect(openNotes(home).content).toEqual(contentOf(fixture('notes.v2.json')));
  });

  test('saved views open whole, and each account has its own', () => {
    const { home, path, stored } = homeWith('views');
    const views = new Views(home, (error) => expect.unreachable(String(error)));
    expect(views.content).toEqual(stored);
    const owner = { kind: 'live', id: 'lab', user: 'owner' };
    expect(views.of(owner).range).toEqual({ from: 'now-10m', to: 'now' });
    expect(views.of({ ...owner, user: 'guest' }).tabs).toEqual({});
    views.forget('lab');
    views.flush();
    expect(contentOf(path)).toEqual({ ...stored, views: [] });
    expectFrozen('views', path);
  });

  test('campaign plans open whole', () => {
    const { home, path, stored } = homeWith('campaigns');
    const store = openCampaigns(home);
    expect(store.read()).toMatchObject(stored.campaigns);
    store.write(store.read());
    expectFrozen('campaigns', path);
  });

  test('column maps open whole', async () => {
    const { path, stored } = homeWith('column-maps');
    const maps = new ColumnMaps(path);
    expect(await maps.read()).toEqual(stored.maps);
    await maps.remember([{ key: 'new', map: { signal: 'logs', columns: {} }, isChosen: true }]);
    expect(await maps.read()).toMatchObject(stored.maps);
    expectFrozen('column-maps', path);
  });

  test('a saved window opens with its manifest, under the id that its notes refer to', async () => {
    const path = fixture('window.v1.zip');
    const manifest = JSON.parse((await readZip(path))[MANIFEST_NAME]);
    const { id, summary } = await testLibrary().import([path]);
    expect(id).toBe(readJson(fixture('notes.v1.json')).notes[0].source.id);
    expect(summary).toMatchObject({
      logs: { kept: 3 },
      spans: { kept: 2 },
      metrics: { kept: 5 },
      faults: [{ service: 'emailservice', type: 'cpu', duration: 120 }],
      problems: [],
      manifest: { ...manifest, formatVersion: MANIFEST_VERSION },
    });
    expect(existsSync(fixture(`window.v${MANIFEST_VERSION}.zip`))).toBe(true);
  });

  test("the library's entry is listed, and opens with an empty cache", async () => {
    const entry = { ...contentOf(fixture('entry.v1.json')), paths: [fixture('window.v1.zip')] };
    const home = scratchFolder();
    const path = join(home, 'archives', `${entry.id}.json`);
    mkdirSync(dirname(path));
    writeFileSync(path, JSON.stringify({ ...entry, formatVersion: 1 }));
    entry.summary.manifest.formatVersion = MANIFEST_VERSION;
    const library = testLibrary(home);
    expect(await library.list()).toMatchObject([entry]);
    expect((await library.open(entry.id)).summary).toMatchObject(entry.summary);
    expectFrozen('entry', path);
  });
});

describe('a store of version 3', () => {
  function homeWithStore(changes) {
    const entry = { ...readJson(fixture('store.v3.entry.json')), ...changes };
    const home = scratchFolder();
    const stores = join(home, 'cache/stores');
    mkdirSync(stores, { recursive: true });
    mkdirSync(join(home, 'archives'));
    writeFileSync(join(home, 'archives', `${entry.id}.json`), JSON.stringify(entry));
    const bytes = gunzipSync(readFileSync(fixture('store.v3.duckdb.gz')));
    writeFileSync(join(stores, `${entry.id}.v3.duckdb`), bytes);
    return { entry, stores, library: testLibrary(home) };
  }

  test('whose source is gone opens whole, and its notes find their rows', async () => {
    const { entry, stores, library } = homeWithStore();
    expect((await library.list())[0].storeBytes).toBeGreaterThan(0);
    expect(await library.open(entry.id)).toMatchObject({
      sourceState: 'missing',
      summary: entry.summary,
    });
    expect(readdirSync(stores)).toEqual([`${entry.id}.v${STORE_VERSION}.duckdb`]);

    const ask = (name, input) =>
      library.withStore(entry.id, (store) => runQuery(store, name, input, {}));
    expect(await library.withStore(entry.id, async (store) => store.hasResources)).toBe(true);
    const { range } = entry.summary;
    const filter = {
      range,
      ...NO_LOG_FILTER,
    };
    const crash = {
      id: null,
      pod: 'agent-x7k2p',
      level: 'fatal',
      text: 'panic: gone\n  at main.go:1',
    };
    expect((await ask('logs.rows', { filter, offset: 0, limit: 10 })).rows).toMatchObject([
      { id: 'a1', time: range.start + 250, level: 'info', text: 'severity:info,message:已付款' },
      { id: 'a2', time: range.start + 250, pod: 'cart-0', service: 'cart', text: 'pay failed' },
      crash,
      crash,
    ]);
    const noted = await ask('logs.detail', { filter, address: { id: 'a2', pods: ['cart-0'] } });
    expect(noted.raw).toBe('\x1b[31mpay\x1b(B\x1b[m failed');
    expect(await ask('traceSpans', 't1')).toMatchObject([
      { id: 's1', parent: null, type: 'request', status: 204, failed: false },
      { id: 's2', parent: 's1', type: 'external', duration: 7000 },
      { id: 's3', parent: 's2', pod: 'cart-0', status: 14, failed: true },
    ]);
    const chart = async (name, pod) =>
      (await ask('metricChart', { name, pods: [pod], range, split: 'both' })).lines.map(
        ({ detail, points }) => [detail, ...points.map(({ value }) => value)],
      );
    expect(await chart('container_threads', 'cart-0')).toEqual([['', 7, 8, 9, null]]);
    expect(await chart('container_network_receive_bytes_total', 'cart-0')).toEqual([
      ['eth0', null, 10, 10],
    ]);
    expect(await chart('istio_requests_total', 'frontend-0')).toEqual([
      ['→ cart gRPC 14', null, 3, 3],
    ]);
  });

  test('opens too where this release refuses its source', async () => {
    const path = await fileOf('timestamp,cmdb_id,message\nsoon,a-0,x\n');
    const { entry, library } = homeWithStore({ id: (await readSource([path])).id, paths: [path] });
    for (let opening = 0; opening < 2; opening++) {
      expect((await library.open(entry.id)).summary).toMatchObject(entry.summary);
    }
  });

  test('is left as it was when its migration is cancelled', async () => {
    const { entry, stores, library } = homeWithStore();
    await expect(library.open(entry.id, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect(readdirSync(stores)).toEqual([`${entry.id}.v3.duckdb`]);
  });

  test('is followed by a migration for each later version', () => {
    expect(MIGRATABLE_VERSIONS).toEqual(
      Array.from({ length: STORE_VERSION - 3 }, (_, step) => 3 + step),
    );
  });
});

describe('the lab', () => {
  const VERSIONS = MIGRATIONS.map((_, step) => step + 1);
  /** The fixtures were made minutes after `START`. */
  const LATER = START + 3600;

  async function labFolder(version) {
    const dataDir = scratchFolder();
    const sqlite = new DatabaseSync(join(dataDir, 'lab.sqlite'));
    sqlite.exec(readFileSync(fixture(`lab.v${version}.sql`), 'utf8'));
    sqlite.close();
    const files = version === 1 ? {} : await readZip(fixture(`lab.v${version}.zip`));
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dataDir, name)), { recursive: true });
      writeFileSync(join(dataDir, name), text);
    }
    return dataDir;
  }

  function schemaOf(dataDir) {
    const database = Database.open(dataDir);
    const rows = database.all('SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name');
    database.close();
    return rows.map(({ sql }) => sql.replace(/\s+/g, ' '));
  }

  test.each(VERSIONS)('version %i migrates to the schema of a new lab', async (version) => {
    expect(schemaOf(await labFolder(version))).toEqual(schemaOf(scratchFolder()));
  });

  test.each(VERSIONS)('version %i keeps its users, roles and faults', async (version) => {
    const lab = await startEvaluationLab({ dataDir: await labFolder(version), at: LATER, seed: 7 });
    const account = { username: 'on-call', password: 'first-pass1' };
    const auth = `token ${(await lab.post('/loginByUsername', account, null)).data.token}`;
    expect((await lab.get('/info', {}, auth)).data).toMatchObject({
      department: 'SRE',
      ownRoles: ['值班'],
    });
    expect((await lab.get('/user/queryauthority', {}, auth)).data).toMatchObject({
      faultInjection: true,
      rankings: false,
    });
    expect(await lab.faults.saved()).toMatchObject([{ name: 'nightly' }, { name: 'busy-cart' }]);
    lab.advance(86_400);
    const { data } = await lab.get('/chaosmesh/get', between(START, LATER + 86_400));
    expect(data.ground_truth).toMatchObject([
      { name: 'busy-cart', timestamp: Date.UTC(2025, 2, 5, 12, 2) / 1000, duration: 60 },
      { name: 'nightly', timestamp: Date.UTC(2025, 2, 6, 3) / 1000, duration: 300 },
    ]);
  });

  test('a start removes the model and the upload that a kill left, and nothing else', async () => {
    const dataDir = await labFolder(VERSIONS.at(-1));
    const listing = () =>
      ['algorithms', 'datasets'].map((kind) =>
        readdirSync(join(dataDir, kind), { recursive: true }).sort(),
      );
    const before = listing();
    const [learner] = readdirSync(join(dataDir, 'algorithms'));
    mkdirSync(join(dataDir, 'algorithms', learner, 'model-99'));
    mkdirSync(join(dataDir, 'datasets', '1', 'upload'));
    await startEvaluationLab({ dataDir, at: LATER });
    expect(listing()).toEqual(before);
  });

  test.each(VERSIONS.slice(1))(
    'version %i keeps its tasks and records, and runs its trained package on its data set',
    async (version) => {
      const dataDir = await labFolder(version);
      const lab = await startEvaluationLab({ dataDir, at: LATER, allowUnconfined: true });
      const scores = { precision: 1, recall: 0.5, f1_score: 0.67 };
      expect(await lab.ended(2)).toMatchObject({
        name: 'run learner',
        scores,
        log: expect.stringContaining('using the model'),
      });
      expect(await lab.leaderboard.records(TYPE.anomaly)).toMatchObject([{ id: 1, name: 'march' }]);
      const ranking = async () =>
        (await lab.ranked(1)).map(({ details, placings }) => [
          details.algorithmName,
          placings.point_based_f1?.medal,
        ]);
      const medals = [
        ['chance-detector', 'silver'],
        ['learner', 'gold'],
      ];
      expect(await ranking()).toEqual(medals);
      expect((await lab.tasks.info(2)).details).toMatchObject({ version: 1, params: {} });
      expect((await lab.named('learner')).details.lastDeployment).toMatchObject({ cpus: 1 });

      const again = await lab.ended(await lab.tasks.run(2, 'again', { datasetId: 1 }));
      expect(again.scores, again.log).toEqual(scores);
      await lab.leaderboard.reevaluate(1, (await lab.named('chance-detector')).id);
      expect(await ranking()).toEqual(medals);

      const path = join(scratchFolder(), 'dataset.zip');
      await lab.leaderboard.exportDataset(1, path);
      await lab.leaderboard.importDataset('again', [path]);
      const datasets = await lab.collected();
      const { hash, range, baselines } = datasets[0].details;
      expect(baselines.anomaly.rule).toBe('always-alarm');
      for (const { details } of [datasets[0], datasets.at(-1)]) {
        expect(details).toMatchObject({ hash, range, baselines, hasFullRows: false });
      }
    },
  );
});
