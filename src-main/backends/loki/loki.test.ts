import { lokiSchema } from '@contract/targets/logs';
import { expect, test } from 'vitest';
import { lokiSource } from '.';
import { reply, sectionContext, serve, startServer } from '../http/testing/servers';
import { describeLogSource } from '../testing/logBehaviour';
import { all } from '../testing/signalBehaviour';
import { lokiStandIn } from './testing/lokiStandIn';

const T0 = Date.UTC(2026, 2, 1);
const N0 = BigInt(T0) * 1_000_000n;
const MINUTE = { start: T0, end: T0 + 59_999 };
const CART = { service_name: 'cart', pod: 'cart-0' };

const sourceAt = (url, more = {}, now = () => T0 + 60_000) =>
  lokiSource(lokiSchema.parse({ kind: 'loki', url, ...more }), sectionContext({ now }));
async function sourceOf(entries, limits = {}, section = {}) {
  const server = await serve(lokiStandIn(entries, limits));
  return { ...sourceAt(server.url, section), requests: server.requests };
}
const entry = (line, labels = CART, after = 0) => ({ nanos: N0 + BigInt(after), labels, line });
const bodies = async (source, filter = {}, range = MINUTE) =>
  (await all(source.read(range, filter))).map(({ body }) => body);

describeLogSource('Loki, by a stand-in', async (rows) => {
  const entries = rows.map(({ time, service, pod, body }) => ({
    nanos: BigInt(time) * 1000n,
    labels: { service_name: service, pod },
    line: body,
  }));
  const whole = await startServer(lokiStandIn(entries, { maxEntries: 60 }));
  const partial = await startServer(lokiStandIn(entries, { warnings: ['a store did not answer'] }));
  return {
    source: sourceAt(whole.url, {}, Date.now),
    broken: sourceAt(partial.url, {}, Date.now),
    close: () => [whole, partial].forEach(({ close }) => close()),
  };
});

test('gives 12,000 lines of one stream and one nanosecond, and those around them', async () => {
  const tied = Array.from({ length: 12_000 }, (_, at) => entry(`order ${at} paid`, CART, 5));
  const found = await bodies(await sourceOf([entry('first'), ...tied, entry('last', CART, 6)]));
  expect([found[0], found.at(-1), found.length, new Set(found).size]).toEqual([
    'first',
    'last',
    12_002,
    12_002,
  ]);
});

test('keeps lines that truly repeat, also across the end of a page', async () => {
  const entries = [0, 1, 1, 1, 2, 2, 2, 3].map((after) => entry('retry', CART, after));
  expect(await bodies(await sourceOf(entries, { maxEntries: 5 }))).toHaveLength(8);
});

test('says so when more equal lines share a nanosecond than a page holds', async () => {
  const entries = [...Array.from({ length: 6 }, () => entry('retry')), entry('last', CART, 1)];
  const source = await sourceOf(entries, { maxEntries: 5 });
  const gaps = [];
  const rows = await all(source.read(MINUTE, {}, { onGap: (gap) => gaps.push(gap) }));
  expect([rows.length, rows.at(-1).body]).toEqual([6, 'last']);
  expect(gaps).toMatchObject([{ code: 'loki-too-many-ties', params: { limit: 5 } }]);
  await expect(bodies(source)).rejects.toMatchObject({ code: 'loki-too-many-ties' });
});

test('orders streams by the nanosecond, and takes in all of the last millisecond', async () => {
  const afters = [-1, 0, 1, 2, 999_999, 1_000_000];
  const source = await sourceOf(
    afters.map((after, at) => entry(`at ${after}`, { service_name: `s${9 - at}` }, after)),
  );
  expect(await bodies(source, {}, { start: T0, end: T0 })).toEqual([
    'at 0',
    'at 1',
    'at 2',
    'at 999999',
  ]);
  expect(await source.count(T0, T0 + 1)).toBe(4);
});

test('splits a range that is longer than the server allows', async () => {
  const entries = Array.from({ length: 120 }, (_, at) => entry(`line ${at}`, CART, at * 5e8));
  const source = await sourceOf(entries, { maxLength: 8_000_000_000n, maxEntries: 7 });
  expect(await bodies(source)).toEqual(entries.map(({ line }) => line));
  expect(await source.estimate(MINUTE, {})).toBe(120);
});

test('has the server filter, without losing what only a line or a pod names', async () => {
  const source = await sourceOf([
    entry('Refused <a>'),
    entry('served'),
    entry('Refused', { service_name: 'mail' }),
    entry('{"msg":"refused \\u003cb\\u003e","service":"cart"}', {
      service_name: 'unknown_service',
    }),
    entry('refused <c>', { service_name: 'unknown_service', pod: 'cart-1' }),
  ]);
  const filter = { services: ['cart'], text: 'REFUSED <' };
  expect((await bodies(source, filter)).sort()).toEqual([
    'Refused <a>',
    'refused <b>',
    'refused <c>',
  ]);
  expect(await source.estimate(MINUTE, filter)).toBe(3);
});

