import fc from 'fast-check';
import { expect, test } from 'vitest';
import { T0 } from '../../library/testing/exports';
import { fileOf, importFile, problemsOf } from '../../library/testing/results';
import { storeOf, storeOfPaths } from '../../library/testing/stores';
import { wholeRows } from '../../store/queries/logRows';
import { sharedFile } from '../../testing/files';

const MS = T0 * 1000;
const ISO = '2025-03-01T10:00:00Z';
const linesOf = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const allRows = (store) =>
  wholeRows(
    store,
    Array.from({ length: store.summary.logs.kept }, (_, position) => position),
  );
const read = async (content, name = 'pay.log') => storeOfPaths([await fileOf(content, name)]);

test('the usual loggers are read by their own names, in one file', async () => {
  const loggers = [
    [
      { level: 40, time: MS, pid: 1, hostname: 'cart-7d9f8b6c5d-m5w7t', msg: 'pino' },
      { level: 'warning', pod: 'cart-7d9f8b6c5d-m5w7t', service: 'cart' },
    ],
    [
      { name: 'mailer', hostname: 'ip-10-0-1-7', pid: 1, level: 50, time: ISO, msg: 'bunyan' },
      { level: 'error', service: 'mailer', node: 'ip-10-0-1-7' },
    ],
    [
      { level: 'panic', ts: T0 + 0.0004, msg: 'zap', trace_id: '000', name: 'x' },
      { level: 'fatal', service: 'pay', traceId: null },
    ],
    [
      {
        '@timestamp': ISO,
        log: { level: 'DEBUG' },
        message: 'ecs',
        service: { name: 'stock' },
        trace: { id: 'ab' },
      },
      { level: 'debug', service: 'stock', traceId: 'ab' },
    ],
    [
      { '@t': '2025-03-01T11:00:00+01:00', '@mt': '{Who} log', Who: 'seri' },
      { level: 'info', text: 'seri log' },
    ],
    [
      { Timestamp: `${T0}000000000`, Message: 'dotnet', TraceId: 'T', SpanId: 'S', Level: 'Error' },
      { level: 'error', text: 'dotnet', traceId: 'T', spanId: 'S' },
    ],
    [
      {
        time: ISO,
        log: '{"level":"warn"}\n',
        kubernetes: { pod_name: 'db-0', namespace_name: 'prod' },
      },
      { level: 'warning', service: 'db', namespace: 'prod', text: '{"level":"warn"}' },
    ],
    [{ t: { $date: ISO }, s: 'E', msg: 'mongo' }, { level: 'error' }],
    [{ t: { $date: ISO }, s: 'D2', msg: 'mongo' }, { level: 'debug' }],
    [{ time: ISO, s: 'E', msg: 'east' }, { level: 'none' }],
    [
      { time: ISO, player: { level: 50 } },
      { level: 'none', text: `{"time":"${ISO}","player":{"level":50}}` },
    ],
  ];
  const store = await read(linesOf(loggers.map(([line]) => line)));
  const rows = await allRows(store);
  // Only the row of zap is later, by a part of a millisecond.
  rows.splice(2, 0, rows.pop());
  expect(rows).toMatchObject(
    loggers.map(([{ msg, message }, row]) => ({ time: MS, text: msg ?? message, ...row })),
  );
  expect(store.summary).toMatchObject({ format: 'json-logs', problems: [], assumptions: [] });
});

test('a number in `time` gives way to a field that can only be a time', async () => {
  const rows = [
    { ts: T0, time: 1_500_000_000 },
    { '@t': ISO, time: 12.5 },
    { time: MS, ts: 3 },
    { time: ISO, ts: T0 + 60 },
    { time: MS, date: '2020-01-01 00:00:00' },
  ];
  expect(await allRows(await read(linesOf(rows)))).toMatchObject(rows.map(() => ({ time: MS })));
});

