import { join } from 'node:path';
import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { Failure } from '@contract/failure';
import { describe, expect, test } from 'vitest';
import { createPlatformClient } from '..';
import { scratchFolder } from '../../testing/files';
import { ENDPOINTS } from '../endpoints';
import { answering, failure, RANGE } from '../testing/clients';
import { crash, json, ok, page, refusal } from '../testing/fakeServer';
import { TOKEN } from '../testing/unmodifiedServer';
import { planRetry } from './retries';

const drop = (_, response) => void response.destroy();
const cut = (_, response) => {
  response.writeHead(200, { 'content-type': 'application/json' });
  response.write('{"data": [', () => response.destroy());
};
const hang = () => undefined;
const withHeaders = (answer, headers) => ({
  ...answer,
  headers: { ...answer.headers, ...headers },
});

describe('judging an answer', () => {
  test.each([
    ['a good-sounding failure', refusal('success'), 'server-refused'],
    ['code 1 under HTTP 200', json(200, { code: 1, message: 'no' }), 'server-refused'],
    ['a status member', json(200, { status: 503, data: [], message: 'busy' }), 'server-refused'],
    ['a lone message', json(200, { message: 'hello' }), 'server-refused'],
    ['a debug page', crash(), 'server-crashed'],
    ['a plain debug page', { status: 500, headers: {}, body: 'SECRET_KEY' }, 'server-crashed'],
    ['a page under HTTP 200', page(200, 'SECRET_KEY'), 'bad-answer'],
    ['JSON of another service', json(200, ['SECRET_KEY']), 'bad-answer'],
    ['data of another shape', ok({ pods: 'SECRET_KEY' }), 'bad-answer'],
    ['a missing route', page(404, 'SECRET_KEY'), 'route-missing'],
    ["a gateway's error", page(501, 'SECRET_KEY'), 'server-status'],
    ['a lack of permission', refusal('Permission denied.'), 'permission-denied'],
    ['a rate limit', refusal('Too many attempts. Try again later.'), 'too-many-attempts'],
  ])('%s fails once, keeps the session and shows no internals', async (_, answer, code) => {
    const { monitoring, requests, events } = await answering(answer);
    const error = await monitoring.pods().catch((thrown) => thrown);
    expect(error).toMatchObject(failure(code));
    expect(inspect(error, { depth: 9, showHidden: true })).not.toContain('SECRET_KEY');
    expect(requests).toHaveLength(1);
    expect(events).toMatchObject({ credentials: [], ends: [] });
  });

  test('a bad-sounding success is a success', async () => {
    const { monitoring } = await answering(ok(['a-0'], 'Fetch failed!'));
    expect(await monitoring.pods()).toEqual(['a-0']);
  });

  test('a reason is one short line without the token or password', async () => {
    const { monitoring, accounts } = await answering((request) =>
      refusal(`bad\n${request.json?.password ?? request.headers.authorization}`.padEnd(999, '!')),
    );
    const reasonOf = (call) => call.catch((error) => error.params.reason);
    expect(await reasonOf(monitoring.pods())).toBe('bad token …'.padEnd(300, '!'));
    expect(await reasonOf(accounts.signInByUsername('a', 'pass-1'))).toMatch(/^bad …!+$/);
  });

  test('a redirect is reported and not followed', async () => {
    const location = '/moved?ticket=1';
    const { monitoring, requests } = await answering({ status: 302, headers: { location } });
    await expect(monitoring.pods()).rejects.toMatchObject(
      failure('server-redirected', { target: '/moved' }),
    );
    expect(requests).toHaveLength(1);
  });

  test('the size guard counts what a compressed answer unpacks to', async () => {
    const answer = ok(['x'.repeat(50_000)]);
    const packed = withHeaders(
      { ...answer, body: gzipSync(answer.body) },
      { 'content-encoding': 'gzip' },
    );
    expect(await (await answering(packed)).monitoring.pods()).toHaveLength(1);
    const { monitoring } = await answering(packed, { limits: { answer: 10_000 } });
    await expect(monitoring.pods()).rejects.toMatchObject(failure('answer-too-large'));
  });
});

