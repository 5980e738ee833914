import * as fs from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { logFilesSource } from '.';
import { scratchFolder } from '../../testing/files';
import { sectionContext } from '../http/testing/servers';
import { describeLogSource } from '../testing/logBehaviour';
import { all } from '../testing/signalBehaviour';
import { IS_WINDOWS } from '../../testing/systems';
import { BLOCK_BYTES } from './layout';
import { BATCH_BYTES } from './staging';

const T0 = Math.floor(Date.now() / 1000) * 1000 - 1_800_000;
const RANGE = { start: T0, end: T0 + 1_800_000 };
const iso = (millis) => new Date(millis).toISOString();
const from = (first, count) => Array.from({ length: count }, (_, at) => first + at);
/** Three lines share each millisecond. */
const line = (number, padding = '') =>
  `${iso(T0 + Math.floor(number / 3))} INFO ${number} ${padding}\n`;
const lines = (first, count, padding = '') =>
  from(first, count)
    .map((at) => line(at, padding))
    .join('');
const numberOf = ({ body }) => Number(body.split(' ')[1]);
const KILOBYTE = 'x'.repeat(1000);

const sourceIn = (folder, paths, more = {}) =>
  logFilesSource({ kind: 'files', paths, ...more }, sectionContext({ folder }));

function setUp(files, paths = Object.keys(files), more = {}) {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }
  const source = sourceIn(folder, paths, more);
  const rows = (range = RANGE, context = {}) => all(source.read(range, {}, context));
  return { at, source, rows, numbers: async (range) => (await rows(range)).map(numberOf) };
}

describeLogSource('log files', (rows) => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'arena-test-'));
  for (const [pod, own] of Map.groupBy(rows, (row) => row.pod)) {
    const text = own.map(({ time, body }) => `${iso(time / 1000)} ${body}\n`);
    fs.writeFileSync(join(folder, `${pod}.log.1.gz`), gzipSync(text.splice(0, 100).join('')));
    fs.writeFileSync(join(folder, `${pod}.log`), text.join(''));
  }
  return {
    source: sourceIn(folder, ['*.log']),
    broken: sourceIn(folder, ['*.log', 'absent.log']),
    close: () => fs.rmSync(folder, { recursive: true }),
  };
});

test('reads the formats of an archive, each with the origin that its rows or path give', async () => {
  const time = iso(T0);
  const otlp = {
    resource: { attributes: [{ key: 'service.name', value: { stringValue: 'otel' } }] },
    scopeLogs: [{ logRecords: [{ timeUnixNano: `${T0}000000`, body: { stringValue: 'otlp' } }] }],
  };
  const { rows } = setUp(
    {
      'logs/a/app.log': `{"ts":${T0 / 1000},"msg":"json","service":"mail","order":7}\n`,
      'logs/b.csv': `time,message,pod\n${time},table,db-0\n`,
      'logs/cart-1.log': `time=${time} level=warn msg=logfmt\n`,
      'logs/d.json': `${JSON.stringify({ resourceLogs: [otlp] })}\n`,
      'logs/edge.log.zst': zstdCompressSync(`${time} packed\n`),
      [`logs/pods/shop_pay-0_${'a'.repeat(32)}/server/0.log`]: `${time} stdout P c\n${time} stdout F ri\n`,
      'logs/wide.log': Buffer.from(`\uFEFF${time} 宽\n`, 'utf16le'),
    },
    ['logs/**'],
  );
  expect(await rows()).toMatchObject([
    { body: 'json', service: 'mail', fields: expect.stringContaining('"order":7') },
    { body: 'table', service: 'db', pod: 'db-0' },
    { body: 'logfmt', service: 'cart', pod: 'cart-1', level: 'warn' },
    { body: 'otlp', service: 'otel' },
    { body: 'packed', service: 'edge' },
    { body: 'cri', service: 'pay', namespace: 'shop', attributes: { stream: 'stdout' } },
    { body: '宽', service: 'wide' },
  ]);
});

test('follows a growing file, and waits for the end of a half-written line', async () => {
  const { at, numbers } = setUp({ 'cart.log': '' });
  expect(await numbers()).toEqual([]);
  fs.appendFileSync(at('cart.log'), lines(0, 600, KILOBYTE) + line(600).slice(0, -3));
  expect(await numbers()).toEqual(from(0, 600));
  fs.appendFileSync(at('cart.log'), line(600).slice(-3) + line(601).trim());
  expect(await numbers()).toEqual(from(0, 601));
  fs.utimesSync(at('cart.log'), new Date(), new Date(Date.now() - 120_000));
  expect(await numbers()).toEqual(from(0, 602));
});

