import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../store/limits';
import { damagedText } from '../testing/damagedText';
import { recordRows } from '../testing/recordedRows';
import { criLog, dockerLog } from './containerLogs';
import { TEXT_LOGS } from './textLogs';

const T = Date.UTC(2025, 2, 10, 10) * 1000;
const ISO = '2025-03-10T10:00:00.000000000Z';
const ZONELESS = { micros: T, lacks: 'zone' };
const YEARLESS = { micros: Date.UTC(2000, 2, 10, 10) * 1000, lacks: 'year' };
const KLOG = 'E0310 10:00:00.000000       1 sync.go:88] queue is full';
const ACCESS = '10.0.0.1 - ann [10/Mar/2025:11:00:00 +0100] "GET /a?b=1 HTTP/1.1" 503 12';
const docker = (log, stream = 'stdout') => JSON.stringify({ log, stream, time: ISO });

const read = (lines, file) =>
  recordRows(
    [criLog, dockerLog, ...TEXT_LOGS],
    Array.isArray(lines) ? `${lines.join('\n')}\n` : lines,
    file,
  );
const bodies = async (lines, file) => (await read(lines, file)).logs.map(({ body }) => body);
const inFolder = (name) => ({ name, wasChosen: false });

/** For each format, lines and their rows. */
const LINES = {
  'text-logs': {
    '2025-03-10 10:00:00,000 - orders.db - ERROR - lost': {
      time: ZONELESS,
      body: 'orders.db - ERROR - lost',
    },
    '2025-03-10T10:00:00.000Z  INFO 7 --- [main] up': { time: T, body: 'INFO 7 --- [main] up' },
    '2025-03-10T10:00:00Z connection failed: refused': { body: 'connection failed: refused' },
    '2025-03-10T10:00:00.000Z\terror\tpay.go:41\tdeclined': { body: 'error\tpay.go:41\tdeclined' },
    '[2025-03-10 10:00:00,000] WARN slow': { time: ZONELESS, body: 'WARN slow' },
    '[2025-03-10T10:00:00Z INFO  shop] up': { time: T, body: '[INFO  shop] up' },
    'INFO  [main] 2025-03-10 10:00:00,000 up': { time: ZONELESS, body: 'INFO  [main] up' },
    '[ERROR] [2025-03-10 10:00:00] lost': { time: ZONELESS, body: '[ERROR] lost' },
    '\x1b[90m2025-03-10T10:00:00Z\x1b[0m \x1b[32mINF\x1b[0m up': {
      time: T,
      body: '\x1b[32mINF\x1b[0m up',
    },
    '2025/03/10 10:00:00 [error] 29#29: *7 timed out': { body: '[error] 29#29: *7 timed out' },
    '[Mon Mar 10 10:00:00.000000 2025] [core:error] x': { time: ZONELESS, body: '[core:error] x' },
    '1:M 10 Mar 2025 10:00:00.000 # Saving failed': { time: ZONELESS, body: '1:M # Saving failed' },
    '2025-03-10T11:00:00+01:00 orders INFO: up': { body: 'orders INFO: up' },
    '1741600800.000001 up': { time: T + 1, body: 'up' },
    '[1741600800000] up': { time: T, body: 'up' },
    '13/03/2025 10:00:00 up': { time: { micros: T + 72 * 3600e6, lacks: 'zone' }, body: 'up' },
    [`${ISO} \tat a.B.c(B.java:1)`]: { time: T, body: '\tat a.B.c(B.java:1)' },
    [`${ISO} {"msg":"up"}`]: { time: T, body: undefined, fields: '{"msg":"up"}' },
    [`${ISO} ${KLOG}`]: { time: T, level: 'E', body: 'queue is full' },
    [`${ISO} paid trace_id=4bf92f35 parent_span_id=01 spanId: 00f067aa`]: {
      traceId: '4bf92f35',
      spanId: '00f067aa',
    },
    ...Object.fromEntries(
      [
        `INFO [cart,${'a1'.repeat(8)},${'b2'.repeat(8)}] 1 --- [main] a.B : up`,
        ` WARN [,${'a1'.repeat(8)},${'b2'.repeat(8)},true] 1 --- [main] a.B : up`,
      ].map((line) => [`${ISO} ${line}`, { traceId: 'a1'.repeat(8), spanId: 'b2'.repeat(8) }]),
    ),
    [`${ISO}  INFO 1 --- [cart] [  main] [${'a1'.repeat(16)}-${'b2'.repeat(8)}] a.B : up`]: {
      traceId: 'a1'.repeat(16),
      spanId: 'b2'.repeat(8),
    },
    [`${ISO} INFO [cart,,] 1 --- [main] a.B : up`]: { traceId: undefined },
    [`${ISO} INFO 1 --- [main] [${'0'.repeat(32)}-${'0'.repeat(16)}] up`]: { traceId: undefined },
    [`${ISO} INFO 1 --- [main] a.B : merged [${'a1'.repeat(8)},${'b2'.repeat(8)}]`]: {
      traceId: undefined,
    },
    [`${ISO} paid TraceID: 00000000`]: { traceId: undefined },
    [`${ISO} paid traceId=null`]: { traceId: undefined },
  },
  klog: {
    [KLOG]: {
      time: YEARLESS,
      level: 'E',
      body: 'queue is full',
      attributes: { 'thread.id': '1', 'code.file.path': 'sync.go', 'code.line.number': 88 },
    },
    'W20250310 10:00:00.000000 7 a.cc:1] slow': { time: ZONELESS, level: 'W' },
  },
  syslog: {
    'Mar 10 10:00:00 node-a sshd[77]: closed': {
      time: YEARLESS,
      node: 'node-a',
      service: 'sshd',
      body: 'closed',
      attributes: { 'process.pid': '77' },
    },
    '<11>Mar 10 10:00:00 backup: full': { level: '3', service: 'backup', node: undefined },
    'Mar 10 10:00:00 box daemon.err dns[1]: lost': { level: 'err', node: 'box', service: 'dns' },
    '2025-03-10T11:00:00.000000+01:00 node-a kernel: oom': {
      time: T,
      service: 'kernel',
      body: 'oom',
    },
    [`2025-03-10T10:00:00+0000 node-a kubelet[9]: ${KLOG}`]: {
      time: T,
      level: 'E',
      body: 'queue is full',
    },
    '<11>1 2025-03-10T10:00:00Z node-a backup 77 - - [x] full': {
      time: T,
      level: '3',
      body: '[x] full',
    },
    '<14>1 - - - - - -': { time: undefined, node: undefined, service: undefined, body: '' },
    '<165>1 2025-03-10T10:00:00Z n app - ID7 [a@1 b="x\\]\\"" b="y"][c d=""] \uFEFFup': {
      level: '5',
      body: 'up',
      attributes: { 'syslog.facility': 20, 'syslog.msgid': 'ID7', 'a@1.b': 'x]", y', 'c.d': '' },
    },
  },
  'access-logs': {
    [ACCESS]: {
      time: T,
      body: ACCESS,
      level: 'error',
      attributes: {
        'client.address': '10.0.0.1',
        'user.name': 'ann',
        'http.request.method': 'GET',
        'url.original': '/a?b=1',
        'http.response.status_code': 503,
        'http.response.body.size': 12,
      },
    },
    'shop:443 ::1 - - [10/Mar/2025:10:00:00 +0000] "-" 400 - "-" "a \\"b\\"" rt=0.1': {
      level: undefined,
      attributes: {
        'server.address': 'shop:443',
        'user_agent.original': 'a \\"b\\"',
        extra: 'rt=0.1',
      },
    },
  },
  logfmt: {
    'level=warn msg="a \\"b\\"" reason= msg=again': {
      fields: '{"level":"warn","msg":"a \\"b\\"","reason":"","msg_4":"again"}',
    },
    'at=error code=H12 timed out': {
      fields: '{"at":"error","code":"H12"}',
      body: 'at=error code=H12 timed out',
    },
  },
  'kubectl-logs': {
    [`[pod/cart-0/server] ${ISO} 2020-01-01 00:00:00 up`]: {
      time: T,
      pod: 'cart-0',
      body: '2020-01-01 00:00:00 up',
      attributes: { 'k8s.container.name': 'server' },
    },
    [`[pod/cart-0/server] ${KLOG}`]: { time: YEARLESS, pod: 'cart-0', body: 'queue is full' },
    '[pod/cart-0/server] {"msg":"up"}': { pod: 'cart-0', fields: '{"msg":"up"}' },
  },
  'compose-logs': {
    [`cart-1  | ${ISO} up`]: { time: T, pod: 'cart-1', body: 'up' },
    '\x1b[36mcart_1  |\x1b[0m up': { service: 'cart', body: 'up' },
  },
  cri: {
    [`${ISO} stdout F ${ISO}  INFO [cart,${'a1'.repeat(8)},${'b2'.repeat(8)}] 1 --- [main] up`]: {
      traceId: 'a1'.repeat(8),
      spanId: 'b2'.repeat(8),
    },
    [`${ISO} stderr F level=warn msg=slow`]: {
      time: T,
      fields: '{"level":"warn","msg":"slow"}',
      attributes: { stream: 'stderr' },
    },
  },
  'docker-json': { [docker(`${ACCESS}\r\n`)]: { time: T, body: ACCESS, level: 'error' } },
};
const CASES = Object.entries(LINES).flatMap(([format, rows]) =>
  Object.entries(rows).map(([line, row]) => ({ format, line, row })),
);