describe('the session', () => {
  test.each([
    [page(401, 'Unauthorized'), 'session-rejected'],
    [refusal('Token expired'), 'session-expired'],
    [ok(null, 'Token expired'), 'session-expired'],
    [refusal('Invalid token'), 'session-rejected'],
    [refusal('Api Key expired.'), 'api-key-expired'],
    [withHeaders(refusal('Token expired'), { 'remove-token': '1' }), 'session-expired'],
  ])('ends once, however many calls are refused (%#)', async (answer, code) => {
    const { monitoring, events, requests } = await answering(answer);
    const results = await Promise.allSettled([monitoring.pods(), monitoring.metricNames()]);
    expect(results.map(({ reason }) => reason.code)).toEqual([code, code]);
    expect(events).toMatchObject({ credentials: [null], ends: [code] });
    await monitoring.pods().catch(() => null);
    expect(requests[2].headers.authorization).toBeUndefined();
  });

  test('follows the headers that rotate and drop the token', async () => {
    const headers = [
      { authorization: TOKEN },
      { authorization: 'second' },
      { authorization: 'token third' },
      { 'remove-token': '' },
      { authorization: 'unasked' },
    ];
    const client = await answering(() => withHeaders(ok([]), headers[client.requests.length - 1]));
    for (let call = 0; call < headers.length; call++) await client.monitoring.pods();
    expect(client.requests.map((request) => request.headers.authorization)).toEqual([
      ...[TOKEN, TOKEN, 'second', 'third'].map((secret) => `token ${secret}`),
      undefined,
    ]);
    expect(client.events.credentials.map((one) => one?.secret)).toEqual([
      'second',
      'third',
      undefined,
    ]);
  });

  test('survives a late refusal of the token before it', async () => {
    const [asked, signedIn] = [Promise.withResolvers(), Promise.withResolvers()];
    const { accounts, monitoring, events } = await answering(async ({ path }) => {
      if (path !== '/podlist') return ok({ token: 'fresh', username: 'a' });
      asked.resolve();
      await signedIn.promise;
      return refusal('Token expired');
    });
    const late = monitoring.pods();
    await asked.promise;
    await accounts.signInByUsername('a', 'b');
    signedIn.resolve();
    await expect(late).rejects.toMatchObject(failure('session-expired'));
    expect(events).toMatchObject({ credentials: [{ secret: 'fresh' }], ends: [] });
  });

  test('a stored secret cannot add a header', async () => {
    const credential = { scheme: 'token', secret: 'a\r\nx-extra: 1' };
    const { monitoring, requests } = await answering(ok([]), { credential });
    await expect(monitoring.pods()).rejects.toMatchObject(failure('session-rejected'));
    expect(requests).toEqual([]);
  });
});

