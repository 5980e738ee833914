import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../testing/files';
import { NOTHING_BUILT, PartialStore } from '../ingest/partialStore';
import { openStaging } from '../ingest/staging';
import { spanSlices } from './spanSlices';
import { spanEdges } from './topologyFromSpans';
import { ALL_TIME } from './traceRange';

// A request a second, which lasts three, so every cut divides some traces. The cart misses 100 calls.
const SHOP = `
  INSERT INTO spans BY NAME
  SELECT 't' || n AS trace_id, id AS span_id, parent AS parent_id, (n + delay) * 1_000_000 AS start_us,
    (3 - delay) * 1_000_000 AS duration_us, service, kind, id AS operation, false AS is_error
  FROM range(1000) requests(n), (VALUES
    ('root', NULL, 'web', 'server', 0), ('ask', 'root', 'web', NULL, 1), ('get', 'ask', 'cart', 'server', 2)
  ) step(id, parent, service, kind, delay)
  WHERE id <> 'get' OR n NOT BETWEEN 400 AND 499;
  INSERT INTO traces BY NAME
  SELECT trace_id, min(start_us) AS start_us, 3_000_000 AS duration_us, count(*) AS span_count
  FROM spans GROUP BY trace_id ORDER BY start_us`;

/** As an import shows it, since that has temporary views of its own. */
async function shop(changes = '') {
  const staging = await openStaging({
    folder: scratchFolder(),
    path: null,
    files: [{ name: 'a' }],
  });
  onTestFinished(() => staging.database.close());
  await staging.database.run(`USE store; ${SHOP}; ${changes}`);
  return new PartialStore(staging, NOTHING_BUILT, ['spans']);
}

// The answer to one call is timed by a clock that is far behind.
const LONG_TRACE = `
  UPDATE spans SET start_us = 0 WHERE trace_id = 't900' AND span_id = 'get';
  UPDATE traces SET start_us = 0, duration_us = 903_000_000 WHERE trace_id = 't900';
  CREATE OR REPLACE TABLE traces AS FROM traces ORDER BY start_us`;

test.each([
  [1, 10_000, ''],
  [10, 290, ''],
  [11, 290, LONG_TRACE],
])('%i slices give every call once, served or not', async (count, spansPerSlice, changes) => {
  const store = await shop(changes);
  expect(await spanSlices(store, ALL_TIME, { spansPerSlice })).toHaveLength(count);
  const edgesIn = (start, end) => spanEdges(store, { start, end }, new Set(), { spansPerSlice });
  const edge = { caller: 'web', callee: 'cart' };
  expect(await edgesIn(0, 2e6)).toEqual([
    { ...edge, spans: { calls: 1000, errors: 0, latency: 2e6 }, unserved: 100 },
  ]);
  expect(await edgesIn(451_000, 851_000)).toEqual([
    { ...edge, spans: { calls: 400, errors: 0, latency: 2e6 }, unserved: 50 },
  ]);
});

test('no slice is shorter than a trace', async () => {
  expect(await spanSlices(await shop(), ALL_TIME, { spansPerSlice: 1 })).toHaveLength(251);
});
