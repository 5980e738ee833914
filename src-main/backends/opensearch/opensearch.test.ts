import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { searchIndexSource } from '.';
import { forward, reply, sectionContext, serve, startServer } from '../http/testing/servers';
import { describeLogSource } from '../testing/logBehaviour';
import { realStack, STACK_START_MILLIS, whyNoStack } from '../testing/realStack';
import { all } from '../testing/signalBehaviour';
import { asElasticsearch, LOST_SHARD, testIndices } from './testing/indices';

const skip = whyNoStack('opensearch') !== null;
const T0 = Date.UTC(2026, 2, 1);
const MINUTE = { start: T0, end: T0 + 59_999 };
const iso = (millis) => new Date(millis).toISOString();
const stamp = { '@timestamp': iso(T0) };

const sourceAt = (url, index, more = {}, now = () => T0 + 60_000) =>
  searchIndexSource({ kind: 'opensearch', url, index, ...more }, sectionContext({ now }));
const bodies = async (source, filter = {}, range = MINUTE) =>
  (await all(source.read(range, filter))).map(({ body }) => body);
const codes = (failures) => failures.map(({ code }) => code);

/** Servers in front of the real one, which make it another product or version. */
const FRONTS = {
  OpenSearch: (pass) => pass,
  'Elasticsearch, by a stand-in': asElasticsearch,
  'OpenSearch 2, which has to scroll': (pass) => (request) => {
    if (request.body.includes('_shard_doc')) return reply(400, 'No mapping found for [_shard_doc]');
    const version = { distribution: 'opensearch', number: '2.19.0' };
    return request.url.pathname === '/' ? { version } : pass(request);
  },
};

for (const [name, front] of Object.entries(FRONTS)) {
  const seed = async (rows) => {
    const { url } = (await realStack('opensearch')).opensearch;
    const indices = testIndices(url);
    const documents = rows.map(({ time, service, pod, body }) => ({
      '@timestamp': iso(time / 1000),
      message: body,
      service: { name: service },
      kubernetes: { pod: { name: pod } },
    }));
    // Pages of 100, so that the ties span several.
    const settings = { number_of_shards: 2, max_result_window: 100 };
    const index = await indices.create('whole', documents, { settings });
    await indices.create('lost', [], { settings: LOST_SHARD });
    const server = await startServer(front((request) => forward(url, request)));
    return {
      source: sourceAt(server.url, index, {}, Date.now),
      broken: sourceAt(server.url, `${indices.prefix}-*`, {}, Date.now),
      close: () => indices.remove().finally(server.close),
    };
  };
  describeLogSource(name, seed, { skip });
}