describe('a broken connection', () => {
  test.each([drop, cut])('is retried for a read (%#)', async (breakIt) => {
    const client = await answering((request, response) =>
      client.requests.length < 3 ? breakIt(request, response) : ok(['a-0']),
    );
    expect(await client.monitoring.pods()).toEqual(['a-0']);
  });

  test('fails a read after five tries, with no secret in the error', async () => {
    const { monitoring, requests } = await answering(drop);
    const error = await monitoring.pods().catch((thrown) => thrown);
    expect(error).toMatchObject(failure('connection-lost'));
    expect(inspect(error, { depth: 9, showHidden: true })).not.toContain(TOKEN);
    expect(requests).toHaveLength(5);
  });

  test.each([
    ['in seconds', { 'retry-after': '1' }],
    [
      'as a date',
      { 'retry-after': 'Sat, 01 Mar 2025 08:00:01 GMT', date: 'Sat, 01 Mar 2025 08:00:00 GMT' },
    ],
  ])('waits as long as a busy server asks, %s', async (_, headers) => {
    const times = [];
    const { monitoring } = await answering(() =>
      times.push(performance.now()) === 1 ? withHeaders(page(503, 'Busy'), headers) : ok([]),
    );
    await monitoring.pods();
    expect(times[1] - times[0]).toBeGreaterThan(900);
  });

  test('a wait too long for a screen fails it, while an export waits until it is cancelled', async () => {
    const { monitoring, exports, requests } = await answering(
      withHeaders(page(503, 'Busy'), { 'retry-after': '200' }),
    );
    await expect(monitoring.pods()).rejects.toMatchObject(failure('server-status'));
    const cancel = new AbortController();
    const context = { signal: cancel.signal, onRecovery: () => setImmediate(() => cancel.abort()) };
    const download = exports.download('logs', RANGE, 15, join(scratchFolder(), 'a'), context);
    await expect(download).rejects.toMatchObject(failure('cancelled'));
    expect(requests).toHaveLength(2);
  });

  test('each retry of an export waits twice as long, for 51 s in all', () => {
    const lost = new Failure('connection-lost');
    const waits = Array.from(
      { length: 9 },
      (_, index) =>
        planRetry(lost, {}, { tries: index + 1, policy: 'export', firstWait: 200 })?.wait,
    );
    expect(waits).toEqual([200, 400, 800, 1600, 3200, 6400, 12_800, 25_600, undefined]);
  });

  const WRITES = [
    (client) => client.faults.remove('a'),
    (client) => client.algorithms.train(1, 'a', { range: RANGE }),
    (client) =>
      client.leaderboard.createRecord({ name: 'a', typeId: 1, datasetId: 1, algorithmIds: [1] }),
    (client) => client.leaderboard.addAlgorithms(1, [1]),
    (client) => client.leaderboard.reevaluate(1, 1),
    (client) => client.leaderboard.createDataset('a', RANGE),
  ];
  test.each([drop, cut, () => page(504, 'Gateway timeout')])(
    'leaves the outcome of a write unknown after one request, GET or not (%#)',
    async (answer) => {
      const client = await answering(answer);
      for (const write of WRITES) {
        await expect(write(client)).rejects.toMatchObject(failure('outcome-unknown'));
      }
      expect(client.requests).toHaveLength(WRITES.length);
    },
  );

  test('no POST or PUT is declared a read', () => {
    const reads = Object.values(ENDPOINTS).filter(({ effect }) => effect === 'read');
    expect(new Set(reads.map(({ method }) => method))).toEqual(new Set(['GET']));
  });

  test('is no mystery for a write that never left', async () => {
    const { faults, server } = await answering(ok());
    await server.close();
    await expect(faults.remove('a')).rejects.toMatchObject(
      failure('server-unreachable', { reason: 'ECONNREFUSED' }),
    );
  });

  test('silence ends in a timeout, which is not retried', async () => {
    const { monitoring, faults, requests } = await answering(hang, { timeouts: { answer: 300 } });
    await expect(monitoring.pods()).rejects.toMatchObject(failure('server-timeout'));
    await expect(faults.remove('a')).rejects.toMatchObject(failure('outcome-unknown'));
    expect(requests.length).toBeLessThanOrEqual(2);
  });

  test('a signal cancels any call, and a cancelled one is not sent', async () => {
    const cancel = new AbortController();
    const client = await answering(() => cancel.abort());
    const { monitoring, faults } = client.withSignal(cancel.signal);
    await expect(monitoring.traces(RANGE)).rejects.toMatchObject(failure('cancelled'));
    await expect(faults.remove('a')).rejects.toMatchObject(failure('cancelled'));
    expect(client.requests).toHaveLength(1);
  });
});

test("the server's clock is reported first and when it moves, but not its jitter", async () => {
  const now = Date.UTC(2025, 2, 1, 8, 0, 0, 500);
  const ahead = [1, -1, 90, 91, -30, 0];
  const date = () => new Date(now + 1000 * ahead[client.requests.length - 1]).toUTCString();
  const client = await answering(() => withHeaders(ok([]), { date: date() }), { clock: () => now });
  for (let call = 0; call < ahead.length; call++) await client.monitoring.pods();
  expect(client.events.offsets).toEqual([0, 90_000, -30_000, 0]);
});

test.each([
  'arena.example:18202',
  'ftp://a',
  'http://user:pw@a',
  'http://a/?x=1',
  'http://a/#/home',
])('%s is no base URL', (baseUrl) => {
  expect(() => createPlatformClient({ baseUrl })).toThrow('must be an http or https URL');
});