test.each(CASES)('$format: $line', async ({ format, line, row }) => {
  const found = await read([line], inFolder('saved'));
  expect(found).toMatchObject({ formats: [format], logs: [row], problems: [] });
});

describe('records', () => {
  const TRACE = ['java.io.IOException: lost', '\tat a.B.c(B.java:1)', '', 'Caused by: x'];

  test('after a full time stamp, a stack trace is part of its first line', async () => {
    const stamp = '2025-03-10 10:00:00 ';
    const frames = Array(40).fill('main.(*cart).add(0x1)\n\t/src/cart.go:7');
    const panic = ['panic: nil map', '', 'goroutine 1 [running]:', ...frames];
    expect(
      await bodies(['cut', 'banner', `${stamp}failed`, ...TRACE, '', `${stamp}up`, ...panic]),
    ).toEqual(['cut', 'banner', ['failed', ...TRACE].join('\n'), 'up', panic.join('\n')]);
  });

  test.each([(pod) => `[pod/${pod}/c] `, (pod) => `${pod}  | `])(
    "behind a prefix, a stack trace is part of its own container's record",
    async (prefix) => {
      const [a, b, c] = ['a-1', 'b-1', 'c-1'].map(prefix);
      const stamp = '2025-03-10 10:00:00 ';
      const others = [`${b}${stamp}up`, `${c}${KLOG}`, `${b}${stamp}ok`, `${c} more`];
      const trace = TRACE.flatMap((line, index) => [others[index], a + line]);
      expect(await bodies([`${a}${stamp}failed`, ...trace])).toEqual([
        ['failed', ...TRACE].join('\n'),
        'up',
        'queue is full',
        'ok',
        ' more',
      ]);
    },
  );

  test("java.util.logging's second line gives the level", async () => {
    const { logs } = await read(['Mar 10, 2025 10:00:00 AM a.B run', 'INFO: up']);
    expect(logs).toMatchObject([{ time: ZONELESS, level: 'INFO', body: 'a.B run\nINFO: up' }]);
  });

  test('a record past the limit goes on in another row', async () => {
    const frames = Array(3).fill(` ${'x'.repeat(LIMITS.recordLength * 0.4)}`);
    expect(await bodies([`${ISO} failed`, ...frames])).toEqual([
      ['failed', frames[0], frames[1]].join('\n'),
      frames[2],
    ]);
  });

  test.each([KLOG, 'Mar 10 10:00:00 node-a java[1]: failed', 'Mar 10 10:00:00 failed', 'no time'])(
    'each line stays a row after %s',
    async (first) => {
      const { logs } = await read([first, ...TRACE, 'Caused by: x']);
      expect(logs.slice(1)).toEqual(
        [...TRACE.filter(Boolean), 'Caused by: x'].map((body) => ({ body })),
      );
    },
  );

  test('an impossible time is reported, and a long number is none', async () => {
    const { logs, problems } = await read([`${ISO} a`, '1741600800 rows', '2025-02-30 10:00:00 b']);
    expect(logs).toEqual([
      { time: T, body: 'a\n1741600800 rows' },
      { body: '2025-02-30 10:00:00 b' },
    ]);
    expect(problems).toMatchObject([{ code: 'unread-time', line: 3 }]);
  });

  test('split lines are joined by stream, and an unfinished one is kept', async () => {
    const cri = ['stdout P a ', 'stderr F x', 'stdout P b', 'stdout F ', 'stderr P y'];
    expect(await bodies(cri.map((line) => `${ISO} ${line}`))).toEqual(['x', 'a b', 'y']);
    const parts = [docker('a '), docker('x\n', 'stderr'), docker('b\n'), '{"log":"cu', docker('y')];
    expect(await read(parts)).toMatchObject({
      logs: ['x', 'a b', '{"log":"cu', 'y'].map((body) => ({ body })),
      problems: [{ code: 'odd-line', line: 4 }],
    });
    expect(await bodies([docker('a'), docker('b')])).toEqual(['a', 'b']);
  });
});

