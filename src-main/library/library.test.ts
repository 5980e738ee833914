import { toFailureData } from '@contract/failure';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import * as fs from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { scratchFolder } from '../testing/files';
import { STORE_VERSION } from '../store/schema';
import { ArchiveLibrary } from './library';
import { writeExportZip } from './testing/exports';
import { testLibrary } from './testing/stores';

vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  return { ...real, statfs: vi.fn(real.statfs) };
});

const logs = (count) => ({ logs: Array.from({ length: count }, () => ({})) });
const countLogs = (store) =>
  store.one(
    'SELECT count(DISTINCT log_id) AS n FROM logs',
    [],
    z.object({ n: z.int() }).transform(({ n }) => n),
  );

async function setUp(count = 2) {
  const home = scratchFolder();
  const zip = await writeExportZip(join(scratchFolder(), 'data.zip'), logs(count));
  const storeFile = (id, version = STORE_VERSION) =>
    join(home, 'cache/stores', `${id}.v${version}.duckdb`);
  const cachedFiles = async () =>
    (await fs.readdir(join(home, 'cache'), { recursive: true, withFileTypes: true })).filter(
      (entry) => entry.isFile(),
    );
  return { home, zip, storeFile, cachedFiles, library: testLibrary(home) };
}

/** An archive that an earlier run left in the library. */
async function setUpImported(count) {
  const given = await setUp(count);
  const { id } = await given.library.import([given.zip]);
  await given.library.close();
  return { ...given, id, library: testLibrary(given.home) };
}

test('reports progress to the end, and does not import the same or a moved file again', async () => {
  const { library, zip } = await setUp();
  const onProgress = vi.fn();
  const first = await library.import([zip], { onProgress });
  const { done, total } = onProgress.mock.lastCall[0];
  expect([done, total > 0, first.storeBytes > 0]).toEqual([total, true, true]);

  onProgress.mockClear();
  await fs.rename(zip, `${zip}.moved`);
  const second = await library.import([`${zip}.moved`], { onProgress });
  expect(onProgress).not.toHaveBeenCalled();
  expect(second).toMatchObject({ id: first.id, name: 'data.zip.moved', summary: first.summary });
  expect(await library.list()).toEqual([second]);
});

test('an entry is written again within the grace time only if it has changed', async () => {
  const { home, zip } = await setUp();
  let now = 1000;
  const library = new ArchiveLibrary({
    dataDir: home,
    cacheDir: join(home, 'cache'),
    clock: () => now,
    reopenGraceMs: 100,
  });
  onTestFinished(() => library.close());
  const listedAfter = async (time, path, options) => {
    now = time;
    await library.import([path], {}, options);
    return (await library.list())[0].openedAt;
  };
  expect(await listedAfter(1000, zip)).toBe(1000);
  expect(await listedAfter(1099, zip)).toBe(1000);
  expect(await listedAfter(1100, zip)).toBe(1100);
  expect(await listedAfter(1050, zip)).toBe(1050);
  expect(await listedAfter(1060, zip, { year: 2024 })).toBe(1060);
  await fs.rename(zip, `${zip}.moved`);
  expect(await listedAfter(1070, `${zip}.moved`)).toBe(1070);
});

test('imports a file again that was edited in the middle, at the same size', async () => {
  const { library, home } = await setUp();
  const path = join(home, 'log.csv');
  const rows = '1740823200,a-0,ok\n'.repeat(5000);
  await fs.writeFile(path, `timestamp,cmdb_id,message\n${rows}1740823200,a-0,x\n${rows}`);
  const { id } = await library.import([path]);
  await fs.writeFile(path, `timestamp,cmdb_id,message\n${rows}not-a-time,a-0,x\n${rows}`);
  await fs.utimes(path, 1, 1);
  expect((await library.import([path])).summary.logs.rejected).toBe(1);
  await fs.writeFile(path, `timestamp,cmdb_id,message\n${rows}1740823200,a-0,x\n${rows}`);
  expect((await library.open(id)).summary.logs.rejected).toBe(0);
});

