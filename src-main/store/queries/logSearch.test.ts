import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { NO_LOG_FILTER } from '../../library/testing/logFilter';
import { T0 } from '../../library/testing/exports';
import { storeOf } from '../../library/testing/stores';
import { scratchFolder } from '../../testing/files';
import { Database } from '../database';
import { countLogs } from './logMatches';
import { findLogs } from './logSearch';

/** More than one block of `logBlocks.ts`. The last rows have no time. */
const [ROWS, TIMED] = [1_100_003, 1_100_000];
const WHOLE = { start: 0, end: 3 * TIMED };

/** Made in SQL, since importing so many rows would take too long. */
async function largeStore(messages, background) {
  const database = await Database.inMemory(scratchFolder());
  onTestFinished(() => database.close());
  await database.run(`
    CREATE TABLE messages AS SELECT range::INTEGER AS message_id, 'order ' || range AS folded
    FROM range(${messages});
    CREATE TABLE logs AS SELECT range::INTEGER AS position, if(range < ${TIMED}, 3 * range, NULL) AS time_ms,
      'pod-' || range % 7 AS pod, 'shop-' || range % 7 // 3 AS service, range AS place,
      ['info', 'error', NULL][range % 3 + 1] AS level, (range % ${messages})::INTEGER AS message_id
    FROM range(${ROWS})`);
  const summary = { range: WHOLE, logs: { kept: ROWS }, untimedLogs: ROWS - TIMED };
  return Object.assign(database, { summary, inBackground: (work) => background.push(work) });
}

test.each([
  ['few messages', 50],
  ['many messages', 70_000],
  ['a message for each row', ROWS],
])('a search of many rows counts what SQL counts, with %s', async (_, messages) => {
  const background = [];
  const store = await largeStore(messages, background);
  const all = (sql) => store.all(sql, [], z.any());
  const part = { start: 3_000_001, end: 3_200_002 };
  // Only the last is within what an earlier one has read in the background.
  for (const range of [part, WHOLE, { ...part, start: 5 }]) {
    const pods = ['pod-1', 'pod-4'];
    const filter = { ...NO_LOG_FILTER, range, text: '2', pods, levels: ['error', 'none'] };
    const { summary, positions } = await findLogs(store, filter);

    const found = `FROM logs JOIN messages USING (message_id) WHERE folded LIKE '%2%'
      AND coalesce(time_ms BETWEEN ${range.start} AND ${range.end}, ${range === WHOLE})`;
    const [ofPods, ofLevels] = [`pod IN ('pod-1', 'pod-4')`, `level IS DISTINCT FROM 'info'`];
    const kept = `${found} AND ${ofPods} AND ${ofLevels}`;
    const [{ total, last }] = await all(
      `SELECT count(*) AS total, list_sort(max(position, 3)) AS last ${kept}`,
    );
    const level = `coalesce(level, 'none')`;
    expect(summary).toMatchObject({
      total,
      buckets: await all(`SELECT time_ms - time_ms % ${summary.step} AS time, ${level} AS level,
        count(*) AS count ${kept} AND time_ms IS NOT NULL GROUP BY ALL ORDER BY ALL`),
      pods: await all(`SELECT pod AS value, service, count(*) AS count
        ${found} AND ${ofLevels} GROUP BY ALL ORDER BY ALL`),
      levels: await all(`SELECT ${level} AS value, count(*) AS count
        ${found} AND ${ofPods} GROUP BY ALL ORDER BY ALL`),
    });
    expect(positions.slice(total - 3, 5)).toEqual(last);
    expect(await countLogs(store, filter)).toBe(total);
    for (const work of background.splice(0)) await work();
  }
});

test('a query of many rows finds what SQL finds, whether an attribute has few values or many', async () => {
  const store = await largeStore(50, []);
  await store.run(`
    ALTER TABLE messages ADD text VARCHAR DEFAULT '';
    CREATE TABLE log_attributes AS SELECT place, NULL::VARCHAR AS attributes,
      '{"id":' || place || ',"try":' || place % 3000 || '}' AS fields FROM logs WHERE place % 10 = 0`);
  store.isFinished = true;
  const query = '(try:>2500 OR id:<70) AND NOT service:shop-1 AND level:error';
  const { positions } = await findLogs(store, { ...NO_LOG_FILTER, range: WHOLE, query });
  const expected = await store.all(
    `SELECT position FROM logs WHERE place % 10 = 0 AND (place % 3000 > 2500 OR place < 70)
       AND service <> 'shop-1' AND level = 'error' ORDER BY position`,
    [],
    z.object({ position: z.int() }),
  );
  expect(expected.at(-1).position).toBeGreaterThan(2 ** 20);
  expect(positions.slice(0, ROWS).join()).toBe(expected.map(({ position }) => position).join());
});

test("an attribute's values of one range do not stand in for those of a longer one", async () => {
  const lines = [0, 1, 2, 3].map((n) =>
    JSON.stringify({ time: (T0 + n) * 1000, msg: 'm', try: n }),
  );
  const store = await storeOf({ files: { 'app.jsonl': lines.join('\n') } });
  const found = async (query, from, to) => {
    const range = { start: (T0 + from) * 1000, end: (T0 + to) * 1000 };
    return (await findLogs(store, { ...NO_LOG_FILTER, range, query })).positions.slice(0, 9);
  };
  expect(await found('try:*', 1, 2)).toEqual([1, 2]);
  expect(await found('try:*', 0, 2)).toEqual([0, 1, 2]);
  expect(await found('NOT try:2', 1, 3)).toEqual([1, 3]);
  expect(await found('try:<3', 2, 3)).toEqual([2]);
});
