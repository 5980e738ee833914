import { stringify } from 'csv-stringify/sync';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { T0 } from '../../library/testing/exports';
import { storeOf, storeOfPaths } from '../../library/testing/stores';
import { scratchFolder } from '../../testing/files';
import { allPatterns, listPatterns } from '../queries/logPatterns';
import { findLogs } from '../queries/logSearch';
import { mineStore } from './storeTemplates';
import { groupingAccuracy, madeUpLog } from './testing/madeUpLogs';
import { NO_LOG_FILTER } from '../../library/testing/logFilter';
import { templatesOf } from './testing/templatesOf';

const EVERY_ROW = {
  range: { start: 0, end: Number.MAX_SAFE_INTEGER },
  ...NO_LOG_FILTER,
};

const storeOfMessages = (messages) =>
  storeOf({ logs: messages.map((message, n) => ({ time: T0 + n, message })) });
const countRows = async (store, filter) =>
  (await findLogs(store, { ...EVERY_ROW, ...filter })).summary.total;
/** A different word without digits for each number. */
const wordOf = (n) => `x${String(n).replace(/\d/g, (digit) => 'hjkmpqvwxz'[digit])}`;

test.each([
  ['batch', 'raw.log', (lines) => lines.map(({ raw }) => raw).join('\n')],
  ['login', 'raw.log', (lines) => lines.map(({ raw }) => raw).join('\n')],
  ['cluster', 'raw.log', (lines) => lines.map(({ raw }) => raw).join('\n')],
  ['phone', 'messages.txt', (lines) => lines.map(({ message }) => message).join('\n')],
  ['shopHan', 'rows.csv', (lines) => stringify(lines, { header: true, columns: ['message'] })],
])('the rows of %s, as %s, are grouped as their messages are', async (name, file, write) => {
  const lines = madeUpLog(name, { lines: 600 });
  const path = join(scratchFolder(), file);
  writeFileSync(path, write(lines));
  const assigned = await (await allPatterns(await storeOfPaths([path]))).assign();
  const expected = templatesOf(lines.map(({ message }) => message));
  expect(assigned).toHaveLength(lines.length);
  expect(
    groupingAccuracy(
      expected.map((template) => ({ template })),
      assigned,
    ),
  ).toBe(1);
});

test('a store and a list of messages give the same templates', async () => {
  const messages = [
    'paid 5',
    'paid 6',
    '{"status":200}',
    '{"msg":"cut',
    '\nlate 7\n\tat Pay.run',
    'a.Pay run\nSEVERE: refused 8',
    'id deadbeef-face-4bad-abcd-0123456789ab via ssh2',
    `long ${'word '.repeat(1000)}`,
  ];
  const { patterns, assign } = await allPatterns(await storeOfMessages(messages));
  expect((await assign()).map((id) => patterns[id - 1].template)).toEqual(templatesOf(messages));
  expect(patterns[0]).toEqual({ id: 1, template: 'paid <*>', count: 2 });
});

test('a message is mined without its wrapper', async () => {
  const store = await storeOfMessages([
    '{"msg":"paid 5","user":"mei"}',
    JSON.stringify({ log: '{"message":"paid 6"}\n' }),
    'severity:info,message:paid 7',
  ]);
  expect((await allPatterns(store)).patterns).toEqual([{ id: 1, template: 'paid <*>', count: 3 }]);
});

test('each pattern leads to the rows it counted, under any filter', async () => {
  const store = await storeOfMessages(madeUpLog('login', { lines: 300 }).map((one) => one.message));
  for (const text of ['', 'root']) {
    const { patterns, unmined } = await listPatterns(store, { filter: { ...EVERY_ROW, text } });
    expect(unmined).toBe(0);
    expect(patterns.length).toBeGreaterThan(2);
    for (const { pattern, count } of patterns) {
      expect(await countRows(store, { text, template: pattern })).toBe(count);
    }
  }
});

test("another store's template finds the rows that hold its constant parts", async () => {
  const store = await storeOfMessages(["user o'neil left 100%", 'user mei came']);
  expect(await countRows(store, { template: 'user <*> left <*>%' })).toBe(1);
  expect(await countRows(store, { template: 'gone <*>' })).toBe(0);
});

test('past the bound, rows are matched by their text and counted as such', async () => {
  const many = Array.from({ length: 300 }, (_, n) => `account ${wordOf(n)} was charged today`);
  const store = await storeOfMessages([...many, 'disk is full']);
  await mineStore(store, 50);
  expect(await allPatterns(store)).toMatchObject({
    patterns: [
      { template: 'account <*> was charged today', count: 300 },
      { template: 'disk is full', count: 1 },
    ],
    unmined: expect.toBeOneOf([250, 251]),
  });
});

test('rows that nothing groups are not lost', async () => {
  const store = await storeOfMessages(Array.from({ length: 100 }, (_, n) => wordOf(n)));
  await mineStore(store, 10);
  const { patterns, total, unmined } = await listPatterns(store, { filter: EVERY_ROW });
  expect([patterns[0].pattern, patterns[0].count, total, unmined]).toEqual(['<*>', 70, 31, 70]);
});

test('a store without logs has no patterns', async () => {
  const store = await storeOf({ spans: [{ time: T0 }] });
  expect(await listPatterns(store, { filter: EVERY_ROW })).toMatchObject({
    patterns: [],
    total: 0,
  });
  expect(await (await allPatterns(store)).assign()).toEqual([]);
});
