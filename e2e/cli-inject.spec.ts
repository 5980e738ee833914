import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parse } from 'yaml';
import { API_KEY, startUnmodifiedServer } from '../src-main/client/testing/unmodifiedServer';
import { expect, test } from './support/app';
import { arena, startArena } from './support/cli';

const DAY = 86_400_000;
const inDays = (days) => new Date(Date.now() + days * DAY).toISOString().slice(0, 16);

function inject(scratch, flags, env = {}) {
  const all = {
    name: 'cart',
    app: 'cartservice',
    template: 'cpu',
    duration: '5m',
    at: inDays(2),
    ...flags,
  };
  const args = Object.entries(all).map(([flag, value]) =>
    value === true ? `--${flag}` : `--${flag}=${value}`,
  );
  return arena(['inject', ...args], { home: join(scratch, 'home'), env: { TZ: 'UTC', ...env } });
}

test('a dry run prints the request body, or a manifest, without a server', async ({ scratch }) => {
  const monday = { at: '2025-03-03T07:00', repeat: 'weekly', 'dry-run': true };
  const weekly = await inject(scratch, {
    ...monday,
    zone: 'Asia/Shanghai',
    duration: '1h30m',
    load: 95,
  });
  expect(weekly).toMatchObject({ code: 0, stderr: '' });
  expect(JSON.parse(weekly.stdout).data).toEqual({
    name: 'cart',
    app: 'cartservice',
    pods: ['cartservice-0', 'cartservice-1', 'cartservice-2'],
    duration: '5400s',
    schedule: '0 23 * * 0',
    inject_type: 'schedule',
    fault_type: 'stress',
    selected_template: 'cpu',
    historyLimit: '1000',
    workers: 1,
    load: 95,
  });

  const loss = await inject(
    scratch,
    { ...monday, template: 'network-loss', duration: '1.5s', pods: 'cartservice-1' },
    { TZ: 'America/New_York' },
  );
  expect(JSON.parse(loss.stdout).data).toMatchObject({
    schedule: '0 12 * * 1',
    duration: '1500ms',
    pods: ['cartservice-1'],
    targetapp: 'redis-cart',
    targetpods: 'redis-cart-0',
  });
  expect(loss.stderr).toMatch(/fires at 08:00, not 07:00[^]*timed in ms/);

  const manifest = await inject(scratch, { template: 'pod', manifest: true });
  expect(parse(manifest.stdout)).toMatchObject({ kind: 'PodChaos', spec: { duration: '5m' } });
  const skew = await inject(scratch, { template: 'clock-skew', offset: '-1h', manifest: true });
  expect(parse(skew.stdout)).toMatchObject({ kind: 'TimeChaos', spec: { timeOffset: '-1h' } });
});

test('bad flags and impossible times are refused in one line', async ({ scratch }) => {
  for (const [flags, code, message] of [
    [{ duration: '200' }, 2, '--duration: Please check the duration format'],
    [{ name: 'Cart_1' }, 2, '--name: Use at most 63'],
    [{ pods: 'frontend-0' }, 2, '--pods: Choose one or more pods'],
    [{ latency: '1s' }, 2, '--latency does not apply'],
    [{ template: 'freeze' }, 2, 'Allowed choices are http-delay'],
    [{ template: 'network-bandwidth', rate: 'fast' }, 2, '--rate: Use a rate'],
    [{ at: 'now', repeat: 'daily' }, 2, '--repeat needs a time'],
    [{ zone: 'Mars/Olympus' }, 2, 'IANA'],
    [{ at: '2025-03-09T02:30', zone: 'America/New_York', repeat: 'daily' }, 2, 'skips that time'],
    [{ at: inDays(-1) }, 1, 'has passed'],
    [{ at: inDays(370) }, 1, 'less than a year ahead'],
  ]) {
    const result = await inject(scratch, { ...flags, 'dry-run': true });
    expect(result, message).toMatchObject({ code, stdout: '' });
    expect(result.stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
  }
  expect(await inject(scratch, {})).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--server'),
  });
});

test('it schedules a fault in the lab, once for each name', async ({ scratch }) => {
  const lab = startArena(['lab'], { home: join(scratch, 'home') });
  try {
    const [line] = await once(createInterface(lab.stdout), 'line');
    const { url, apiKey } = JSON.parse(line);
    const at = inDays(2);
    const flags = { server: url, at, template: 'http-abort', json: true };
    const first = await inject(scratch, flags, { ARENA_API_KEY: apiKey });
    expect(JSON.parse(first.stdout)).toMatchObject({ firings: [`${at}:00.000Z`], warnings: [] });
    const saved = await fetch(`${url}/chaosmesh/fetch`, {
      headers: { authorization: `apikey ${apiKey}` },
    });
    expect((await saved.json()).data).toMatchObject([
      { name: 'cart', fire_time: Date.parse(`${at}Z`) / 1000 },
    ]);

    const again = await inject(scratch, flags, { ARENA_API_KEY: apiKey });
    expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('already exists') });
  } finally {
    lab.kill();
    await once(lab, 'exit');
  }
});

test('AIOpsArena gets its warnings, and a lost reply is not sent twice', async ({ scratch }) => {
  const server = await startUnmodifiedServer();
  try {
    const send = (name) =>
      inject(scratch, { server: server.url, name, at: 'asap' }, { ARENA_API_KEY: API_KEY });
    const sent = await send('first');
    expect(sent).toMatchObject({ code: 0, stderr: expect.stringContaining('again next year') });
    expect(sent.stdout).toMatch(/^Fires at \(UTC\) +UTC\n\d{4}-/);

    const daily = (flags) =>
      inject(
        scratch,
        { server: server.url, repeat: 'daily', json: true, ...flags },
        { ARENA_API_KEY: API_KEY },
      );
    expect(await daily({ name: '1e3' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('without quotes'),
    });
    expect((await daily({})).stderr).toMatch(/only the first time[^]*--times N[^]*Saved cart/);
    const { names, firings } = JSON.parse((await daily({ times: 2 })).stdout);
    expect(firings.map((time) => server.tick(Date.parse(time) / 1000).at(-1))).toEqual(names);

    server.routes['POST /chaosmesh/inject'] = (_request, response) => void response.destroy();
    expect(await send('lost')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Outcome unknown'),
    });
    expect(server.requests.filter(({ json }) => json?.data?.name === 'lost')).toHaveLength(1);
  } finally {
    await server.close();
  }
});
