import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { termText } from '@contract/query/edit';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { T0 } from '../../library/testing/exports';
import { storeOf } from '../../library/testing/stores';
import { scratchFolder } from '../../testing/files';
import { knownFieldTable } from '../queries/fieldTables';
import { countLogs } from '../queries/logMatches';
import { queryHelpQueries } from '../queries/queryHelp';
import { Store } from '../store';
import { NO_LOG_FILTER } from '../../library/testing/logFilter';
import { findLogs as searchLogs } from '../queries/logSearch';
import { logQuerySql } from './logQuery';
import { spanQuerySql } from './spanQuery';

const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const timed = (rows) => rows.map((row, n) => ({ time: (T0 + n) * 1000, ...row }));

async function numbersOf(store, select, { sql, params }) {
  const rows = await store.all(
    `${select} WHERE ${sql} ORDER BY n`,
    params,
    z.object({ n: z.int() }),
  );
  return rows.map(({ n }) => n);
}
/** A count and a screen's search each take shortcuts of their own, and must find the same. */
async function findLogs(store, query) {
  const found = await numbersOf(store, 'SELECT position AS n FROM logs', logQuerySql(query));
  const range = { start: 0, end: Number.MAX_SAFE_INTEGER };
  expect(await countLogs(store, { ...NO_LOG_FILTER, range, query }), query).toBe(found.length);
  const { positions } = await searchLogs(store, { ...NO_LOG_FILTER, range, query });
  expect(positions.slice(0, positions.count), query).toEqual(found);
  return found;
}
const findSpans = (store, query) =>
  numbersOf(store, `SELECT start_us // 1000000 - ${T0} AS n FROM spans`, spanQuerySql(query));

async function expectEach(find, store, cases) {
  const found = {};
  for (const query of Object.keys(cases)) found[query] = await find(store, query);
  expect(found).toEqual(cases);
}

const anyValue = (value) =>
  Array.isArray(value)
    ? { arrayValue: { values: value.map(anyValue) } }
    : typeof value === 'object'
      ? { kvlistValue: { values: pairs(value) } }
      : { [typeof value === 'number' ? 'intValue' : 'stringValue']: String(value) };
const pairs = (object) =>
  Object.entries(object).map(([key, value]) => ({ key, value: anyValue(value) }));

function storeOfSpans(spans) {
  const nanos = (n, ms = 0) => String(BigInt((T0 + n) * 1000 + ms) * 1_000_000n);
  const resourceSpans = spans.map(({ service = 'cart', ms = 1, attributes = {}, ...span }, n) => ({
    resource: { attributes: pairs({ 'service.name': service, zone: `zone-${n}` }) },
    scopeSpans: [
      {
        spans: [
          {
            traceId: String(n + 1).padStart(32, '0'),
            spanId: String(n + 1).padStart(16, '0'),
            name: 'work',
            startTimeUnixNano: nanos(n),
            endTimeUnixNano: nanos(n, ms),
            attributes: pairs(attributes),
            ...span,
          },
        ],
      },
    ],
  }));
  return storeOf({ files: { 'spans.json': JSON.stringify({ resourceSpans }) } });
}