test('an access record that states no level is an error if its status is 5xx', async () => {
  const lines = [
    [{ request: 'GET /a', status: 502 }, 'error'],
    [{ request_uri: '/a', status: '500' }, 'error'],
    [{ method: 'POST', response_code: 503 }, 'error'],
    [{ RequestPath: '/a', DownstreamStatus: 504, OriginStatus: 0 }, 'error'],
    [{ http: { response: { status_code: 599 } }, url: { path: '/a' } }, 'error'],
    [{ 'http.response.status_code': 500, 'http.request.method': 'GET' }, 'error'],
    [{ attributes: { 'http.status_code': 500, 'http.url': 'https://a/b' } }, 'error'],
    [{ method: 'Pay', path: '/a', status: 'failed', statusCode: 500 }, 'error'],
    [{ request: 'GET /a', status: 200, bytes: 512 }, 'none'],
    [{ request: 'GET /a', status: 404 }, 'none'],
    [{ request: 'GET /a', status: 5000, bytes: 512 }, 'none'],
    [{ request: 'GET /a', status: 502, level: 'info' }, 'info'],
    [{ request: 'GET /a', status: 502, msg: 'WARN tried again' }, 'warning'],
    [{ order: 7, status: 503 }, 'none'],
    [{ order: 7, status: 503, method: 'card', request: { id: 1 } }, 'none'],
  ];
  const text = linesOf(lines.map(([line]) => ({ time: ISO, ...line })));
  const rows = await allRows(await read(`${text}{"path":"/a","status":500,"cut}\n`));
  expect(rows.map(({ level }) => level)).toEqual([...lines.map(([, level]) => level), 'none']);
});

test.each([
  ['logfmt', `time=${ISO} msg=served method=GET path=/a status=502\n`],
  [
    "Loki's answer",
    JSON.stringify({
      status: 'success',
      data: {
        resultType: 'streams',
        result: [
          { stream: { app: 'web' }, values: [[`${T0}000000000`, '{"path":"/a","status":502}']] },
        ],
      },
    }),
  ],
])('a server error in %s is an error too', async (_, text) => {
  expect(await allRows(await read(text))).toMatchObject([{ level: 'error' }]);
});

test('a time in two parts is joined, and a status is a level only if it is a level word', async () => {
  const store = await read(
    linesOf([
      {
        instant: { epochSecond: T0, nanoOfSecond: 900_000_000 },
        message: 'log4j',
        status: 'Error',
      },
      { date: '2025-03-01', time: '10:00:05Z', msg: 'split', status: 3 },
      { date: '2024-01-01', time: '2025-03-01T10:00:06Z', msg: 'whole', status: 'critical' },
      { ts: T0 + 7, msg: 'stated', level: 'info', status: 'error' },
    ]),
  );
  expect((await allRows(store)).map(({ time, level }) => [time - MS, level])).toEqual([
    [900, 'error'],
    [5000, 'none'],
    [6000, 'none'],
    [7000, 'info'],
  ]);
});

test('a text line, a joined file and half an emoji keep their own times', async () => {
  const store = await read(
    [
      `{"ts":${T0},"msg":"first"}`,
      `{"ts":${T0},"msg":"second"}`,
      `{"ts":${T0},"msg":"third"}`,
      '2025-03-01T10:00:01.5Z ERROR own time',
      '[2025/03/01 11:00:02 +0100] with a zone',
      '2025/03/01 18:00:02 no zone',
      `\uFEFF{"ts":${T0 + 3},"msg":"joined"}`,
      String.raw`{"ts":${T0 + 4},"msg":"cut \ud83d"}`,
      '',
    ].join('\n'),
  );
  expect((await allRows(store)).map(({ time, text }) => [time - MS, text.slice(-6)])).toEqual([
    [0, 'first'],
    [0, 'second'],
    [0, 'third'],
    [1500, 'n time'],
    [2000, 'a zone'],
    [2000, 'o zone'],
    [3000, 'joined'],
    [4000, 'cut \uFFFD'],
  ]);
  expect(store.summary).toMatchObject({ format: 'json-logs', problemCount: 0 });
});

test('a list of entries with nested messages is a log', async () => {
  const resource = { labels: { pod_name: 'cart-0', namespace_name: 'shop' } };
  const entries = [{ protoPayload: {} }, { jsonPayload: { msg: 'one' } }, { textPayload: 'two' }];
  const list = entries.map((entry) => ({ timestamp: ISO, resource, ...entry }));
  const rows = await allRows(await read(JSON.stringify(list), 'entries.json'));
  expect(rows.slice(1)).toMatchObject(
    ['one', 'two'].map((text) => ({ text, pod: 'cart-0', namespace: 'shop' })),
  );
});