test('lists the last opened first, and forgets all but the source', async () => {
  const { home, zip, cachedFiles } = await setUp();
  let now = 0;
  const library = testLibrary(home, () => ++now);
  const a = await library.import([zip]);
  const b = await library.import([await writeExportZip(join(home, 'b.zip'), logs(3))]);
  const ids = async () => (await library.list()).map(({ id }) => id);
  expect(await ids()).toEqual([b.id, a.id]);
  await library.open(a.id);
  expect(await ids()).toEqual([a.id, b.id]);

  await library.forget(a.id);
  expect([await ids(), (await cachedFiles()).length]).toEqual([[b.id], 1]);
  await fs.access(zip);
  for (const id of [a.id, '../b']) {
    await expect(library.withStore(id, countLogs)).rejects.toMatchObject({
      code: 'archive-unknown',
    });
  }
});

test('opens without its source while the store is there', async () => {
  const { library, id, zip } = await setUpImported();
  await fs.rm(zip);
  expect(await library.open(id)).toMatchObject({ sourceState: 'missing' });
  expect(await library.withStore(id, countLogs)).toBe(2);
});

test('opening tells when the zip has been replaced, and keeps the old data', async () => {
  const { library, id, zip } = await setUpImported();
  const original = await fs.readFile(zip);
  for (const replace of [() => writeExportZip(zip, logs(5)), () => fs.truncate(zip, 50)]) {
    await replace();
    expect(await library.open(id)).toMatchObject({ sourceState: 'changed' });
    expect(await library.withStore(id, countLogs)).toBe(2);
  }
  await fs.writeFile(zip, original);
  expect(await library.open(id)).not.toHaveProperty('sourceState');
});

test.each(
  Object.entries({
    missing: (path) => fs.rm(path),
    overwritten: (path) => fs.writeFile(path, 'rubbish'),
    'cut short': async (path) => fs.truncate(path, (await fs.stat(path)).size - 4096),
    'of a newer release': (path, newerPath) => fs.rename(path, newerPath),
  }),
)('rebuilds a store that is %s', async (name, damage) => {
  const { library, id, storeFile, cachedFiles } = await setUpImported();
  await damage(storeFile(id), storeFile(id, STORE_VERSION + 1));
  expect(await library.open(id)).toMatchObject({ id });
  expect(await library.withStore(id, countLogs)).toBe(2);
  expect(await cachedFiles()).toHaveLength(name.includes('newer') ? 2 : 1);
});

test('queries that arrive while a store is being rebuilt wait for it', async () => {
  const { library, id, storeFile } = await setUpImported();
  await fs.rm(storeFile(id));
  const counts = [];
  while (counts.length < 40) {
    counts.push(library.withStore(id, countLogs));
    await setImmediate();
  }
  expect(new Set(await Promise.all(counts))).toEqual(new Set([2]));
});

test('damage that only a query meets is named, and mended at the next try', async () => {
  const { library, id, storeFile } = await setUpImported(60_000);
  const bytes = await fs.readFile(storeFile(id));
  const middle = Math.floor(bytes.length / 2);
  await fs.writeFile(storeFile(id), bytes.fill(7, middle, middle + 100));
  const readAll = (store) => store.all('FROM logs', [], z.unknown());
  await expect(library.withStore(id, readAll)).rejects.toMatchObject({
    code: 'archive-store-damaged',
  });
  expect(await library.withStore(id, countLogs)).toBe(60_000);
});

test('says so when the store is gone and the source has changed or moved', async () => {
  const { library, id, zip, storeFile } = await setUpImported();
  await fs.rm(storeFile(id));
  await writeExportZip(zip, logs(5));
  await expect(library.open(id)).rejects.toMatchObject({ code: 'archive-source-changed' });
  await fs.rm(zip);
  await expect(library.open(id)).rejects.toMatchObject({
    code: 'archive-source-missing',
    params: { path: zip },
  });
});

test('an entry of a newer release is left intact, and a damaged one is replaced', async () => {
  const { library, id, zip, home } = await setUpImported();
  const path = join(home, 'archives', `${id}.json`);
  await fs.writeFile(path, '{"formatVersion":2}');
  expect(await library.list()).toEqual([]);
  await expect(library.import([zip])).rejects.toMatchObject({ code: 'newer-format' });
  await expect(library.forget(id)).rejects.toMatchObject({ code: 'newer-format' });
  expect(await fs.readFile(path, 'utf8')).toBe('{"formatVersion":2}');

  await fs.writeFile(path, '{"formatV');
  await library.import([zip]);
  expect(await library.list()).toMatchObject([{ id }]);
});

