import { hash } from 'node:crypto';
import { z } from 'zod';
import { statedCalls } from '../../store/queries/topology';
import { SPAN_TYPE } from '../../store/spanLinks';
import { SERVER_ERROR } from '../../store/spanStatus';
import type { SqlParams, Store } from '../../store/store';
import { HEADERS } from '../../formats/platformCsv';
import { CALLS_FILE, type TreeFile } from './tree';

const PIECE_CHARACTERS = 2 ** 18;
const MAX_FILE_NAME_LENGTH = 120;

/** SQL for a text cell. Lines are put together in the engine, which is several times quicker. */
const cell = (text: string): string => String.raw`
  if(regexp_matches(${text}, '[",\r\n]'), '"' || replace(${text}, '"', '""') || '"', coalesce(${text}, ''))`;

/** The layout has no other place for a failure than the status. */
const STATUS = `if(is_error AND status IN (0, 200), ${SERVER_ERROR}, status)`;

// Each line has the columns of its header, in that order.
const LOGS = `
  SELECT concat_ws(',',
    position, ${cell('coalesce(log_id, position::VARCHAR)')}, time_ms / 1000,
    strftime(epoch_ms(time_ms), '%Y-%m-%dT%H:%M:%S.%gZ'), ${cell('pod')}, ${cell('coalesce(raw, text)')}
  ) AS line
  FROM logs JOIN messages USING (message_id) WHERE time_ms IS NOT NULL ORDER BY position`;
const SPANS = `
  SELECT concat_ws(',',
    row_number() OVER (ORDER BY place, rowid) - 1, start_us, ${cell('coalesce(pod, service)')}, ${cell('span_id')}, ${cell('trace_id')},
    duration_us, ${cell(SPAN_TYPE)}, ${STATUS}, ${cell('operation')}, ${cell('parent_id')}
  ) AS line
  FROM spans ORDER BY place, rowid`;
const POINTS = `
  SELECT concat_ws(',',
    if(time_ms % 1000 = 0, (time_ms // 1000)::VARCHAR, (time_ms / 1000)::VARCHAR),
    ${cell('owner')}, ${cell('full_name')}, coalesce(value::VARCHAR, '')
  ) AS line
  FROM points JOIN series USING (series_id) WHERE name = ? ORDER BY time_ms, full_name, owner, series_id`;
const CALLS = `
  SELECT concat_ws(',', ${cell('caller')}, ${cell('callee')}) AS line FROM calls ORDER BY line`;

const lineSchema = z.object({ line: z.string() });

async function* csv(
  store: Store,
  header: string,
  sql: string,
  params: SqlParams = [],
): AsyncGenerator<string> {
  let text = `${header}\n`;
  for await (const { line } of store.stream(sql, params, lineSchema)) {
    text += `${line}\n`;
    if (text.length < PIECE_CHARACTERS) continue;
    yield text;
    text = '';
  }
  yield text;
}

/** A metric's name is a user's text. The digest keeps apart names that are cleaned alike. */
function fileNameFor(metric: string): string {
  const clean = metric.replace(/[^\w-]/g, '_').slice(0, MAX_FILE_NAME_LENGTH);
  if (clean === metric) return `kpi_${metric}.csv`;
  return `kpi_${clean}_${hash('sha256', metric).slice(0, 8)}.csv`;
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
  const hasCalls = (await statedCalls(store)).length > 0;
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
    ...(hasCalls
      ? [{ name: CALLS_FILE, text: csv(store, 'caller,callee', CALLS), rowsOf: null }]
      : []),
  ];
}
