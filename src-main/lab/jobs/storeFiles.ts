import { createHash } from 'node:crypto';
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import type { SqlParams, Store } from '../../archive/store';
import { HEADERS } from '../telemetry/exportFiles';
import type { TreeFile } from './tree';

const BATCH_ROWS = 2000;
const LONGEST_FILE_NAME = 120;

// Each query selects the columns of its header, in that order.
const LOGS = `
  SELECT position, coalesce(log_id, position::VARCHAR) AS id, (time_ms / 1000)::VARCHAR AS time,
         strftime(epoch_ms(time_ms), '%Y-%m-%dT%H:%M:%S.%gZ') AS date, pod, coalesce(raw, text) AS line
  FROM logs JOIN messages USING (message_id) ORDER BY position`;
const SPANS = `
  SELECT rowid AS position, start_us, coalesce(pod, service) AS owner, span_id, trace_id,
         duration_us, type, status, operation, parent_id
  FROM spans ORDER BY position`;
const POINTS = `
  SELECT if(time_ms % 1000 = 0, (time_ms // 1000)::VARCHAR, (time_ms / 1000)::VARCHAR) AS time,
         cmdb_id, kpi_name, value::VARCHAR AS number
  FROM points JOIN series USING (series_id) WHERE name = ? ORDER BY time_ms, series_id`;

const rowSchema = z
  .custom<Record<string, unknown>>()
  .transform((row): unknown[] => Object.values(row));

async function* csv(
  store: Store,
  header: string,
  sql: string,
  params: SqlParams = [],
): AsyncGenerator<string> {
  yield `${header}\n`;
  const batch: unknown[][] = [];
  for await (const row of store.stream(sql, params, rowSchema)) {
    if (batch.push(row) === BATCH_ROWS) yield stringify(batch.splice(0));
  }
  yield stringify(batch);
}

/** A metric's name is a user's text. The digest keeps apart names that are cleaned alike. */
function fileNameFor(metric: string): string {
  const clean = metric.replace(/[^\w-]/g, '_').slice(0, LONGEST_FILE_NAME);
  if (clean === metric) return `kpi_${metric}.csv`;
  return `kpi_${clean}_${createHash('sha256').update(metric).digest('hex').slice(0, 8)}.csv`;
}

/** An archive of any format as the standard tree. No name of its own files comes along. */
export async function storeFiles(store: Store): Promise<TreeFile[]> {
  const { logs, spans } = store.summary;
  const metrics = await store.all(
    `SELECT name, if(bool_or(family = 'istio'), 'istio', 'container') AS folder
     FROM series GROUP BY name ORDER BY name`,
    [],
    z.object({ name: z.string(), folder: z.string() }),
  );
  return [
    {
      name: 'log/log.csv',
      text: csv(store, HEADERS.log, LOGS),
      rowsOf: logs.kept > 0 ? 'log' : null,
    },
    {
      name: 'trace/trace.csv',
      text: csv(store, HEADERS.trace, SPANS),
      rowsOf: spans.kept > 0 ? 'trace' : null,
    },
    ...metrics.map(({ name, folder }): TreeFile => ({
      name: `metric/${folder}/${fileNameFor(name)}`,
      text: csv(store, HEADERS.metric, POINTS, [name]),
      rowsOf: 'metric',
    })),
  ];
}