test.each([0, 0.6])('a cancel past %f of the work leaves nothing behind', async (share) => {
  const { library, zip, cachedFiles } = await setUp();
  const cancel = new AbortController();
  const onProgress = ({ done, total }) => done / total >= share && cancel.abort();
  await expect(library.import([zip], { signal: cancel.signal, onProgress })).rejects.toMatchObject({
    code: 'cancelled',
  });
  expect([await library.list(), await cachedFiles()]).toEqual([[], []]);
});

test('refuses an import that the disk has no room for', async () => {
  const { library, zip } = await setUp();
  vi.mocked(fs.statfs).mockResolvedValueOnce({ bavail: 1000, bsize: 1000 });
  await expect(library.import([zip])).rejects.toMatchObject({
    code: 'archive-needs-space',
    params: { free: 1 },
  });
});

// Every write to /dev/full fails as on a full disk. Node writes one file here, DuckDB the other.
test.skipIf(!existsSync('/dev/full')).each(['logs-0.csv', 'store.duckdb.wal'])(
  'a disk that fills at %s is named, and leaves nothing behind',
  async (name) => {
    const { library, zip, cachedFiles } = await setUp();
    vi.mocked(fs.statfs).mockImplementationOnce(async (folder) => {
      await fs.symlink('/dev/full', join(folder, name));
      return { bavail: 1e9, bsize: 1000 };
    });
    expect(await library.import([zip]).catch(toFailureData)).toMatchObject({ code: 'disk-full' });
    expect([await library.list(), await cachedFiles()]).toEqual([[], []]);
    expect((await library.import([zip])).summary.logs.kept).toBe(2);
  },
);

test('imports of one file at the same time all succeed', async () => {
  const { library, home, zip, cachedFiles } = await setUp();
  const libraries = [library, library, testLibrary(home)];
  const counts = libraries.map(async (one) =>
    one.withStore((await one.import([zip])).id, countLogs),
  );
  expect(await Promise.all(counts)).toEqual([2, 2, 2]);
  expect(await cachedFiles()).toHaveLength(1);
});

test('a scratch store is not listed, and is dropped once its query has ended', async () => {
  const { library, zip, cachedFiles } = await setUp();
  const { id, summary } = await library.importScratch([zip]);
  expect([summary.logs.kept, await library.list()]).toEqual([2, []]);
  const [count] = await Promise.all([library.withStore(id, countLogs), library.dropScratch(id)]);
  expect([count, await cachedFiles()]).toEqual([2, []]);
  await expect(library.withStore(id, countLogs)).rejects.toMatchObject({ code: 'archive-unknown' });
});

test('removes what dead processes left, and nothing of living ones', async () => {
  const { library, home, zip } = await setUp();
  const dead = `${spawnSync(process.execPath, ['--version']).pid}-a`;
  const living = `${process.pid}-b`;
  for (const name of [dead, living])
    await fs.mkdir(join(home, 'cache/work', name), { recursive: true });
  await library.importScratch([zip]);
  await library.close();
  expect(await fs.readdir(join(home, 'cache/work'))).toEqual([living]);
});

test('works in a folder whose name has quotes and wildcards', async () => {
  const { zip, home } = await setUp();
  const library = testLibrary(join(home, "o'brien [1] c0=x 数据"));
  expect(await library.withStore((await library.import([zip])).id, countLogs)).toBe(2);
});

test('a damaged store whose source is gone is kept, since it is the only copy', async () => {
  const { library, id, zip, storeFile } = await setUpImported(60_000);
  await fs.rm(zip);
  const bytes = await fs.readFile(storeFile(id));
  const middle = Math.floor(bytes.length / 2);
  await fs.writeFile(storeFile(id), bytes.fill(7, middle, middle + 100));
  const readAll = (store) => store.all('FROM logs', [], z.unknown());
  await expect(library.withStore(id, readAll)).rejects.toMatchObject({
    code: 'archive-store-damaged',
  });
  expect(existsSync(storeFile(id))).toBe(true);
});
