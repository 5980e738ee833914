import { MINUTE, timeRange } from '@contract/time';
import { z } from 'zod';
import { idKeySql } from '../../store/spanLinks';
import { hullOf, withinSql, type BlindScope, type Sample } from './coverage';
import { loadLines, type LogLine } from './logs';
import { MAX_TRACE_DURATION, sampledTracesSql } from './spans';

/** The lines that the sample's spans wrote, where the source links the two. */
export async function loadSpanLogs(scope: BlindScope, sample: Sample): Promise<LogLine[]> {
  if (sample.coverage.cells.length === 0) return [];
  const { start, end } = hullOf(sample.coverage.ranges);
  const around = [timeRange(start - MINUTE, end + MAX_TRACE_DURATION)];
  const linked = `FROM logs WHERE ${withinSql('time_ms', around)} AND span_id IS NOT NULL`;
  const { store, signal } = scope;
  const some = await store.all(`SELECT 1 ${linked} LIMIT 1`, [], z.unknown(), { signal });
  if (some.length === 0) return [];
  const keyOf = (table: string): string =>
    `hash(${idKeySql(`${table}.trace_id`)}, ${idKeySql(`${table}.span_id`)})`;
  // A logger may spell ids in another way than the tracer does.
  return loadLines(
    scope,
    `WITH linked AS MATERIALIZED (${linked}),
     writers AS (
       SELECT DISTINCT trace_id, span_id FROM spans
       WHERE ${withinSql('start_us', around, 1000)}
         AND trace_id IN (${sampledTracesSql(sample)})
     )
     SELECT linked.* REPLACE (writers.trace_id AS trace_id, writers.span_id AS span_id)
     FROM linked JOIN writers ON ${keyOf('linked')} = ${keyOf('writers')}
     QUALIFY row_number() OVER (
       PARTITION BY position
       ORDER BY (linked.trace_id, linked.span_id) <> (writers.trace_id, writers.span_id)
     ) = 1`,
  );
}