test('the fields of log rows', async () => {
  const rows = timed([
    { msg: '100% of a_b', level: 'WARN', trace_id: '00AB-CD', http: { status: 500 }, v: '1.10' },
    { msg: '1000 of axb', level: 'error', 'http.status': '404', tags: ['a', 'B c'], v: 1.1 },
    { msg: '支付失败 ΟΔΟΣ', items: [{ sku: 'x' }, { sku: 'y' }], url: 'http://a/b?c', v: null },
    { msg: "it's", level: 30, id: 'LONG', HTTP: { 'Req.Id': '' }, at: '2025-03-02T01:00:00Z' },
  ]);
  const text = jsonLines(rows).replace('"LONG"', '9007199254740993');
  await expectEach(findLogs, await storeOf({ files: { 'app.jsonl': text } }), {
    '100%': [0],
    'a_b*': [0],
    'a?b': [0, 1],
    '"of a" -axb': [0],
    '失败 οδοσ': [2],
    "message:it's": [3],
    'level:warn': [0],
    'LEVEL:Warning': [0],
    'level:>=warn': [0, 1],
    'level:none': [2],
    'NOT level:error': [0, 2, 3],
    'attributes.level:30': [3],
    'trace:0xabcd': [0],
    'NOT trace:*': [1, 2, 3],
    'http.status:>=404': [0, 1],
    'http.status:{404 TO 500]': [0],
    'NOT http.status:500': [1, 2, 3],
    'http.status:(404 OR 5*)': [0, 1],
    'http:*': [0, 3],
    'http.req.id:""': [3],
    'tags:"b C"': [1],
    'tags:(a AND b*)': [1],
    'items.sku:y': [2],
    'url:http://a/b?c': [2],
    [termText('tags', '["a","B c"]')]: [1],
    [termText('items', '[{"sku":"x"},{"sku":"y"}]')]: [2],
    '*:(A/b OR 100%)': [0, 2],
    '*:sku': [],
    'v:1.1': [1],
    'v:*': [0, 1],
    'id:9007199254740993': [3],
    'id:9007199254740992': [],
    'id:>9007199254740992': [3],
    'at:>2025-03-02': [3],
    '"x\'); --":"$q0"': [],
  });
});

test('a message that is itself structured has fields', async () => {
  const inner = JSON.stringify({ message: 'paid "in full"', 'http.status': 200 });
  const messages = ['severity:INFO,message:ok', inner, JSON.stringify({ log: inner }), '{"cut'];
  const store = await storeOf({ logs: messages.map((message, n) => ({ time: T0 + n, message })) });
  await expectEach(findLogs, store, {
    'severity:info': [0],
    'http.status:200': [1, 2],
    'NOT http.status:*': [0, 3],
    'cut:*': [],
    '"paid \\"in"': [1, 2],
  });
});

test('a path is found however its JSON is spaced and ordered', async () => {
  const lines = [
    `{"time": ${T0}, "Req" : {"other": {"ms": 1}, "MS" : 5}}`,
    `{"time": ${T0 + 1}, "ms": 5, "req": {}}`,
    `{"time": ${T0 + 2}, "req.ms": 5, "items": 2}`,
  ];
  const logs = await storeOf({ files: { 'app.jsonl': lines.join('\n') } });
  await expectEach(findLogs, logs, { 'req.ms:5': [0, 2], 'req.ms:1': [], 'ms:5': [1] });

  const attributes = pairs({ user: { role: 'a' } }).map(({ key, value }) => ({ value, key }));
  const spans = await storeOfSpans([{ events: [{ name: 'seen', attributes }] }, {}]);
  await expectEach(findSpans, spans, { 'user.role:a': [0] });
});

test('the fields of spans', async () => {
  const events = [{ name: 'exception', attributes: pairs({ 'exception.type': 'Timeout' }) }];
  const store = await storeOfSpans([
    { name: 'GET /order/4711', kind: 2, ms: 1500, attributes: { 'http.status_code': 503 } },
    { name: 'Charge', service: 'pay', kind: 3, ms: 100, events },
    { attributes: { user: { roles: ['a', 'b'] } } },
  ]);
  await expectEach(findSpans, store, {
    'order OR PAY': [0, 1],
    'operation:charge': [1],
    'operation:"GET /order/{id}"': [0],
    'duration:>100ms': [0],
    'duration:0.1s': [1],
    'duration:[1ms TO 100ms]': [1, 2],
    'status:error status:>=500 status:503 error:true': [0],
    'status:ok': [1, 2],
    'kind:client': [1],
    'NOT kind:server': [1, 2],
    'trace:2 span:0x02': [1],
    'http.status_code:5*': [0],
    'user.roles:b': [2],
    '*:(timeout OR zone-2)': [1, 2],
    '*:zone*type': [],
    'zone:zone-1 exception.type:timeout': [1],
  });
});