test('gives each line once at every step of a rotation by renaming and packing', async () => {
  const { at, numbers } = setUp({ 'cart.log': lines(0, 1000, KILOBYTE) });
  const packed = gzipSync(lines(0, 1000, KILOBYTE));
  const steps = [
    [1000, () => undefined],
    [1000, () => fs.renameSync(at('cart.log'), at('cart.log.1'))],
    [1010, () => fs.writeFileSync(at('cart.log'), lines(1000, 10))],
    [1010, () => fs.writeFileSync(at('cart.log.1.gz'), packed.subarray(0, 12))],
    [1010, () => fs.writeFileSync(at('cart.log.1.gz'), packed.subarray(0, packed.length / 2))],
    [1010, () => fs.writeFileSync(at('cart.log.1.gz'), packed)],
    [1010, () => fs.rmSync(at('cart.log.1'))],
  ];
  for (const [count, step] of steps) {
    step();
    if (fs.existsSync(at('cart.log.1.gz')))
      fs.utimesSync(at('cart.log.1.gz'), new Date(), new Date(T0));
    expect(await numbers(), String(step)).toEqual(from(0, count));
  }
});

test('gives each line once at every step of a rotation by copying and truncating', async () => {
  const text = lines(0, 1000, KILOBYTE);
  const { at, numbers } = setUp({ 'cart.log': text });
  const steps = [
    [1000, () => fs.writeFileSync(at('cart.log-20260301'), text.slice(0, 5000))],
    [1000, () => fs.writeFileSync(at('cart.log-20260301'), text)],
    [2500, () => fs.writeFileSync(at('cart.log'), lines(1000, 1500, KILOBYTE))],
    [2500, () => fs.copyFileSync(at('cart.log'), at('cart.log-20260302'))],
    [2500, () => fs.truncateSync(at('cart.log'))],
    // A writer that does not append leaves zeros before its next line.
    [2501, () => fs.writeFileSync(at('cart.log'), '\0'.repeat(100_003) + line(2500))],
  ];
  for (const [count, step] of steps) {
    step();
    expect(await numbers(), String(step)).toEqual(from(0, count));
  }
});

test('goes on in the copy when a file is truncated in the middle of a read', async () => {
  const count = Math.ceil((BATCH_BYTES * 1.1) / 4000);
  const { at, source } = setUp({ 'cart.log': lines(0, count, KILOBYTE.repeat(4)) });
  const found = [];
  for await (const batch of source.read(RANGE)) {
    if (found.length === 0) {
      fs.copyFileSync(at('cart.log'), at('cart.log.1'));
      fs.writeFileSync(at('cart.log'), lines(count, 5));
    }
    found.push(...batch.map(numberOf));
  }
  expect(found).toEqual(from(0, count + 5));
});

test('loses and repeats nothing while a writer goes on and rotates', async () => {
  const { at, numbers } = setUp({ 'cart.log': '' });
  let [written, isReading] = [0, true];
  const writer = (async () => {
    for (let turn = 1; isReading; turn++) {
      fs.appendFileSync(at('cart.log'), lines(written, 10));
      written += 10;
      await sleep(20);
      if (turn % 15 === 0) fs.renameSync(at('cart.log'), at(`cart.log-${20_260_000 + turn}`));
    }
  })();
  try {
    for (let reads = 0; reads < 5 || written < 500; reads++) {
      const before = written;
      const found = await numbers();
      expect(found).toEqual(from(0, Math.max(before, found.length)));
    }
  } finally {
    isReading = false;
    await writer;
  }
});

test('reads only the blocks that hold a range, however far out of order a line is', async () => {
  const { at, numbers, source } = setUp({
    'cart.log': lines(0, 4000, KILOBYTE) + line(31) + lines(4000, 500, KILOBYTE),
  });
  expect(await source.count(T0, RANGE.end)).toBe(4501);
  fs.appendFileSync(at('cart.log'), line(4500));

  await using handle = await open(at('cart.log'));
  const read = vi.spyOn(Object.getPrototypeOf(handle), 'read');
  expect(await numbers({ start: T0 + 10, end: T0 + 10 })).toEqual([30, 31, 32, 31]);
  const bytes = read.mock.calls.reduce((sum, [buffer]) => sum + buffer.length, 0);
  expect(bytes).toBeGreaterThan(BLOCK_BYTES);
  expect(bytes).toBeLessThan(6 * BLOCK_BYTES);
});