const ID = 'a1'.repeat(16);
const PATH = `projects/shop/traces/${ID}`;

test.each([
  [{ trace: PATH, spanId: 'b2' }, ID, 'b2'],
  [{ 'logging.googleapis.com/trace': PATH, 'logging.googleapis.com/spanId': 'b2' }, ID, 'b2'],
  [{ trace: ID }, ID, null],
  [{ Trace: ID }, ID, null],
  [{ trace_id: '-', span_id: '-', trace: PATH }, ID, null],
  [{ trace: PATH, trace_id: 'c3' }, 'c3', null],
  [{ trace: `projects/shop/traces/${'0'.repeat(32)}` }, null, null],
  [{ trace: `Error: lost\n    at ${ID}` }, null, null],
  [{ trace: true }, null, null],
])("Google Cloud's %j gives the ids %s and %s, beside a line of ECS", async (line, ...ids) => {
  const lines = [line, { trace: { id: 'ecs' }, ecs: 1 }].map((one) => ({ time: ISO, ...one }));
  const rows = await allRows(await read(linesOf(lines)));
  expect(rows.map(({ traceId, spanId }) => [traceId, spanId])).toEqual([ids, ['ecs', null]]);
});

test("a journal's message is read from its bytes", async () => {
  const cases = [
    [[...Buffer.from('\x1b[31mERROR\x1b[0m\t订单\n')], 'ERROR\t订单', 'error'],
    [[...Buffer.from('caf\xe9 open', 'latin1')], 'caf\uFFFD open', 'none'],
    ['[104,105]', '[104,105]', 'none'],
    [[104, 300], '[104,300]', 'none'],
    [['a', 'b'], '["a","b"]', 'none'],
  ];
  const lines = cases.map(([MESSAGE]) => ({ __REALTIME_TIMESTAMP: `${MS}000`, MESSAGE }));
  const rows = await allRows(await read(linesOf(lines).replaceAll(',109,', ', 109, ')));
  expect(rows.map(({ text, level }) => [text, level])).toEqual(cases.map((one) => one.slice(1)));
});

test('every field is kept under its dotted path, with all its digits', async () => {
  const line = `{"time":"${ISO}","msg":"a","id":12345678901234567891,"http":{"status":500,"tags":[1,"b"]},"http.status":"x","no":null,"__proto__":1}`;
  const [{ attributes }] = await allRows(await read(line));
  expect(Object.entries(attributes)).toEqual([
    ['time', ISO],
    ['msg', 'a'],
    ['id', '12345678901234567891'],
    ['http.status', 500],
    ['http.tags', '[1,"b"]'],
    ['http.status (2)', 'x'],
    ['no', null],
    ['__proto__', 1],
  ]);
});

test('a line with NaN, Infinity or a last comma keeps its fields', async () => {
  const line = `{"time":"${ISO}","msg":"a \\" NaN,}","loss":NaN,"low":-Infinity,"step":1,}\n`;
  const [{ attributes }] = await allRows(await read(line));
  expect(attributes).toEqual({
    time: ISO,
    msg: 'a " NaN,}',
    loss: 'NaN',
    low: '-Infinity',
    step: 1,
  });
});

test('other lines keep their place, and broken ones are kept and reported', async () => {
  const row = (second, msg) => JSON.stringify({ time: MS + 1000 * second, msg });
  const lines = [
    'starting',
    row(0, 'a'),
    row(0, 'a'),
    '',
    'panic: boom',
    '\tmain.go:1',
    '{"time":"soon","msg":"b"}',
    row(5, 'c'),
    '{"time":17',
  ];
  const store = await read(`\uFEFF${lines.join('\r\n')}`);
  expect((await allRows(store)).map(({ time, text }) => `${time - MS} ${text}`)).toEqual([
    '0 starting',
    '0 a',
    '0 a',
    '0 panic: boom',
    '0 \tmain.go:1',
    '0 b',
    '5000 c',
    '5000 {"time":17',
  ]);
  expect(problemsOf(store)).toEqual([
    expect.stringMatching(/^7: .*"soon" is no time/),
    expect.stringMatching(/^9: .*not valid JSON/),
  ]);
});