describe('recognition', () => {
  test('odd lines at the top change no kind', async () => {
    for (const { format, line } of CASES) {
      const found = await read(
        ['0:00 cut, here', '-- Logs begin --', line, line, line],
        inFolder('a'),
      );
      expect([line, found.formats, found.logs.length]).toEqual([line, [format], 5]);
    }
  });

  test('a date that could be two is refused until its order is known', async () => {
    const lines = ['03/10/2025 10:00:00 up'];
    const timeOf = async (...given) => (await read(...given)).logs[0].time;
    expect((await read(lines)).failure).toMatchObject({ code: 'archive-ambiguous-date' });
    expect((await read(['25/03/10 10:00:00 up'])).failure).toMatchObject({
      code: 'archive-ambiguous-date',
    });
    expect(await timeOf(lines, { options: { dateOrder: 'month-first' } })).toEqual(ZONELESS);
    expect(await timeOf([...lines, '03/13/2025 10:00:00 up'])).toEqual(ZONELESS);
  });

  test('text without times is a log when it is chosen or named like one', async () => {
    const logs = [
      'a.log',
      'a.log.1',
      'a.log-20250310',
      'cart-logs.txt',
      'nohup.out',
      'logs/cart.txt',
    ];
    const others = ['README', 'notes.txt', 'CHANGELOG', 'log.py', 'log-config.yaml', 'logs/README'];
    const opened = [];
    for (const name of [...logs, ...others]) {
      if ((await read(['up', 'up'], inFolder(name))).logs.length === 2) opened.push(name);
    }
    expect(opened).toEqual(logs);
    expect((await read(['up'], { name: 'notes.txt' })).formats).toEqual(['untimed-text']);
  });

  test.each([
    '',
    'time,value\n2025-03-10 10:00:00,100\n2025-03-10 10:01:00,200\n',
    'time\tmessage\n2025-03-10T10:00:00Z\tup\n',
    '<!DOCTYPE html>\n<p>Bad gateway</p>\n',
    '{\n  "a": 1\n}\n',
    '[1, 2]',
    '{"msg":"a"}\n{"msg":"b"}\n',
    JSON.stringify({ log: 'a\n', stream: 'stdout', time: ISO, kubernetes: {} }),
    '\x7fELF\x02\x01\x01\0\0\0\0',
  ])('%j is no text log', async (text) => {
    expect((await read(text, { name: 'a.log' })).formats).toEqual([]);
  });
});