describe.skipIf(skip)('a real OpenSearch', () => {
  let url, indices;
  beforeAll(async () => {
    url = (await realStack('opensearch')).opensearch.url;
    indices = testIndices(url);
  }, STACK_START_MILLIS);
  afterAll(() => indices?.remove());
  const sourceOf = async (name, documents, options = {}, section = {}) =>
    sourceAt(url, await indices.create(name, documents, options), section);
  const numbered = (count, more = stamp) =>
    Array.from({ length: count }, (_, at) => ({ ...more, message: `line ${at}` }));

  test('gives and counts more than 10,000 lines of one millisecond, as they were at the start', async () => {
    const documents = [{ '@timestamp': iso(T0 - 1) }, ...numbered(12_000)];
    const index = await indices.create('ties', documents, { settings: { number_of_shards: 3 } });
    const server = await serve(async (request) => {
      if (request.body.includes('search_after')) await indices.add(index, numbered(5));
      return forward(url, request);
    });
    const source = sourceAt(server.url, index);
    expect(await source.count(T0, T0 + 1)).toBe(12_000);
    const found = await bodies(source);
    expect([found.length, new Set(found).size]).toEqual([12_000, 12_000]);
  });

  test('keeps microseconds at the edges and in order, whatever type each index gives its times', async () => {
    const documents = (...fractions) =>
      fractions.map((at) => ({ '@timestamp': `2026-03-01T00:00:01.${at}Z`, message: at }));
    const typed = (type) => ({
      settings: { max_result_window: 2 },
      mappings: { properties: { '@timestamp': { type } } },
    });
    const nanos = documents('000999999', '001900', '001000001', '002999999', '003', '002100');
    await indices.create('fine-nanos', nanos, typed('date_nanos'));
    await indices.create('fine-millis', documents('002500', '001500', '0009'), typed('date'));
    const source = sourceAt(url, `${indices.prefix}-fine-*`);
    const rows = await all(source.read({ start: T0 + 1001, end: T0 + 1002 }));
    expect(rows.map(({ time }) => time - (T0 + 1000) * 1000)).toEqual([
      1000, 1500, 1900, 2100, 2500, 2999,
    ]);
    expect(await source.count(0, 253_402_300_799_999)).toBe(9);
  });

  test.each(Object.keys(FRONTS))(
    'closes its view when the reader stops or cancels: %s',
    async (name) => {
      const documents = numbered(50).map((one, at) => ({ ...one, '@timestamp': iso(T0 + at) }));
      const settings = { max_result_window: 10 };
      const index = await indices.create(`closing-${name.length}`, documents, { settings });
      const server = await serve(FRONTS[name]((request) => forward(url, request)));
      const source = sourceAt(server.url, index);

      for await (const batch of source.read(MINUTE)) {
        expect(batch.length).toBeLessThan(documents.length);
        expect(await indices.openViews(index)).toBe(1);
        break;
      }
      await expect.poll(() => indices.openViews(index), { timeout: 30_000 }).toBe(0);

      const cancel = new AbortController();
      const batches = source.read(MINUTE, {}, { signal: cancel.signal })[Symbol.asyncIterator]();
      await batches.next();
      cancel.abort();
      await expect(batches.next()).rejects.toMatchObject({ code: 'cancelled' });
      await expect.poll(() => indices.openViews(index), { timeout: 30_000 }).toBe(0);
    },
  );

  test.each(Object.keys(FRONTS))('halves a page whose answer is too large: %s', async (name) => {
    // The long lines begin after the first page, within a millisecond that it has started.
    const documents = Array.from({ length: 40 }, (_, at) => ({
      '@timestamp': iso(T0 + Math.floor(at / 7)),
      message: `line ${at}`.padEnd(at < 16 ? 0 : 4000, '.'),
    }));
    const settings = { max_result_window: 16 };
    const index = await indices.create(`long-${name.length}`, documents, { settings });
    const server = await serve(FRONTS[name]((request) => forward(url, request)));
    const section = { kind: 'opensearch', url: server.url, index };
    const within = (maxBytes) => searchIndexSource(section, sectionContext({ maxBytes }));
    expect((await bodies(within(20_000))).sort()).toEqual(
      documents.map(({ message }) => message).sort(),
    );
    await expect(bodies(within(3900))).rejects.toMatchObject({ code: 'api-answer-too-large' });
  });

  const pod = 'cart-5d8f7c9b64-x2k7q';
  const otel = { 'service.name': 'cart', 'k8s.pod.name': pod };
  test.each(
    Object.entries({
      ecs: {
        message: 'paid',
        log: { level: 'warn' },
        service: { name: 'cart' },
        kubernetes: { pod: { name: pod } },
      },
      collector: { body: 'paid', severity: { text: 'warn' }, resource: otel },
      elastic: { body: { text: 'paid' }, severity_text: 'warn', resource: { attributes: otel } },
      prepper: {
        body: 'paid',
        severityText: 'warn',
        serviceName: 'cart',
        'resource.attributes.k8s@pod@name': pod,
      },
      fluentbit: {
        log: 'paid\n',
        level: 'warn',
        kubernetes: { pod_name: pod, labels: { 'app_kubernetes_io/name': 'cart', app: 'shop' } },
      },
      podonly: { msg: 'paid', Level: 'warn', kubernetes: { pod_name: pod } },
    }),
  )('finds the usual fields of %s, and has the server filter by them', async (name, document) => {
    const other = JSON.stringify({ ...stamp, ...document }).replaceAll('cart', 'mail');
    const source = await sourceOf(name, [{ ...stamp, ...document }, other]);
    for (const filter of [{ services: ['cart'] }, { pods: [pod] }]) {
      expect(await all(source.read(MINUTE, filter))).toMatchObject([
        { body: 'paid', level: 'warn', service: 'cart', pod },
      ]);
      expect(await source.estimate(MINUTE, filter)).toBe(1);
    }
    expect((await source.discover()).services.map((one) => one.name)).toEqual(['cart', 'mail']);
  });

  test('loses no line where a service is a keyword, words or not indexed', async () => {
    const line = (message) => [
      { ...stamp, message, app: 'Cart-API' },
      { ...stamp, app: 'cart' },
    ];
    const app = (mapping) => ({ mappings: { properties: { app: mapping } } });
    await indices.create('mixed-a', line('a'), app({ type: 'keyword' }));
    await indices.create('mixed-b', line('b'));
    const source = () => sourceAt(url, `${indices.prefix}-mixed-*`);
    const filter = { services: ['Cart-API'] };
    expect(await source().estimate(MINUTE, filter)).toBe(2);

    await indices.create('mixed-c', line('c'), app({ type: 'text' }));
    const timeOnly = { dynamic: false, properties: { '@timestamp': { type: 'date' } } };
    await indices.create('mixed-d', line('d'), { mappings: timeOnly });
    expect((await bodies(source(), filter)).sort()).toEqual(['a', 'b', 'c', 'd']);
    await indices.create(
      'mixed-e',
      line('e'),
      app({ type: 'keyword', index: false, doc_values: false }),
    );
    expect(await bodies(source(), filter)).toHaveLength(5);
    expect((await source().discover()).services).toHaveLength(2);
  });

  test('discovers a quiet service among many lines', async () => {
    const busy = numbered(300, { '@timestamp': iso(T0 + 5), app: 'busy' });
    const source = await sourceOf('quiet', [{ ...stamp, app: 'quiet' }, ...busy]);
    expect((await source.discover()).services.map(({ name }) => name)).toEqual(['busy', 'quiet']);
  });

  test('takes mapped names first, and keeps every field with all its digits', async () => {
    const document = `{"at":"${iso(T0)}","say":{"it":"paid"},"message":"no","who":"cart","app":"no","order":1234567890123456789,"tags":["a",null]}`;
    const fields = { time: 'at', message: 'say.it', service: 'who', pod: 'typo' };
    const source = await sourceOf('mapped', [document], {}, { fields });
    expect(await all(source.read(MINUTE, { services: ['cart'] }))).toMatchObject([
      { body: 'paid', service: 'cart', fields: document },
    ]);
    expect(await source.check()).toMatchObject([
      { code: 'log-field-unknown', params: { role: 'pod' } },
    ]);
    await expect(sourceAt(url, `${indices.prefix}-mapped`).check()).rejects.toMatchObject({
      code: 'log-index-no-time',
      params: { dates: 'at' },
    });
  });

  test('says which lines no range can find', async () => {
    await indices.create('times-a', [{ ...stamp, message: 'a' }, { message: 'untimed' }]);
    await indices.create('times-b', [{ time: iso(T0), message: 'b' }]);
    const source = sourceAt(url, `${indices.prefix}-times-*`);
    await expect(bodies(source)).rejects.toMatchObject({ code: 'log-index-other-time' });
    await expect(source.count(T0, T0 + 1)).rejects.toMatchObject({ code: 'log-index-other-time' });
    expect(codes(await source.check())).toEqual([
      'log-index-other-time',
      'log-index-untimed',
      'logs-without-service',
    ]);
  });

  test('a shard that fails in a successful answer is a gap', async () => {
    await indices.create('failing-a', numbered(2));
    const asText = { mappings: { properties: { '@timestamp': { type: 'text' } } } };
    await indices.create('failing-b', [{ '@timestamp': String(T0) }], asText);
    const gaps = [];
    const source = sourceAt(url, `${indices.prefix}-failing-*`);
    expect(await all(source.read(MINUTE, {}, { onGap: (gap) => gaps.push(gap) }))).toHaveLength(2);
    expect(gaps).toContainEqual({
      code: 'log-shards-failed',
      params: expect.objectContaining({ count: 1, total: 2 }),
    });
  });

  test('a search that timed out is no whole answer', async () => {
    const index = await indices.create('slow', numbered(1));
    const server = await serve(async (request) => {
      const answer = await forward(url, request);
      return { ...answer, body: answer.body.replace('"timed_out":false', '"timed_out":true') };
    });
    await expect(bodies(sourceAt(server.url, index))).rejects.toMatchObject({
      code: 'log-search-stopped',
    });
    await expect(sourceAt(server.url, index).count(T0, T0 + 1)).rejects.toMatchObject({
      code: 'log-search-stopped',
    });
  });

  test('reads for an account that may not ask for the version', async () => {
    const index = await indices.create('rights', numbered(1));
    const server = await serve((request) =>
      request.url.pathname === '/' ? reply(403, 'no permissions') : forward(url, request),
    );
    expect(await bodies(sourceAt(server.url, index))).toEqual(['line 0']);
  });

  test.each(['no-such-*', 'no-such', 'a/_doc/1?x'])(
    'the index %s is missing, not empty',
    async (index) => {
      const source = sourceAt(url, index);
      for (const ask of [() => bodies(source), source.check, () => source.count(0, T0)]) {
        await expect(ask()).rejects.toMatchObject({ code: 'log-index-missing', params: { index } });
      }
    },
  );
});

test('another kind of server is said to be so, and an error quotes no secret', async () => {
  const other = await serve(() => reply(200, '<html>'));
  await expect(sourceAt(other.url, 'logs').check()).rejects.toMatchObject({
    code: 'api-wrong-kind',
  });

  const quoting = await serve(({ headers }) =>
    reply(400, { error: { reason: `bad ${headers.authorization}` } }),
  );
  const section = {
    kind: 'opensearch',
    url: quoting.url,
    index: 'logs',
    auth: { bearerEnv: 'TOKEN' },
  };
  const source = searchIndexSource(
    section,
    sectionContext({ secrets: { TOKEN: 'hunter2-token' } }),
  );
  const failure = await source.check().catch((error) => error);
  expect(failure.message).toContain('bad');
  expect(failure.message).not.toContain('hunter2');
});
