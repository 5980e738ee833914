import { SECOND, toIso } from '@contract/time';
import { stringify } from 'csv-stringify/sync';
import type { Firing } from '../faults/firings';
import { groundTruthRows } from '../faults/wire';
import { paced } from '../http/streams';
import type { ShopLog, ShopMetricRow, ShopSpan } from '../shop/types';
import { threeDecimals } from './wire';

/** The platform writes these columns as floats: `33.0`, never `33`. */
const float = (value: number): string => (Number.isInteger(value) ? `${value}.0` : String(value));

async function* csv(header: string, rows: Iterable<(string | number)[]>): AsyncGenerator<string> {
  yield `${header}\n`;
  for await (const batch of paced(rows)) yield stringify(batch);
}

export function logCsv(logs: IteratorObject<ShopLog>): AsyncIterable<string> {
  return csv(
    ',log_id,timestamp,date,cmdb_id,message',
    logs.map(({ id, time, pod, exported }, row) => [
      row,
      id,
      float(time / SECOND),
      toIso(time),
      pod,
      exported,
    ]),
  );
}

export function traceCsv(traces: IteratorObject<ShopSpan[]>): AsyncIterable<string> {
  return csv(
    ',timestamp,cmdb_id,span_id,trace_id,duration,type,status_code,operation_name,parent_span',
    traces
      .flatMap((spans) => spans)
      .map((span, row) => [
        row,
        span.time,
        span.service,
        span.id,
        span.traceId,
        span.duration,
        span.type,
        span.statusCode,
        span.operation,
        span.parent,
      ]),
  );
}

export function metricCsv(rows: IteratorObject<ShopMetricRow>): AsyncIterable<string> {
  return csv(
    'timestamp,cmdb_id,kpi_name,value',
    rows.map((row) => [row.time, row.cmdbId, row.kpiName, float(threeDecimals(row.value))]),
  );
}

export function groundTruthJson(firings: Firing[]): string {
  const rows = groundTruthRows(firings, 'type');
  return JSON.stringify({
    timestamp: rows.map((row) => row.timestamp),
    service: rows.map((row) => row.service),
    cmdb_id: rows.map((row) => row.cmdb_id_list),
    failure_type: rows.map((row) => row.failure_type),
    duration: rows.map((row) => row.duration),
  });
}
