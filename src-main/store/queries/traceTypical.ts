import { z } from 'zod';
import { routesSql } from '../routes';
import type { QueryOptions, Store } from '../store';
import { MARGINS, sampleAround, WHOLE_STORE } from './traceSample';
import { findTrace } from './findTrace';
import { findUnservedIn, IS_UNSERVED } from './unservedCalls';

/** Enough to tell what is typical, even of a request that shares its root with many others. */
const MAX_CANDIDATES = 2000;

const OF_ROOT_SERVICE = `service = (SELECT root_service FROM own)
  AND operation IN (SELECT root_operation FROM traces WHERE root_service = (SELECT root_service FROM own))`;

// One root may stand for many requests, so a trace's steps, its distinct routes, must agree as far
// as they can.
const TYPICAL = `
  own AS MATERIALIZED (FROM traces WHERE trace_id = $id),
  roots AS MATERIALIZED (${routesSql(OF_ROOT_SERVICE)}),
  candidates AS MATERIALIZED (
    SELECT trace_id, duration_us FROM traces
    WHERE error_count = 0 AND trace_id <> $id
      AND trace_id NOT IN (SELECT trace_id FROM spans WHERE ${IS_UNSERVED})
      AND (root_service, root_operation) IN (
        SELECT service, operation FROM roots
        WHERE route IN (SELECT route FROM roots JOIN own ON operation = root_operation)
      )
    ORDER BY hash(trace_id) LIMIT ${MAX_CANDIDATES}
  ),
  wanted AS MATERIALIZED (SELECT trace_id FROM candidates UNION ALL SELECT trace_id FROM own),
  steps AS MATERIALIZED (
    SELECT DISTINCT trace_id, hash(service, route) AS step
    FROM spans JOIN (${routesSql('trace_id IN (FROM wanted)')}) USING (service, operation)
    WHERE trace_id IN (FROM wanted)
  ),
  closest AS (
    SELECT trace_id, bit_xor(step) AS shape,
      count(*) FILTER (step IN (SELECT step FROM steps WHERE trace_id = $id)) AS likeness
    FROM steps WHERE trace_id <> $id GROUP BY trace_id QUALIFY likeness = max(likeness) OVER ()
  )
  SELECT list(trace_id ORDER BY duration_us, trace_id)[count(*) // 2 + 1] AS id
  FROM closest JOIN candidates USING (trace_id) GROUP BY shape ORDER BY count(*) DESC, id LIMIT 1`;

/**
 * Another trace of the same request, in which nothing failed: of the commonest shape, the one of
 * median length. Null when there is none.
 */
export async function typicalTrace(
  store: Store,
  id: string,
  options?: QueryOptions,
): Promise<string | null> {
  const trace = await findTrace(store, id, options);
  // A rare request is sought ever further away.
  for (const margin of [MARGINS.narrow, MARGINS.wide, Infinity]) {
    const sample = await sampleAround(store, [trace], margin);
    const params = { id: trace.id, unserved: await findUnservedIn(store, sample, options) };
    const schema = z.object({ id: z.string() });
    const [typical] = await store.all(`${sample.sql} ${TYPICAL}`, params, schema, options);
    if (typical) return typical.id;
    if (sample === WHOLE_STORE) break;
  }
  return null;
}
