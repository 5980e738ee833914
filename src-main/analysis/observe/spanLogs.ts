import { MINUTE, timeRange } from '@contract/time';
import { idKeySql } from '../../store/spanLinks';
import { hullOf, withinSql, type BlindScope, type Sample } from './coverage';
import { loadLines } from './logs';
import { MAX_TRACE_DURATION, sampledTracesSql, type LoadedSpans } from './spans';

/** Gives each span the lines that it wrote, where the source links the two. */
export async function attachLogs(
  scope: BlindScope,
  sample: Sample,
  { spans, find }: LoadedSpans,
): Promise<void> {
  if (spans.length === 0) return;
  const { start, end } = hullOf(sample.coverage.ranges);
  const around = [timeRange(start - MINUTE, end + MAX_TRACE_DURATION)];
  const keyOf = (table: string): string =>
    `hash(${idKeySql(`${table}.trace_id`)}, ${idKeySql(`${table}.span_id`)})`;
  // A logger may spell ids in another way than the tracer does.
  const lines = await loadLines(
    scope,
    `WITH linked AS MATERIALIZED (
       FROM logs WHERE ${withinSql('time_ms', around)} AND span_id IS NOT NULL
     ),
     writers AS (
       SELECT DISTINCT trace_id, span_id FROM spans
       WHERE EXISTS (FROM linked) AND ${withinSql('start_us', around, 1000)}
         AND trace_id IN (${sampledTracesSql(sample)})
     )
     SELECT linked.* REPLACE (writers.trace_id AS trace_id, writers.span_id AS span_id)
     FROM linked JOIN writers ON ${keyOf('linked')} = ${keyOf('writers')}
     QUALIFY row_number() OVER (
       PARTITION BY position
       ORDER BY (linked.trace_id, linked.span_id) <> (writers.trace_id, writers.span_id)
     ) = 1`,
  );
  for (const line of lines) find(line.traceId, line.spanId)?.logs.push(line);
}