test('what is written is read back', async () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 20 }).map((end) => `said "${end}.`);
  const record = fc.record({ ms: fc.integer({ min: 1e12, max: 2e12 }), body: text, at: fc.nat(6) });
  const writers = [
    (stamp, body) => `[${stamp}] ${body}`,
    (stamp, body) => `[pod/a/b] ${stamp} ${body}`,
    (stamp, body) => `<14>1 ${stamp} n app - - [a b="c"] ${body}`,
    (stamp, body) => `${stamp} node-a app[1]: ${body}`,
    (stamp, body) => `${stamp} level=info msg=${JSON.stringify(body)}`,
    (stamp, body, at) =>
      `${stamp} stdout P ${body.slice(0, at)}\n${stamp} stdout F ${body.slice(at)}`,
    (time, body, at) =>
      [body.slice(0, at), `${body.slice(at)}\n`]
        .map((log) => JSON.stringify({ log, stream: 'stdout', time }))
        .join('\n'),
  ];
  const records = fc.array(record, { minLength: 1 });
  const property = fc.asyncProperty(fc.constantFrom(...writers), records, async (write, rows) => {
    const { logs } = await read(
      rows.map(({ ms, body, at }) => write(new Date(ms).toISOString(), body, at)),
    );
    expect(logs.map(({ time, body, fields }) => [time, body ?? JSON.parse(fields).msg])).toEqual(
      rows.map(({ ms, body }) => [ms * 1000, body]),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a damaged log gives rows or a failure', async () => {
  const texts = CASES.map(({ line }) => `${line}\n`.repeat(3));
  const property = fc.asyncProperty(damagedText(texts), async (bytes) => {
    const { formats, logs, failure } = await read(bytes);
    expect(logs.length > 0).toBe(formats.length > 0 && !failure);
    for (const { time = 0 } of logs) expect(time.micros ?? time).toSatisfy(Number.isInteger);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('long runs of what a pattern repeats are read as text', async () => {
  const starts = [
    'a="',
    'a=1 ',
    '<1>1 - - - - - [a b="',
    'a - - [10/Mar/2025:10:00:00 +0000] "',
    ISO,
  ];
  const lines = starts.flatMap((start) =>
    ['\\"', ' ', 'a, ', '[', '1', 'a=" ', 'trace_id='].map((run) => start + run.repeat(50_000)),
  );
  expect((await read([...Array(9).fill(KLOG), ...lines])).logs).toHaveLength(9 + lines.length);
});
