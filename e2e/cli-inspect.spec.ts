import { expect, test } from '@playwright/test';
import { once } from 'node:events';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { logCsv, T0, writeExportZip } from '../src-main/library/testing/exports';
import { arena, SAMPLE, startArena } from './support/cli';

const scratch = (name) => test.info().outputPath(name);
const inspect = (...args) => arena(['inspect', ...args], { home: scratch('home') });

const smallExport = () =>
  writeExportZip(scratch('data.zip'), {
    faults: [{ pod: 'emailservice-1' }, { pod: 'emailservice-0' }],
    spans: [{ id: 'a' }, { parent: 'gone' }],
    files: {
      'log/log.csv': `${logCsv([{ id: 'a' }, { id: 'a' }, { time: T0 + 1.5 }])}3,b,\x1b[2J,,a-0,x\n`,
    },
  });

test('gives the figures of the real sample', async () => {
  test.skip(!SAMPLE, 'The real sample is absent');
  const { code, stdout, stderr } = await inspect(SAMPLE, '--json');
  expect([code, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout)).toMatchObject({
    format: 'arena',
    range: { start: '2024-06-17T19:10:00.000Z', end: '2024-06-17T19:20:00.692Z' },
    logs: { read: 49_964, kept: 49_323, duplicates: 641, rejected: 0 },
    spans: { read: 58_161, kept: 58_161, duplicates: 0, rejected: 0, traces: 4762, orphans: 2009 },
    metrics: { read: 12_848, kept: 12_848, duplicates: 0, rejected: 0 },
    faults: [
      {
        start: '2024-06-17T19:14:00.000Z',
        seconds: 60,
        service: 'cartservice',
        type: 'pod-failure',
        pods: ['cartservice-0', 'cartservice-1', 'cartservice-2'],
      },
    ],
    problems: [],
  });
});

test('prints JSON, also from two processes at once', async () => {
  const zip = await smallExport();
  const [first, second] = await Promise.all([inspect(zip, '--json'), inspect(zip, '--json')]);
  expect(second).toEqual(first);
  expect(first.stderr).toContain('rows rejected: 1');
  expect(JSON.parse(first.stdout)).toMatchObject({
    range: { start: '2025-03-01T10:00:00.000Z', end: '2025-03-01T10:00:01.500Z' },
    logs: { read: 4, kept: 2, duplicates: 1, rejected: 1 },
    spans: { kept: 2, traces: 1, orphans: 1 },
    faults: [{ seconds: 60, service: 'emailservice', pods: ['emailservice-0', 'emailservice-1'] }],
    problems: [
      { file: 'log/log.csv', line: 5, message: expect.stringContaining('not a Unix time') },
    ],
  });
});

test('prints a table, without the escape codes of the data', async () => {
  const { stdout } = await inspect(await smallExport());
  expect(stdout).toMatch(/^logs +4 +2 +1 +1$/m);
  expect(stdout).toMatch(/emailservice +cpu +emailservice-0, emailservice-1/);
  expect(stdout).toContain('log/log.csv:5: Rejected');
  expect(stdout).not.toContain('\x1b');
});

test('fails with one line that names the cause', async () => {
  await writeFile(scratch('data.zip'), '{"detail":\n"Token expired"}');
  expect(await inspect(scratch('data.zip'))).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^arena: data\.zip is not a zip.*Token expired"\}\n$/),
  });
  expect((await inspect(scratch('absent.zip'))).stderr).toMatch(/No such file.*absent\.zip/);
  expect((await inspect()).code).toBe(2);
});

test('an import that is killed leaves nothing that looks whole', async () => {
  const home = scratch('home');
  const path = scratch('log.csv');
  await writeFile(path, `timestamp,cmdb_id,message\n${`${T0},a-0,ok\n`.repeat(1e6)}`);
  const stores = async () =>
    (await readdir(home, { recursive: true }).catch(() => [])).filter(
      // Not the import's scratch database, nor the mark of a store that is being opened.
      (name) => name.endsWith('.duckdb') && !/staged\.duckdb$|\.holds\./.test(name),
    );

  const child = startArena(['inspect', path], { home });
  await expect.poll(stores, { intervals: [10], timeout: 60_000 }).toHaveLength(1);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(await stores()).toEqual([expect.stringContaining(join('cache', 'work'))]);

  expect(JSON.parse((await inspect(path, '--json')).stdout).logs.kept).toBe(1e6);
  expect(await stores()).toEqual([expect.stringContaining(join('cache', 'stores'))]);
  expect(await readdir(join(home, 'cache', 'work'))).toEqual([]);
});
