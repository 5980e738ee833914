import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testConnection } from '.';
import { scratchFolder, sharedFile } from '../testing/files';
import { ENDPOINTS } from './endpoints';
import { answering, failure } from './testing/clients';
import { CALLS } from './testing/recordedCalls';
import { EMPTY_CASES, failureOf, LISTED_CASES, NEVER_SENT } from './testing/recordedCases';
import { entityOf } from './testing/recordedEntities';
import { API_KEY, TOKEN } from './testing/unmodifiedServer';
import { liveRows } from './testing/rows';
import { readZip } from './testing/zips';

const FOLDER = sharedFile('contract/recorded');
const lines = FOLDER
  ? readFileSync(join(FOLDER, 'exchanges.jsonl'), 'utf8').trim().split('\n')
  : [];
const exchanges = lines.map((line) => JSON.parse(line));
const named = (name) => exchanges.find((exchange) => exchange.case === name);

const isProbe = (exchange) => exchange.case.startsWith('probe');
const isBackdoor = ({ request }) => request.path.startsWith('/backdoor');
const isWellFormed = (exchange) =>
  !NEVER_SENT.includes(exchange.case) &&
  !exchange.case.startsWith('wrong-method') &&
  !isProbe(exchange);
const fed = exchanges.filter((exchange) => !isProbe(exchange) && !isBackdoor(exchange));

const replyOf = ({ response }) => ({
  status: response.status,
  headers: { 'content-type': response.content_type },
  body: response.body_file ? readFileSync(join(FOLDER, response.body_file)) : response.body,
});
const dataOf = ({ response }) => JSON.parse(response.body.replace(/NaN|-?Infinity/g, 'null')).data;

/** What the client may ask next, to complete or explain an answer. */
const followUps = (name) => ({
  '/chaosmesh/fetch': 'faults-fetch',
  '/log': name === 'export-logs-empty-crash' ? 'logs-empty' : 'logs',
  '/trace': name === 'export-traces-empty-crash' ? 'traces-empty' : 'traces',
});

const CREDENTIALS = {
  none: null,
  token: { scheme: 'token', secret: TOKEN },
  expired: { scheme: 'token', secret: TOKEN },
  apikey: { scheme: 'apikey', secret: API_KEY },
};
const SESSION_ENDS = /^auth-(?!none$|api-key$)/;

async function expectRequest(sent, recorded) {
  const credential = CREDENTIALS[recorded.auth];
  const form = new Response(sent.body, { headers: { ...sent.headers } });
  expect({
    method: sent.method,
    path: sent.path,
    query: sent.query,
    json: sent.json,
    multipart: recorded.multipart && [...(await form.formData()).keys()],
    auth: sent.headers.authorization,
  }).toEqual({
    ...recorded,
    auth: credential ? `${credential.scheme} ${credential.secret}` : undefined,
  });
}

describe.skipIf(!FOLDER)('the answers recorded from AIOpsArena', () => {
  test('every line is accounted for', () => {
    const names = exchanges.map((exchange) => exchange.case);
    expect(new Set(names).size).toBe(298);
    expect(names).toEqual(expect.arrayContaining([...LISTED_CASES, ...EMPTY_CASES]));
    expect(exchanges.filter((exchange) => !fed.includes(exchange)).map((one) => one.case)).toEqual([
      'probe',
      'probe-wrong-prefix',
      'api-key',
      'api-key-unknown-user',
      'wrong-method-backdoor-generateApiKey',
    ]);
    const paths = Object.values(ENDPOINTS).map(({ path }) => path);
    for (const { request } of exchanges.filter(isBackdoor)) {
      expect(paths).not.toContain(request.path);
    }
  });

  test('the two probes lead to the right base', async () => {
    const probes = [named('probe-wrong-prefix'), named('probe')];
    const { server, requests } = await answering(() => replyOf(probes[requests.length - 1]));
    expect(await testConnection({ baseUrl: `${server.url}/api` })).toBe(server.url);
    for (const [index, { request }] of probes.entries()) {
      await expectRequest(requests[index], request);
    }
  });

  test.each(fed.map((exchange) => [exchange.case, exchange]))('%s', async (name, exchange) => {
    const route = exchange.request.path.replace(/\/$/, '');
    const { request } = isWellFormed(exchange)
      ? exchange
      : exchanges.find(
          (other) =>
            other.request.path === route && isWellFormed(other) && !other.case.startsWith('auth'),
        );
    // Routes that take no credential must not be sent the one we hold.
    const signedOut = name === 'auth-none' || name === 'unknown-path-no-auth';
    const credential = signedOut ? null : (CREDENTIALS[request.auth] ?? CREDENTIALS.token);
    const client = await answering(
      ({ path }) => replyOf(path === route ? exchange : named(followUps(name)[path])),
      { credential },
    );
    const path = join(scratchFolder(), 'file');
    const result = CALLS[route](client, request.json ?? request.query, path);

    if (failureOf(name)) {
      const error = await result.catch((thrown) => thrown);
      expect(error).toMatchObject(failure(failureOf(name)));
      expect(error.message).not.toMatch(/stand-in|DOCTYPE|\{\w+\}/);
      if (!request.multipart) expect(existsSync(path)).toBe(false);
    } else if (exchange.response.body_file) {
      await result;
      expect(readFileSync(path)).toEqual(replyOf(exchange).body);
    } else {
      const data = EMPTY_CASES.includes(name) ? [] : dataOf(exchange);
      expect(await result).toEqual(entityOf(route, data));
    }
    expect(client.events.ends).toEqual(SESSION_ENDS.test(name) ? [failureOf(name)] : []);
    // Only a download that is not whole is asked for again.
    const tries = failureOf(name) === 'download-damaged' ? 5 : 1;
    expect(client.requests.filter((sent) => sent.path === route)).toHaveLength(tries);
    await expectRequest(client.requests[0], request);
  });

  test('the recorded logs become rows with their raw messages', async () => {
    const client = await answering(replyOf(named('logs')));
    expect(await liveRows(client, 'logs', { start: 0, end: 1 })).toMatchObject(
      dataOf(named('logs')).map(({ _id, _source, sort }) => ({
        id: _id,
        time: sort[0] * 1000,
        pod: _source.kubernetes.pod.name,
        body: _source.message,
      })),
    );
  });

  test('the four recorded exports become one archive with every file intact', async () => {
    const zips = exchanges.filter(({ response }) => response.body_file);
    const { exports } = await answering(({ path }) =>
      replyOf(zips.find(({ request }) => request.path === path)),
    );
    const path = join(scratchFolder(), 'window.zip');
    const source = { name: 'recorded', url: 'http://recorded', simulated: false };
    const range = { start: 0, end: 1 };
    const manifest = await exports.saveWindow({ range, step: 60, source, path, now: 1e12 });
    expect(manifest.emptySignals).toEqual([]);
    const { 'arena-manifest.json': stored, ...saved } = await readZip(path);
    const expected = {};
    for (const { response } of zips) {
      for (const [name, text] of Object.entries(await readZip(join(FOLDER, response.body_file)))) {
        expected[name.replace('metric/metric', 'metric')] = text;
      }
    }
    expect(saved).toEqual(expected);
  });
});
