// The one rule for which spans are requests that their service served.
import type { TimeRange } from '@contract/time';
import { z } from 'zod';
import { LINK_ID, PARENT_LINK_ID } from '../../spanLinks';
import type { QueryOptions, Store } from '../../store';
import { storeCache } from '../storeCache';
import { microsOf, STARTS_IN_RANGE } from '../traceRange';

const SERVES = `kind IN ('server', 'consumer')`;
const HAS_NO_ROLE = `coalesce(kind, '') NOT IN ('server', 'consumer', 'client', 'producer')`;
const COLUMNS = 'rowid AS row, service, operation, start_us, duration_us, is_error';

export interface SpansSql {
  sql: string;
  params: Record<string, number>;
}

const knownRoles = storeCache<boolean>(1);

/** Most tracers give every span a role. The long ids of their parents then need no reading. */
const haveAllRoles = (store: Store): Promise<boolean> =>
  knownRoles(store, '', async () => {
    const sql = `SELECT 1 FROM spans WHERE ${HAS_NO_ROLE} LIMIT 1`;
    return (await store.all(sql, [], z.unknown())).length === 0;
  });

/**
 * SQL for the `COLUMNS` of the requests that start in the range and meet the condition. A server or
 * consumer span is one, and a client or producer span is not. Any other is one where its trace enters
 * the service: at the root, or below another service's span.
 */
export async function servedSpans(
  store: Store,
  range: TimeRange,
  condition: string,
  options?: QueryOptions,
): Promise<SpansSql> {
  const params = microsOf(range);
  const candidates = `FROM spans WHERE ${STARTS_IN_RANGE} AND ${condition}`;
  if (await haveAllRoles(store))
    return { sql: `SELECT ${COLUMNS} ${candidates} AND ${SERVES}`, params };
  const certain = `SELECT ${COLUMNS} ${candidates}
    AND (${SERVES} OR (${HAS_NO_ROLE} AND parent_id IS NULL))`;
  const hasDoubts = `${HAS_NO_ROLE} AND parent_id IS NOT NULL`;
  // A parent may start outside the range, but not outside its trace.
  const [reach] = await store.all(
    `SELECT min(start_us) AS earliest, max(start_us + duration_us) AS latest FROM traces
     WHERE start_us <= $to AND start_us + duration_us >= $from
       AND EXISTS (FROM spans WHERE ${STARTS_IN_RANGE} AND ${hasDoubts})
     HAVING count(*) > 0`,
    params,
    z.object({ earliest: z.number(), latest: z.number() }),
    options,
  );
  if (!reach) return { sql: certain, params };

  // Joining on hashes keeps a day's ids within memory. A span without a kind whose parent is absent
  // was most likely called by a service that reports none; an internal one has merely lost it.
  const parents = 'FROM spans WHERE start_us BETWEEN $earliest AND $latest';
  const sql = `${certain} UNION ALL (
    WITH entries AS MATERIALIZED (
      SELECT * EXCLUDE (own_link) FROM (
        SELECT ${COLUMNS}, hash(trace_id, ${PARENT_LINK_ID}, service) AS own_link,
          CASE WHEN kind = 'internal' THEN hash(trace_id, ${PARENT_LINK_ID}) END AS needed_link
        ${candidates} AND ${hasDoubts}
      ) ANTI JOIN (SELECT hash(trace_id, ${LINK_ID}, service) AS own_link ${parents}) USING (own_link)
    )
    SELECT * EXCLUDE (needed_link) FROM entries WHERE needed_link IS NULL
    UNION ALL
    SELECT * EXCLUDE (needed_link) FROM (FROM entries WHERE needed_link IS NOT NULL)
    SEMI JOIN (SELECT hash(trace_id, ${LINK_ID}) AS needed_link ${parents}) USING (needed_link)
  )`;
  return { sql, params: { ...params, ...reach } };
}
