import { afterAll, beforeAll, expect, test } from 'vitest';
import { tmpdir } from 'node:os';
import { z } from 'zod';
import { Database } from '../database';
import { SCHEMA } from '../schema';
import { MARGINS, sampleAround } from './traceSample';
import { unservedCalls } from './traceSpans';
import { typicalTrace } from './traceTypical';
import { findUnserved } from './unservedCalls';

// A request a second, in a store too large to be read whole. The cart is down for far longer than
// the margin. Every 5,000th request also calls the bank, which misses one. Mail has no tracing.
const SHOP = `
  CREATE TABLE steps AS
  SELECT n, step.* FROM range(120_000) requests(n), (VALUES
    ('root', NULL, 'web', 'server'), ('cart', 'root', 'web', 'client'), ('get', 'cart', 'cart', 'server'),
    ('mail', 'root', 'web', 'client'), ('bank', 'root', 'web', 'client'), ('pay', 'bank', 'bank', 'server')
  ) step(id, parent, service, kind)
  WHERE CASE id WHEN 'get' THEN n NOT BETWEEN 30_000 AND 70_000 WHEN 'bank' THEN n % 5000 = 0
    WHEN 'pay' THEN n % 5000 = 0 AND n <> 100_000 ELSE true END;
  INSERT INTO spans BY NAME
  SELECT 't' || n AS trace_id, id AS span_id, parent AS parent_id, n * 1_000_000 AS start_us,
    100 AS duration_us, service, kind, if(id = 'root' AND n IN (7, 90_001), 'rare', id) AS operation
  FROM steps ORDER BY n;
  INSERT INTO traces
  SELECT trace_id, start_us, 100, 'web', any_value(operation) FILTER (parent_id IS NULL), count(*), 0
  FROM spans GROUP BY trace_id, start_us ORDER BY start_us`;

const at = (n) => [{ from: n * 1e6, to: n * 1e6 }];
let store;
beforeAll(async () => {
  store = await Database.inMemory(tmpdir());
  await store.run(SCHEMA + SHOP);
});
afterAll(() => store.close());

test('a sample of a large store finds the calls of a long outage, and a rare call', async () => {
  const { spans } = await store.one(
    `${(await sampleAround(store, at(50_000), MARGINS.narrow)).sql} read AS (FROM spans) SELECT count(*) AS spans FROM read`,
    [],
    z.object({ spans: z.int() }),
  );
  expect(spans).toBeLessThan(200_000);
  expect(await unservedCalls(store, 't50001')).toEqual([{ spanId: 'cart', callee: 'cart' }]);
  expect(await unservedCalls(store, 't100000')).toEqual([{ spanId: 'bank', callee: 'bank' }]);
  expect(await unservedCalls(store, 't100001')).toEqual([]);
});

test('a sample that is too large to hold is read in slices, and finds the same calls', async () => {
  const [ranges, inSlices] = [at(50_000), { spansPerSlice: 20_000 }];
  const { times } = await sampleAround(store, ranges, MARGINS.narrow, inSlices);
  expect(times.length).toBeGreaterThan(1);
  // Findings are kept for each store, so this is another.
  const idsIn = async (options) => {
    const found = await findUnserved({ all: store.all.bind(store) }, ranges, options);
    return JSON.parse(found)
      .map(({ callee, ids }) => [callee, ids.sort()])
      .sort();
  };
  const expected = await idsIn();
  expect(expected.map(([callee]) => callee)).toContain('cart');
  expect(await idsIn(inSlices)).toEqual(expected);
});

test('a typical trace is found beyond the outage, and for a rare request anywhere', async () => {
  const typical = await typicalTrace(store, 't50001');
  expect(await unservedCalls(store, typical)).toEqual([]);
  expect(await typicalTrace(store, 't90001')).toBe('t7');
});

test('cancelling one search leaves another that shared its work', async () => {
  const signal = AbortSignal.abort();
  const [cancelled, other] = await Promise.allSettled([
    findUnserved(store, at(31_001), { signal }),
    findUnserved(store, at(31_001)),
  ]);
  expect(cancelled.reason).toMatchObject({ code: 'cancelled' });
  expect(JSON.parse(other.value).map(({ callee }) => callee)).toEqual(['cart']);
});
