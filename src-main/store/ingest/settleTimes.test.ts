import { describeAssumptions } from '@contract/telemetry/assumptions';
import { utimes } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { fileOf, rowsOf } from '../../library/testing/results';
import { storeOf, testLibrary } from '../../library/testing/stores';
import { findLogs } from '../queries/logSearch';

const TIMES = `SELECT strftime(epoch_ms(time_ms), '%Y-%m-%d %H:%M') AS time FROM logs ORDER BY position`;
const timesIn = async (store) => (await rowsOf(store, TIMES)).map(({ time }) => time);
const NEW_YEAR = 'Dec 31 23:59:00 node-a cron[1]: old\nJan  1 00:01:00 node-a cron[1]: new\n';

test('a zone is assumed and said, can be set, follows the clock change, and is remembered', async () => {
  const path = await fileOf('2025-03-09 01:30:00 INFO a\n2025-03-09 03:30:00 INFO b\n', 'pay.log');
  const library = testLibrary();
  const { id, summary } = await library.import([path]);
  expect(describeAssumptions(summary, 'en')).toEqual([
    'The times in pay.log name no zone, and are read as UTC.',
  ]);
  await library.import([path], {}, { zone: 'America/New_York' });
  expect((await library.import([path])).summary.assumptions).toMatchObject([
    { zone: 'America/New_York' },
  ]);
  expect(await library.withStore(id, timesIn)).toEqual(['2025-03-09 06:30', '2025-03-09 07:30']);
  await library.import([path], {}, { zone: '+05:45' });
  expect(await library.withStore(id, timesIn)).toEqual(['2025-03-08 19:45', '2025-03-08 21:45']);
});

test('times that the clocks showed twice are read as the earlier, counted and reported', async () => {
  const clocks = ['01:59', '02:00', '02:59', '02:01', '03:00'];
  const path = await fileOf(clocks.map((at) => `2025-10-26 ${at}:00 INFO a\n`).join(''), 'api.log');
  const library = testLibrary();
  const { id, summary } = await library.import([path], {}, { zone: 'Europe/Berlin' });
  expect((await library.withStore(id, timesIn)).map((time) => time.slice(11))).toEqual([
    '23:59',
    '00:00',
    '00:01',
    '00:59',
    '02:00',
  ]);
  expect(describeAssumptions(summary, 'en')[1]).toMatch(
    /^Rows with an ambiguous time in api.log: 3\. .*Europe\/Berlin.* the earlier moment/,
  );
  expect(describeAssumptions(summary, 'zh')[1]).toContain('api.log 中有 3 行的时间有歧义');
  const fixed = await library.import([path], {}, { zone: '+01:00' });
  expect(describeAssumptions(fixed.summary, 'en')).toHaveLength(1);
});

test.each([
  [
    'cpu.csv',
    'time,cpu,memory\n2025-10-26 02:30:00,1,2\n2025-10-26 03:30:00,3,4\n',
    'Europe/Berlin',
  ],
  [
    'syslog',
    'Nov  2 01:30:00 node-a cron[1]: a\nNov  2 02:30:00 node-a cron[1]: b\n',
    'America/New_York',
  ],
  // The earlier moment has the digits of UTC, so nothing is shifted.
  ['app.log', '2025-10-26 00:30:00 INFO a\n2025-10-26 00:30:00Z INFO b\n', 'Atlantic/Azores'],
])('%s has one row with an ambiguous time', async (file, text, zone) => {
  const path = await fileOf(text, file);
  const { summary } = await testLibrary().import([path], {}, { zone, year: 2025 });
  expect(summary.assumptions).toMatchObject([{ file, zone, ambiguous: 1 }]);
});

test("a year comes from the user, the other files or the file's own time, and turns over", async () => {
  const path = await fileOf(NEW_YEAR, 'syslog');
  await utimes(path, new Date('2024-02-01'), new Date('2024-02-01'));
  const library = testLibrary();
  const { id, summary } = await library.import([path]);
  expect(summary.assumptions).toEqual([{ file: 'syslog', zone: 'UTC', year: 2023 }]);
  expect(await library.withStore(id, timesIn)).toEqual(['2023-12-31 23:59', '2024-01-01 00:01']);
  await library.import([path], {}, { year: 2019 });
  expect(await library.withStore(id, timesIn)).toEqual(['2019-12-31 23:59', '2020-01-01 00:01']);

  const mixed = await storeOf({
    logs: [{ time: Date.UTC(2022, 0, 1) / 1000 }],
    files: { syslog: NEW_YEAR },
  });
  expect(await timesIn(mixed)).toEqual([
    '2021-12-31 23:59',
    '2022-01-01 00:00',
    '2022-01-01 00:01',
  ]);
});

test('rows of a file without times come last, in line order, and pass only the whole range', async () => {
  const store = await storeOf({
    logs: [{}, { time: 1_740_823_260 }],
    files: { 'job.log': 'zeta\nalpha\nzeta\n' },
  });
  expect(store.summary).toMatchObject({
    untimedLogs: 3,
    assumptions: [{ file: 'job.log', zone: null }],
  });
  const rows = await rowsOf(
    store,
    'SELECT text FROM logs JOIN messages USING (message_id) ORDER BY position',
  );
  expect(rows.map(({ text }) => text)).toEqual(['ok', 'ok', 'zeta', 'alpha', 'zeta']);
  const count = async (range) =>
    (
      await findLogs(store, {
        range,
        text: '',
        exclude: '',
        pods: [],
        service: '',
        levels: [],
        pattern: null,
      })
    ).summary.total;
  const { start, end } = store.summary.range;
  expect([await count({ start, end }), await count({ start, end: end - 1 })]).toEqual([5, 1]);
});

test("an untimed row takes its own pod's time, however far back that is", async () => {
  const line = (pod, minute) => `[pod/${pod}/c] {"time":"2025-03-10T10:0${minute}:00Z"}\n`;
  const text = `[pod/b/c] up\n${line('a', 0)}${line('b', 1).repeat(4000)}[pod/a/c] at a.b()\n`;
  const store = await storeOf({ logs: [{}], files: { 'all.log': text } });
  const times = `SELECT DISTINCT pod, time_ms // 60000 % 60 AS minute FROM logs
    WHERE pod IN ('a', 'b') ORDER BY pod`;
  expect(await rowsOf(store, times)).toEqual([
    { pod: 'a', minute: 0 },
    { pod: 'b', minute: 1 },
  ]);
});
