import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { scratchFolder } from '../../../testing/files';
import { Database } from '../../database';
import { figuresSql } from './figuresSql';

async function databaseOf(settings) {
  const database = await Database.inMemory(scratchFolder(), settings);
  onTestFinished(() => database.close());
  return (sql) => database.all(sql, [], z.any());
}

test("the figures are those of DuckDB's own percentiles, whole and by step", async () => {
  const all = await databaseOf();
  // Groups of very different sizes, with durations from 0 to hours and many ties.
  const rows = `SELECT 's' || floor(log2(range + 1)) AS service, (hash(range, 1) % 4)::TINYINT AS step,
    (hash(range, 2) % 1000 * 10 ** (hash(range, 3) % 8))::BIGINT // 7 AS duration_us, range % 9 = 0 AS is_error
    FROM range(100000)`;
  const expected = await all(`
    SELECT service, step, count(*) AS requests, count(*) FILTER (is_error) AS errors,
      quantile_disc(duration_us, 0.5) AS p50, quantile_disc(duration_us, 0.95) AS p95,
      quantile_disc(duration_us, 0.99) AS p99
    FROM (${rows}) GROUP BY service, ROLLUP (step) ORDER BY ALL`);
  expect(expected.length).toBeGreaterThan(60);
  expect(await all(`FROM (${figuresSql(rows, 'service')}) ORDER BY ALL`)).toEqual(expected);
});

test('more durations than fit in memory still give exact figures', async () => {
  const all = await databaseOf({ memory_limit: '100MB', threads: '1' });
  const rows = `SELECT 1 AS service, 0 AS step, range % 100000 + 1 AS duration_us, false AS is_error
    FROM range(15000000)`;
  await expect(all(`SELECT quantile_disc(duration_us, 0.5) FROM (${rows})`)).rejects.toMatchObject({
    code: 'too-much-data',
  });
  expect(await all(`FROM (${figuresSql(rows, 'service')}) WHERE step IS NULL`)).toMatchObject([
    { requests: 15e6, p50: 50_000, p95: 95_000, p99: 99_000 },
  ]);
});
