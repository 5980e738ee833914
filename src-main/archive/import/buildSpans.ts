import { z } from 'zod';
import type { Staging } from './staging';

const WHOLE_ROW =
  'trace_id, span_id, parent_id, time_us, duration_us, service, pod, operation, type, status';

const countsSchema = z.object({ kept: z.int(), traces: z.int(), orphans: z.int() });

/** Fills `spans` and `traces`, and counts them. */
export async function buildSpans(staging: Staging): Promise<z.infer<typeof countsSchema>> {
  await staging.database.run(
    `
    -- Grouping every row would take most of the import's time, so only repeated ids are compared.
    CREATE TABLE repeated_spans AS
    SELECT file, line FROM staged_spans
    WHERE NOT rejected AND hash(trace_id, span_id) IN (
      SELECT hash(trace_id, span_id) AS id FROM staged_spans GROUP BY id HAVING count(*) > 1
    )
    QUALIFY row_number() OVER (PARTITION BY ${WHOLE_ROW} ORDER BY file, line) > 1;

    INSERT INTO store.spans
    SELECT ${WHOLE_ROW}, status NOT IN (0, 200)
    FROM staged_spans ANTI JOIN repeated_spans USING (file, line)
    WHERE NOT rejected
    ORDER BY trace_id, time_us, file, line;

    DROP TABLE staged_spans;

    INSERT INTO store.traces
    SELECT t.trace_id, t.start_us, t.duration_us, root.service, root.operation, spans, errors
    FROM (
      SELECT
        trace_id,
        min(start_us) AS start_us,
        max(start_us + duration_us) - min(start_us) AS duration_us,
        coalesce(min(rowid) FILTER (parent_id IS NULL), min(rowid)) AS root_row,
        count(*) AS spans,
        count(*) FILTER (is_error) AS errors
      FROM store.spans GROUP BY trace_id
    ) t
    JOIN store.spans root ON root.rowid = root_row
    ORDER BY t.start_us, t.trace_id;
    `,
    staging,
  );
  // Joining on 64-bit hashes keeps a day's ids within the memory limit.
  return staging.database.one(
    `SELECT
       (SELECT count(*) FROM store.spans) AS kept,
       (SELECT count(*) FROM store.traces) AS traces,
       (SELECT count(*)
        FROM (SELECT hash(trace_id, parent_id) AS id FROM store.spans WHERE parent_id IS NOT NULL)
        ANTI JOIN (SELECT hash(trace_id, span_id) AS id FROM store.spans) USING (id)) AS orphans`,
    [],
    countsSchema,
    staging,
  );
}
