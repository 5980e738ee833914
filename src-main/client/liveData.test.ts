import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ROWS_TYPE, writeRows } from '../formats/rows';
import { scratchFolder } from '../testing/files';
import { answering, EMPTY_RANGE, failure, RANGE, unmodified } from './testing/clients';
import { json, ok, refusal } from './testing/fakeServer';
import { liveRows, rowsIn } from './testing/rows';

const hit = (_id, message) => ({
  _id,
  _source: {
    '@timestamp': '2025-03-01T08:00:00.25Z',
    message,
    kubernetes: { pod: { name: 'frontend-2' } },
  },
});

async function expectNoFile({ live }, code) {
  const folder = scratchFolder();
  const saving = live.saveSignal('logs', RANGE, join(folder, 'rows'));
  await expect(saving).rejects.toMatchObject(failure(code));
  expect(readdirSync(folder)).toEqual([]);
}

async function chartRows({ live }, name, pods) {
  const folder = scratchFolder();
  await live.saveChart({ name, pods, range: RANGE }, folder);
  return rowsIn(join(folder, 'chart-0'));
}

test('logs keep their raw text, however the answer is cut into chunks', async () => {
  const messages = ['{"severity":"info","message":"a, b"}', 'one\ntwo', 'cr\rhere', '支付失败 😀'];
  const { body } = ok([...messages.map((line, index) => hit(`-${index}`, line)), { _id: 'bare' }]);
  const client = await answering(async (_, response) => {
    response.writeHead(200, { 'content-type': 'application/json' });
    for (const byte of Buffer.from(body)) {
      response.write(Buffer.of(byte));
      await setImmediate();
    }
    response.end();
  });
  const shared = { time: 1_740_816_000_250_000, pod: 'frontend-2' };
  expect(await liveRows(client, 'logs', RANGE)).toEqual([
    ...messages.map((line, index) => ({ ...shared, id: `-${index}`, body: line })),
    { id: 'bare', time: null, pod: 'unknown' },
  ]);
});

test.each(['logs', 'traces'])('no %s is no failure', async (signal) => {
  const path = join(scratchFolder(), 'rows');
  await (await unmodified()).live.saveSignal(signal, EMPTY_RANGE, path);
  expect(existsSync(path)).toBe(false);
});

test.each([
  ['stops short', ok([hit('a', 'x'), hit('b', 'y')]).body.slice(0, -60), 'bad-answer'],
  ['is empty', '', 'bad-answer'],
  ['is not JSON', 'Traceback', 'bad-answer'],
  ['ends with a failure', { data: [hit('a', 'x')], code: 1, message: 'no' }, 'server-refused'],
  ['ends the session', { data: null, code: 1, message: 'Token expired' }, 'session-expired'],
])('a log answer that %s leaves no file', async (_, body, code) => {
  await expectNoFile(await answering(json(200, body)), code);
});

test('rows that end cleanly but too soon, or lack a line, leave no file', async () => {
  const rows = [1, 2].map((time) => ({ time, body: 'x' }));
  const lines = (await text(writeRows('logs', [rows]))).split(/(?<=\n)/);
  const serving = (parts) =>
    answering(
      { status: 200, headers: { 'content-type': ROWS_TYPE }, body: parts.join('') },
      { capabilities: ['rows'] },
    );
  expect(await liveRows(await serving(lines), 'logs', RANGE)).toEqual(rows);
  for (const parts of [[], lines.slice(0, -1), lines.slice(1), lines.toSpliced(1, 1)]) {
    await expectNoFile(await serving(parts), 'bad-answer');
  }
});

test('AIOpsArena is asked for three pods at a time, and for no more after a failure', async () => {
  let [open, maxOpen] = [0, 0];
  const client = await answering(async ({ query: { pod } }) => {
    if (pod === 'broken') return refusal('no');
    maxOpen = Math.max(maxOpen, ++open);
    while (maxOpen < 3) await setTimeout(1);
    open--;
    return ok(pod === 'c' ? [] : [{ time: '2025-03-01T16:00:00+08:00', value: 1 }]);
  });
  const rows = await chartRows(client, 'container_threads', [...'abcdefg']);
  expect(rows.map(({ series }) => series.pod)).toEqual([...'abdefg']);
  expect(maxOpen).toBe(3);

  const pods = Array.from({ length: 200 }, (_, index) => `pod-${index}`);
  await expect(chartRows(client, 'a', ['broken', ...pods])).rejects.toThrow();
  await chartRows(client, 'a', ['last']);
  expect(client.requests.length).toBeLessThan(100);
});

test.each([
  ['container_cpu_cfs_periods_total', [], 'rate'],
  ['container_memory_rss', [], 'gauge'],
  ['container_memory_cache', [], 'rate'],
  ['container_memory_cache', ['simulated'], 'gauge'],
])('/metric serves %s with the capabilities %j as a %s', async (name, capabilities, type) => {
  const answer = ok([{ time: '2025-03-01T16:00:00+08:00', value: 1 }]);
  const rows = await chartRows(await answering(answer, { capabilities }), name, ['a']);
  expect(rows).toMatchObject([{ series: { name, pod: 'a', type } }]);
});