test('a key may be repeated, spelled in many ways, or be all that a line is asked for', async () => {
  const lines = [
    '"try": 1, "try": 2, "tags": ["a", "b"]',
    '"user": {"id": 1}, "User": {"ID": 2}, "USER.id": 3',
    '"zone": "a", "Zone": "b", "ZONE": "c", "zOne": "d", "zoNe": "e"',
    '"x-": 1, "@y": {"0": NaN}, "0": 5, "attributes": {"user": {"id": 4}}',
  ].map((members, n) => `{"time": ${T0 + n}, "msg": "m", ${members}}`);
  const store = await storeOf({ files: { 'app.jsonl': `${lines.join('\n')}\n{"user": {"id": 1` } });
  await expectEach(findLogs, store, {
    'try:1 try:2 tags:b': [0],
    'user.id:1 user.id:2 user.id:3': [1],
    'attributes.user.id:(2 OR 4)': [1, 3],
    'zone:e': [2],
    'x-:1': [3],
    '@y.0:*': [3],
    '"0":5': [3],
    'NOT absent:*': [0, 1, 2, 3, 4],
  });
});

test("a row's level, pod and service are tested as they are stored", async () => {
  const rows = timed([
    { msg: 'a', service: 'cart', pod: 'cart-1', level: 'info' },
    { msg: 'b', service: '\ufeffcart' },
  ]);
  const store = await storeOf({ files: { 'app.jsonl': jsonLines(rows) } });
  await expectEach(findLogs, store, {
    'level:*': [0],
    'NOT level:*': [1],
    'level:none': [1],
    'NOT pod:cart-?': [1],
    'service:(cart OR "")': [0],
  });
});

test('a text is found in a structured message however that escapes it', async () => {
  const messages = [
    String.raw`{"msg": "GET \/api\/query"}`,
    String.raw`{"msg": "GET /api/\u0071uery"}`,
    'get /API/Query',
    'GET /api/ query',
  ];
  const store = await storeOf({ logs: messages.map((message, n) => ({ time: T0 + n, message })) });
  await expectEach(findLogs, store, { '"/api/query"': [0, 1, 2], '"api/ quer"': [3] });
});

async function withoutTable(current, table) {
  const home = scratchFolder();
  const { path: from } = await current.one(
    'SELECT path FROM duckdb_databases() WHERE database_name = current_database()',
    [],
    z.object({ path: z.string() }),
  );
  const path = join(home, 'older.duckdb');
  copyFileSync(from, path);
  const older = await DuckDBInstance.create(path);
  const connection = await older.connect();
  await connection.run(`DROP TABLE ${table}`);
  connection.closeSync();
  older.closeSync();
  const store = await Store.open(path, home);
  onTestFinished(() => store.close());
  return store;
}

test('a store from before resources were shared can be queried', async () => {
  const store = await withoutTable(await storeOf({ spans: [{}] }), 'resources');
  expect(await findSpans(store, 'NOT zone:a')).toEqual([0]);
});

test("a store that does not list its lines' keys can be queried", async () => {
  const files = { 'app.jsonl': jsonLines(timed([{ msg: 'a' }, { msg: 'b', user: { id: 1 } }])) };
  const store = await withoutTable(await storeOf({ files }), 'log_keys');
  expect(await findLogs(store, 'user.id:1')).toEqual([1]);
});

test('a line without a message counts once towards the values that are offered', async () => {
  const rows = timed([...'aaabb'].map((zone) => ({ zone, msg: zone === 'a' ? 'm' : undefined })));
  const store = await storeOf({ files: { 'app.jsonl': jsonLines(rows) } });
  const scope = { signal: 'logs', range: store.summary.range };
  expect(await queryHelpQueries['query.values'](store, { scope, field: 'zone', part: '' })).toEqual(
    [
      { value: 'a', count: 3 },
      { value: 'b', count: 2 },
    ],
  );
});