test('keeps labels and metadata, within the selector and under mapped names', async () => {
  const labels = { team: 'shop', unit: 'cart', service_name: 'generic' };
  const metadata = { replica: 'cart-a', trace_id: 'abc1', detected_level: 'warn' };
  const entries = [{ ...entry('paid', labels), metadata }, entry('health', labels), entry('other')];
  const section = {
    selector: '{team="shop"} != "health"',
    labels: { service: 'unit', pod: 'replica' },
  };
  const source = await sourceOf(entries, {}, section);
  expect(await all(source.read(MINUTE, { services: ['cart'], pods: ['cart-a'] }))).toMatchObject([
    { body: 'paid', level: 'warn', traceId: 'abc1', attributes: { ...labels, ...metadata } },
  ]);
  expect((await source.discover()).services).toMatchObject([{ name: 'cart' }]);
  expect(await source.check()).toMatchObject([
    { code: 'loki-label-unknown', params: { role: 'pod' } },
  ]);
});

test('says which streams it reads without a selector, or asks for one', async () => {
  const older = await sourceOf([entry('paid', { job: 'shop', app: 'cart' })]);
  expect(await bodies(older)).toEqual(['paid']);
  expect(await older.check()).toEqual([
    { code: 'loki-default-selector', params: { selector: '{job=~".+"}' } },
  ]);
  await expect((await sourceOf([entry('paid', { team: 'shop' })])).check()).rejects.toMatchObject({
    code: 'loki-needs-selector',
    params: { labels: 'team' },
  });
  expect(await (await sourceOf([])).check()).toMatchObject([{ code: 'logs-none-lately' }]);
});

test.each(['job', 'service_name'])(
  'a stream without the default label %s is a gap',
  async (label) => {
    const entries = [
      entry('paid', { [label]: 'cart', pod: 'cart-0' }),
      entry('sent', { pod: 'mail-0' }, 5_000_000),
    ];
    async function read(filter, range = MINUTE, section = {}) {
      const gaps = [];
      const source = await sourceOf(entries, {}, section);
      const rows = await all(source.read(range, filter, { onGap: (gap) => gaps.push(gap) }));
      expect(rows.map(({ body }) => body)).toEqual(['paid']);
      return gaps;
    }
    const selector = `{${label}=~".+"}`;
    expect(await read({ text: 'paid' })).toEqual([
      { code: 'loki-default-selector', params: { selector } },
    ]);
    expect(await read({ pods: ['cart-0'] })).toEqual([]);
    expect(await read({}, { start: T0, end: T0 })).toEqual([]);
    expect(await read({}, MINUTE, { selector })).toEqual([]);
  },
);

test('a count fails rather than leave out a stream, and an estimate does not', async () => {
  const entries = [entry('paid', { job: 'cart' }), entry('sent', { pod: 'mail-0' }, 5_000_000)];
  const selector = '{job=~".+"}';
  const source = await sourceOf(entries);
  await expect(source.count(T0, T0 + 10)).rejects.toMatchObject({
    code: 'loki-default-selector',
    params: { selector },
  });
  expect(await source.count(T0, T0 + 1)).toBe(1);
  expect(await source.estimate(MINUTE, {})).toBe(1);
  expect(await (await sourceOf(entries, {}, { selector })).count(T0, T0 + 10)).toBe(1);
});

test('halves a page whose answer is too large, as long as that can help', async () => {
  const entries = Array.from({ length: 30 }, (_, at) => entry(`${at}`.padEnd(1000, '.'), CART, at));
  const { url } = await serve(lokiStandIn(entries));
  const within = (maxBytes) => lokiSource({ kind: 'loki', url }, sectionContext({ maxBytes }));
  expect(await bodies(within(8000))).toEqual(entries.map(({ line }) => line));
  await expect(bodies(within(900))).rejects.toMatchObject({ code: 'api-answer-too-large' });
});

test('names its tenant, and says what to fix', async () => {
  const limits = { tenant: 'team-a' };
  expect(await bodies(await sourceOf([entry('paid')], limits, limits))).toEqual(['paid']);
  await expect((await sourceOf([], limits)).check()).rejects.toMatchObject({
    code: 'loki-needs-tenant',
  });
  await expect((await sourceOf([], {}, { selector: '{a=b}' })).check()).rejects.toThrow(
    'parse error',
  );
  const other = await serve(() => reply(404));
  await expect(sourceAt(other.url).check()).rejects.toMatchObject({ code: 'api-wrong-kind' });
});
