import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test as base, expect } from '@playwright/test';
import { crash, ok } from '../src-main/client/testing/fakeServer';
import { startBadProxy } from '../src-main/client/testing/badProxy';
import { askedRanges, STEADY_FILES, STEADY_ROUTES } from '../src-main/client/testing/steadyExports';
import { makePrivateCa, startProxy } from '../src-main/client/testing/network';
import { API_KEY, START, startUnmodifiedServer } from '../src-main/client/testing/unmodifiedServer';
import { readZip } from '../src-main/client/testing/zips';
import { ON_WINDOWS } from '../src-main/testing/systems';
import { arena, startArena } from './support/cli';

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  place: async ({}, use, info) => {
    const folder = info.outputPath('saved');
    mkdirSync(folder, { recursive: true });
    const started = [];
    await use({
      folder,
      out: join(folder, 'window.zip'),
      options: (env = {}) => ({
        home: info.outputPath('home'),
        env: { ARENA_API_KEY: API_KEY, ...env },
      }),
      keep: (server) => (started.push(server), server),
    });
    await Promise.all(started.map((server) => server.close()));
  },
});

const exportArgs = (url, out, ...more) => [
  ...['export', '--server', url, '--out', out],
  ...['--from', '2025-03-01T08:00:00Z', '--to', String(START + 300), ...more],
];

test('saves four signals from AIOpsArena, finding its /api', async ({ place }) => {
  const server = place.keep(await startUnmodifiedServer({ prefix: '/api' }));
  const args = exportArgs(server.url, place.out, '--step', '60', '--json');
  const { code, stdout } = await arena(args, place.options());
  expect(code).toBe(0);
  const { path, manifest } = JSON.parse(stdout);
  expect(path).toBe(place.out);
  expect(manifest).toMatchObject({
    source: { url: `${server.url}/api`, simulated: false },
    range: { start: '2025-03-01T08:00:00.000Z', end: '2025-03-01T08:05:00.000Z' },
    stepSeconds: 60,
    emptySignals: [],
  });
  const files = await readZip(place.out);
  expect(JSON.parse(files['arena-manifest.json'])).toEqual(manifest);
  expect(files['log/log.csv']).toContain('mail queue is full');
  expect(JSON.stringify(files)).not.toContain(API_KEY);
});

test('goes through a proxy to a private CA, and names empty and simulated data', async ({
  place,
}) => {
  const { caFile, tls } = makePrivateCa(place.folder);
  const routes = { 'GET /capabilities': () => ok(['simulated']) };
  const server = place.keep(await startUnmodifiedServer({ tls, routes, start: START + 9000 }));
  const proxy = place.keep(await startProxy(server));
  const options = place.options({ https_proxy: proxy.url, no_proxy: 'other.test' });
  const args = exportArgs('https://arena.test', place.out);

  const refused = await arena(args, options);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/^arena: The certificate of arena.test is not trusted.*\n$/);

  const { code, stdout, stderr } = await arena([...args, '--ca-file', caFile], options);
  expect(code).toBe(0);
  expect(stdout).toContain('groundtruth/groundtruth.json');
  expect(stderr).toContain('No faults, logs, traces, metrics in this range.');
  expect(stderr).toContain('(simulated data)');
  expect(Object.keys(await readZip(place.out))).toContain('SIMULATED.txt');
});

test('a failure is one line, and keeps the existing file', async ({ place }) => {
  const server = place.keep(
    await startUnmodifiedServer({ routes: { 'GET /metricexport': crash } }),
  );
  writeFileSync(place.out, 'earlier');
  for (const [key, cause] of [
    ['', 'Set ARENA_API_KEY'],
    ['0'.repeat(40), 'does not know this API key'],
    [API_KEY, 'internal error on /metricexport'],
  ]) {
    const options = place.options({ ARENA_API_KEY: key });
    const { code, stdout, stderr } = await arena(exportArgs(server.url, place.out), options);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(new RegExp(`^arena: .*${cause}.*\\n$`));
  }
  expect(readFileSync(place.out, 'utf8')).toBe('earlier');
  expect(readdirSync(place.folder)).toEqual(['window.zip']);
});

test('wrong usage exits with 2 before any request', async ({ place }) => {
  const server = place.keep(await startUnmodifiedServer());
  for (const more of [
    ['--step', '0'],
    ['--to', String(START - 1)],
  ]) {
    expect((await arena(exportArgs(server.url, place.out, ...more), place.options())).code).toBe(2);
  }
  expect(server.requests).toEqual([]);
});

test('Ctrl+C leaves nothing behind', async ({ place }) => {
  test.skip(...ON_WINDOWS);
  const routes = { 'GET /traceextract': () => void child.kill('SIGINT') };
  const server = place.keep(await startUnmodifiedServer({ routes }));
  const child = startArena(exportArgs(server.url, place.out), place.options());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: 'arena: Cancelled.\n' });
  expect(readdirSync(place.folder)).toEqual([]);
});

test('resumes after kill -9, and retries through a bad gateway', async ({ place }) => {
  const server = place.keep(await startUnmodifiedServer({ routes: STEADY_ROUTES }));
  const proxy = place.keep(await startBadProxy(server, { ways: ['badGateway', 'reset', 'cut'] }));
  server.routes['GET /traceextract'] = () => void child.kill('SIGKILL');
  const args = exportArgs(proxy.url, place.out, '--to', String(START + 3600));
  const child = startArena(args, place.options());
  await once(child, 'exit');

  Object.assign(server.routes, STEADY_ROUTES);
  server.requests.length = 0;
  const { code, stderr } = await arena(args, place.options());
  expect(code).toBe(0);
  expect(stderr).toContain('Resuming');
  expect(stderr).toContain('Trying again (2 of 9).');
  expect(askedRanges(server, '/logextract', START)).toEqual([]);
  const query = { start_time: START, end_time: START + 3600 };
  expect(await readZip(place.out)).toMatchObject({
    ...STEADY_FILES.logs(query),
    ...STEADY_FILES.traces(query),
  });
  expect(readdirSync(place.folder)).toEqual(['window.zip']);
  expect(readdirSync(join(place.options().home, 'cache', 'slices'))).toEqual([]);
});