test('fields and values are offered, and a query that misleads gets a notice', async () => {
  const rows = timed([
    { msg: 'a', level: 'info', http: { method: 'GET' }, tags: ['x', 'x', 'y'] },
    { msg: 'b', level: 'warn', 'http.method': 'GET' },
    { msg: '{"http":{"method":"PUT"}}' },
  ]);
  const stores = {
    logs: await storeOf({ files: { 'app.jsonl': jsonLines(rows) } }),
    spans: await storeOfSpans([{ attributes: { db: { system: 'redis' }, kind: 'odd' } }]),
  };
  const range = { start: T0 * 1000, end: (T0 + 9) * 1000 };
  const ask = (signal, name, input) =>
    queryHelpQueries[`query.${name}`](stores[signal], { scope: { signal, range }, ...input });
  const values = async (signal, field, part = '') =>
    (await ask(signal, 'values', { field, part })).map(({ value, count }) => `${value} ${count}`);
  const notices = async (signal, query) =>
    (await ask(signal, 'notices', { query })).map(({ params }) => Object.values(params)[0]);

  expect((await ask('logs', 'fields')).slice(8)).toEqual([
    'http.method',
    'attributes.level',
    'msg',
    'tags',
    'time',
  ]);
  expect(await ask('spans', 'fields')).toEqual(
    expect.arrayContaining(['duration', 'db.system', 'attributes.kind', 'zone']),
  );
  expect(await values('logs', 'http.method')).toEqual(['GET 2', 'PUT 1']);
  expect(knownFieldTable(stores.logs, 'http.method', range)).toBeDefined();
  expect(await values('logs', 'tags')).toEqual(['x 1', 'y 1']);
  expect(await values('logs', 'level', 'WA')).toEqual(['warning 1']);
  expect(await values('spans', 'db.system')).toEqual(['redis 1']);
  expect(await values('spans', 'status')).toEqual(['ok 1']);
  expect(await notices('logs', 'http.method:x tags:z level:warn NOT a "not b"')).toEqual([]);
  expect(await notices('logs', '-http.verb:x node:a level:loud not found')).toEqual([
    'http.verb',
    'node',
    'loud',
    'found',
  ]);
  expect(await notices('spans', 'db.system:x db.name:x duration:>1s')).toEqual(['db.name']);
});