test('a list of rows, and indented rows, are read as lines are', async () => {
  const rows = [
    { time: ISO, message: 'a' },
    { time: ISO, message: 'b' },
  ];
  const indented = rows.map((row) => JSON.stringify(row, null, 2)).join('\n');
  for (const text of [JSON.stringify(rows), JSON.stringify(rows, null, 2), indented]) {
    expect((await importFile(text, 'pay.json')).messages).toEqual(['a', 'b']);
  }
});

test('JSON that is no log is refused with its start and with what opens, and is no row among others', async () => {
  await expect(importFile('{"name": "shop", "version": 2}', 'package.json')).rejects.toThrow(
    /package.json is in no known format. It starts: .*shop.*These open: .*jaeger/,
  );
  const { summary } = await storeOf({
    logs: [{}],
    files: { 'notes.txt': 'Use:\n{"a":1}\n{"b":2}\n' },
  });
  expect(summary).toMatchObject({ logs: { read: 1 }, problems: [] });
});

test('any rows come back whole, in time order and then in the order of the file', async () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1 }).map((value) => `m${value}`);
  const row = fc.record({
    time: fc.integer({ min: MS, max: MS + 20 }),
    msg: text,
    extra: fc.oneof(text, fc.integer(), fc.boolean()),
  });
  const rows = fc.sample(row, { seed: 1, numRuns: 500 });
  expect(await allRows(await read(linesOf(rows)))).toMatchObject(
    rows
      .toSorted((a, b) => a.time - b.time)
      .map((one) => ({ time: one.time, text: one.msg, attributes: { ...one } })),
  );
});

test('any damage leaves each line a row', async () => {
  const key = fc.constantFrom(
    'time',
    'Time',
    'msg',
    'level',
    'log',
    'service',
    '@mt',
    'trace',
    "o'",
    '',
    'kubernetes',
    't',
  );
  const whole = fc
    .dictionary(
      key,
      fc.oneof(fc.jsonValue(), fc.constantFrom(1e300, -1, ISO, '{a}{', '0001-01-01T00:00:00Z')),
    )
    .map((row) => JSON.stringify(row));
  const damaged = fc
    .tuple(whole, fc.nat(40), fc.string({ unit: 'binary' }))
    .map(([line, at, junk]) => `{${line.slice(1, at)}${junk}${line.slice(at + 1)}`);
  const lines = [
    ...Array(200).fill(JSON.stringify({ time: ISO, msg: 'a' })),
    ...fc
      .sample(fc.oneof(whole, damaged), { seed: 2, numRuns: 3000 })
      .map((line) => line.replace(/[\r\n]/g, ' ')),
    `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`,
  ];
  const store = await read(lines.join('\n'));
  expect(await allRows(store)).toHaveLength(lines.length);
});

test('many distinct messages keep their order, levels and colours', async () => {
  const count = 80_000;
  const rows = Array.from({ length: count }, (_, n) => ({
    time: MS + count - n,
    msg: n ? `m${n}` : '\x1b[31mERROR: last',
  }));
  const store = await read(linesOf(rows));
  expect(await wholeRows(store, [0, count - 1])).toMatchObject([
    { text: `m${count - 1}`, level: 'none', attributes: { time: MS + 1 } },
    { text: 'ERROR: last', level: 'error', raw: '\x1b[31mERROR: last' },
  ]);
});

test.skipIf(!sharedFile('data/specimens')).each([
  ['bunyan.jsonl', { debug: 9, info: 1 }],
  ['ecs.jsonl', { debug: 1, info: 1, warning: 1, error: 1, fatal: 1 }],
  ['zap-caddy.jsonl', { info: 4 }],
])('the real %s', async (name, levels) => {
  const rows = await allRows(await storeOfPaths([sharedFile(`data/specimens/${name}`)]));
  const groups = Object.entries(Object.groupBy(rows, ({ level }) => level));
  expect(Object.fromEntries(groups.map(([level, some]) => [level, some.length]))).toEqual(levels);
});
