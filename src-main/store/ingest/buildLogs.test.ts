import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../testing/files';
import { rowsOf } from '../../library/testing/results';
import { buildLogs } from './buildLogs';
import { openStaging } from './staging';

async function emptyStaging() {
  const files = [{ name: 'log.csv' }];
  const { signal } = new AbortController();
  const staging = await openStaging({
    folder: scratchFolder(),
    path: null,
    files,
    options: {},
    signal,
  });
  onTestFinished(() => staging.database.close());
  return staging;
}

test('logs sorted in slices of time keep their order, messages and count', async () => {
  const staging = await emptyStaging();
  const { database } = staging;
  // 6,000 rows in no order, three at each time, and then all of them again.
  await database.run(`
    INSERT INTO staged.log_rows BY NAME
    SELECT line AS place, 'cart-0' AS pod, false AS rejected, line * 37 % 2000 * 1000 AS time_us,
      (line % 6000)::VARCHAR AS log_id, 'm' || line % 6000 % 1500 AS message
    FROM range(12000) AS lines(line) ORDER BY hash(line)`);

  const onSlice = vi.fn();
  expect(await buildLogs(staging, { sliceRows: 2000, connections: 2, onSlice })).toBe(6000);
  expect(onSlice.mock.calls.length).toBeGreaterThan(3);
  const expected = Array.from({ length: 6000 }, (_, line) => ({
    time_ms: (line * 37) % 2000,
    log_id: String(line),
    text: `m${line % 1500}`,
  }))
    .sort((a, b) => a.time_ms - b.time_ms)
    .map((row, position) => ({ position, ...row }));
  expect(
    await rowsOf(
      database,
      `SELECT position, time_ms, log_id, text
       FROM store.logs JOIN store.messages USING (message_id) ORDER BY position`,
    ),
  ).toEqual(expected);
});

test.each([
  ['are shared where they repeat throughout', 400_000, 1],
  ['are not grouped where only the first ones repeat', 200_000, 400_000],
])('messages %s', async (_, repeating, messages) => {
  const staging = await emptyStaging();
  staging.counts.logs.read = await staging.database.run(`
    INSERT INTO staged.log_rows BY NAME
    SELECT line AS place, 'cart-0' AS pod, false AS rejected, line AS time_us,
      if(line < ${repeating}, 'ready', 'order ' || line) AS message
    FROM range(400_000) AS lines(line)`);
  await buildLogs(staging);
  expect(await rowsOf(staging.database, 'SELECT count(*) AS messages FROM store.messages')).toEqual(
    [{ messages }],
  );
});