describe('random queries find what a simple evaluator does', () => {
  const word = fc.constantFrom(
    'a',
    'B',
    'ab',
    'a b',
    'a%',
    'a_',
    'x:/y',
    '支付',
    'Ä',
    'q"\\',
    'or',
  );
  const scalar = fc.oneof(word, fc.integer({ min: -2, max: 12 }));
  const value = fc.oneof(scalar, fc.array(scalar, { maxLength: 2 }));
  const some = (members) => fc.record(members, { requiredKeys: [], noNullPrototype: true });
  const attributes = some({
    k: value,
    K: scalar,
    'p.q': value,
    P: some({ q: value, 'r.s': value }),
    'p.r': fc.oneof(some({ S: value }), fc.array(some({ s: scalar }), { maxLength: 2 })),
  });
  const rows = fc.sample(fc.record({ text: word, service: word, attributes }), {
    seed: 1,
    numRuns: 60,
  });

  const leaves = (node, path) =>
    Array.isArray(node)
      ? node.flatMap((item) => leaves(item, path))
      : typeof node === 'object'
        ? Object.entries(node).flatMap(([key, inner]) => leaves(inner, [...path, key]))
        : [[path.join('.').toLowerCase(), node]];
  const valuesOf = (row, field) =>
    field === 'service'
      ? [row.service]
      : leaves(row.attributes, []).flatMap(([path, leaf]) => (path === field ? [leaf] : []));
  const lower = (item) => String(item).toLowerCase();
  const escaped = (item) => String(item).replace(/[ :"\\]/g, '\\$&');

  // Each is a query's text, what it means, and how tightly it binds.
  const on = (field, text, passes) => ({
    text: `${field}:${text}`,
    holds: (row) => valuesOf(row, field).some(passes),
    rank: 2,
  });
  const path = fc.constantFrom('k', 'p.q', 'p.r.s', 'absent');
  const field = fc.oneof(path, fc.constant('service'));
  const number = fc.integer({ min: -2, max: 12 });
  const isNumber = (item) => typeof item === 'number';
  const term = fc.oneof(
    word.map((w) => ({
      text: JSON.stringify(w),
      holds: (row) => lower(row.text).includes(lower(w)),
      rank: 2,
    })),
    fc.tuple(field, scalar).map(([f, v]) => on(f, escaped(v), (x) => lower(x) === lower(v))),
    fc
      .tuple(field, word)
      .map(([f, v]) => on(f, `${escaped(v)}*`, (x) => lower(x).startsWith(lower(v)))),
    fc
      .tuple(field, scalar, scalar)
      .map(([f, ...vs]) =>
        on(f, `(${vs.map((v) => JSON.stringify(v)).join(' OR ')})`, (x) =>
          vs.map(lower).includes(lower(x)),
        ),
      ),
    field.map((f) => on(f, '*', () => true)),
    fc.tuple(path, number).map(([f, n]) => on(f, `>=${n}`, (x) => isNumber(x) && x >= n)),
    fc
      .tuple(path, number, number)
      .map(([f, a, b]) => on(f, `{${a} TO ${b}]`, (x) => isNumber(x) && x > a && x <= b)),
  );
  const atLeast = (rank, part) => (part.rank < rank ? `(${part.text})` : part.text);
  const { query } = fc.letrec((tie) => ({
    query: fc.oneof({ maxDepth: 3 }, term, tie('not'), tie('and'), tie('or')),
    not: fc.tuple(fc.constantFrom('NOT ', '!'), tie('query')).map(([not, a]) => ({
      text: not + atLeast(2, a),
      holds: (row) => !a.holds(row),
      rank: 2,
    })),
    and: fc.tuple(tie('query'), fc.constantFrom(' ', ' AND '), tie('query')).map(([a, and, b]) => ({
      text: atLeast(1, a) + and + atLeast(1, b),
      holds: (row) => a.holds(row) && b.holds(row),
      rank: 1,
    })),
    or: fc.tuple(tie('query'), tie('query')).map(([a, b]) => ({
      text: `${a.text} or ${b.text}`,
      holds: (row) => a.holds(row) || b.holds(row),
      rank: 0,
    })),
  }));

  const check = (find, store) =>
    fc.assert(
      fc.asyncProperty(query, async ({ text, holds }) => {
        const expected = rows.flatMap((row, n) => (holds(row) ? [n] : []));
        expect(await find(store, text), text).toEqual(expected);
      }),
      { seed: 2, numRuns: 40 },
    );

  test('in JSON logs', async () => {
    const lines = rows.map(({ text, service, attributes }) => ({
      msg: text,
      service,
      ...attributes,
    }));
    await check(findLogs, await storeOf({ files: { 'app.jsonl': jsonLines(timed(lines)) } }));
  });

  test('in OTLP spans', async () => {
    // A bare word is also sought in a span's service.
    const spans = rows.map(({ text, attributes }) => ({ name: text, service: '-', attributes }));
    const named = spans.map((span, n) => ({
      ...span,
      attributes: { ...span.attributes, owner: rows[n].service },
    }));
    await check(
      (store, text) => findSpans(store, text.replaceAll('service:', 'owner:')),
      await storeOfSpans(named),
    );
  });
});