test('keeps each stack trace and each split line in one row, across blocks', async () => {
  const trace = `\tat ${'y'.repeat(200)}\n`.repeat(20);
  const part = (at, tag) => `${iso(T0 + at)} stdout ${tag} ${KILOBYTE}\n`;
  const { rows } = setUp({
    'java.log': from(0, 200)
      .map((at) => line(at) + trace)
      .join(''),
    'cri.log': from(0, 200)
      .map((at) => part(at, 'P').repeat(4) + part(at, 'F'))
      .join(''),
  });
  const { java, cri } = Object.groupBy(await rows(), ({ service }) => service);
  expect(java.map(({ body }) => body.split('\n').length)).toEqual(Array(200).fill(21));
  expect(cri.map(({ body }) => body.length)).toEqual(Array(200).fill(5000));
});

test.skipIf(IS_WINDOWS)(
  'two pods may write the same lines, and a link to a file is not another file',
  async () => {
    const { at, rows } = setUp({ 'cart-0': line(0), 'cart-1': line(0) }, ['.', 'cart-*']);
    fs.symlinkSync(at('cart-0'), at('current'));
    expect(await rows()).toHaveLength(2);
  },
);

test('reads times without a zone in the one that is set, and otherwise says that it assumed one', async () => {
  const files = { 'cart.log': `${iso(T0 + 8 * 3_600_000).slice(0, -1)} paid\n` };
  const zoned = setUp(files, undefined, { zone: 'Asia/Shanghai' });
  expect(await zoned.rows()).toMatchObject([{ time: T0 * 1000 }]);
  expect(await zoned.source.check()).toEqual([]);
  expect(await setUp(files).source.check()).toMatchObject([
    { code: 'log-file-zone-assumed' },
    { code: 'logs-none-lately' },
  ]);
});

test.skipIf(IS_WINDOWS)(
  'what cannot be read is a gap beside the rest, unless it is older than the range',
  async () => {
    const packed = gzipSync(lines(1, 3000));
    const { at, rows, source } = setUp(
      {
        'cart.log': line(0),
        'cut.log.gz': packed.subarray(0, packed.length / 2),
        'metrics.prom': '# TYPE up gauge\nup 1\n',
        'old.log': 'no time\n',
        'picture.log': Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01', 'latin1'),
        'rows.csv': `time,message\n${iso(T0)},INFO 0\n${iso(T0)},a,b,c\n${iso(T0)},INFO 0\n`,
        'untimed.log': 'started\nlistening\n',
      },
      ['.', 'absent/*.log'],
    );
    fs.utimesSync(at('old.log'), new Date(), new Date(T0 - 2 * 86_400_000));
    fs.symlinkSync(at('loop.log'), at('loop.log'));
    const gaps = [];
    expect((await rows(RANGE, { onGap: (gap) => gaps.push(gap) })).length).toBeGreaterThan(500);
    expect(gaps.map(({ code }) => code)).toEqual([
      'unexpected',
      'log-files-missing',
      'archive-cut-short',
      'log-file-not-logs',
      'archive-unknown-file',
      'log-file-rejected',
      'log-file-untimed',
    ]);
    expect(await source.check()).toEqual(gaps);
    await expect(setUp({}, ['absent.log']).source.check()).rejects.toMatchObject({
      code: 'log-files-missing',
    });
  },
);

test('a damaged file fails a count, and one without logs does not', async () => {
  const files = { 'cart.log': line(0), 'metrics.prom': '# TYPE up gauge\nup 1\n' };
  expect(await setUp(files, ['.']).source.count(T0, RANGE.end)).toBe(1);
  const { source } = setUp({ ...files, 'cut.log.gz': gzipSync(lines(1, 3000)).subarray(0, -500) }, [
    '.',
  ]);
  await expect(source.count(T0, RANGE.end)).rejects.toMatchObject({ code: 'archive-cut-short' });
});

test.skipIf(!process.seteuid)('a file or folder that may not be read is a gap', async () => {
  const { at, rows } = setUp({ 'a/cart.log': line(0), 'b/mail.log': line(1) }, ['*/*.log']);
  fs.chmodSync(at('.'), 0o755);
  for (const name of ['a/cart.log', 'b']) fs.chmodSync(at(name), 0);
  const gaps = [];
  const user = process.geteuid();
  // Root may read anything.
  process.seteuid(user || 65_534);
  await rows(RANGE, { onGap: (gap) => gaps.push(gap) }).finally(() => process.seteuid(user));
  fs.chmodSync(at('b'), 0o755);
  expect(gaps).toEqual(
    ['b', 'a/cart.log'].map((name) => ({ code: 'file-denied', params: { path: at(name) } })),
  );
});

test('an access record keeps its fields, and states no level of its own', async () => {
  const fields = JSON.stringify({ time: iso(T0), request: 'GET /a', status: 502 });
  expect(await setUp({ 'a.log': `${fields}\n` }).rows()).toMatchObject([
    { fields, level: undefined },
  ]);
});
