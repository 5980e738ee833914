// A store whose source is gone is the only copy. Its rows are staged again, as if from a file, so
// that today's rules build today's tables. Each released version needs a way to be staged.
import { Failure } from '@contract/failure';
import { GOOD_HTTP_STATUSES } from '@contract/telemetry/traces';
import { join } from 'node:path';
import { z } from 'zod';
import { sqlText } from './database';
import { buildTables } from './ingest/buildTables';
import { sealStore } from './ingest/sealStore';
import { Problems } from './problems';
import { openStaging, type Staging } from './ingest/staging';
import type { Series } from './model';
import { kindOfTypeSql } from './spanLinks';
import { MIGRATED_KEY, type MIGRATABLE_VERSIONS } from './schema';
import { summarySchema } from './summary';

const text = z.string().nullable();
const seriesV3 = z.object({
  series_id: z.int(),
  kpi_name: z.string(),
  cmdb_id: z.string(),
  name: z.string(),
  pod: z.string(),
  service: z.string(),
  reporter: text,
  source_workload: text,
  destination_workload: text,
  request_protocol: text,
  response_code: text,
  grpc_response_status: text,
});

async function stageVersion3(staging: Staging): Promise<void> {
  const { database, counts } = staging;
  const rows = await database.all(
    `SELECT series_id, kpi_name, cmdb_id, name, pod, service, side AS reporter,
       caller AS source_workload, callee AS destination_workload, protocol AS request_protocol,
       response_code::VARCHAR AS response_code, grpc_status::VARCHAR AS grpc_response_status
     FROM old.series`,
    [],
    seriesV3,
  );
  const byId = new Map(
    rows.map(({ series_id, kpi_name: metric, cmdb_id: owner, name, pod, service, ...mesh }) => {
      const labels = Object.fromEntries(Object.entries(mesh).filter(([, value]) => value));
      return [String(series_id), { name, pod, service, labels, spelling: { metric, owner } }];
    }),
  );
  staging.schemes.push((id) => byId.get(id) as Series);

  const run = (sql: string): Promise<number> => database.run(sql, staging);
  // Rows of one millisecond get microseconds of their own, so that none passes for a duplicate.
  counts.logs.read = await run(`
    INSERT INTO staged.log_rows BY NAME
    SELECT position AS place, false AS rejected, log_id, pod, service, trace_id, span_id,
      time_ms * 1000 + least(999, position - min(position) OVER (PARTITION BY time_ms)) AS time_us,
      coalesce(raw, text) AS message
    FROM old.logs JOIN old.messages USING (message_id) ORDER BY position`);
  counts.spans.read = await run(`
    INSERT INTO store.spans BY NAME
    SELECT rowid AS place, false AS rejected, * EXCLUDE (type, is_error),
      ${kindOfTypeSql('type')} AS kind,
      is_error AND status NOT BETWEEN ${GOOD_HTTP_STATUSES.join(' AND ')} AS is_error
    FROM old.spans`);
  counts.points.read = await run(`
    INSERT INTO staged.points BY NAME
    SELECT rowid AS place, false AS rejected, time_ms * 1000 AS time_us, 0 AS scheme,
      series_id::VARCHAR AS metric, value
    FROM old.points`);
}

type Stager = (staging: Staging) => Promise<void>;
const STAGERS: Partial<Record<number, Stager>> = { 3: stageVersion3 } satisfies Record<
  (typeof MIGRATABLE_VERSIONS)[number],
  Stager
>;

/** Writes an older store anew in `folder`, and gives the new file's path. The old one is only read. */
export async function migrateStore(
  oldPath: string,
  folder: string,
  signal: AbortSignal,
): Promise<string> {
  const path = join(folder, 'store.duckdb');
  const files = [{ name: 'unknown', modifiedAt: 0, isReference: false, lines: [] }];
  const staging = await openStaging({ path, folder, signal, files, options: {} });
  try {
    const { database } = staging;
    await database.run(`ATTACH ${sqlText(oldPath)} AS old (READ_ONLY)`);
    const meta = await database.one(
      'SELECT version, summary FROM old.meta',
      [],
      z.object({ version: z.int(), summary: z.string() }),
    );
    const stage = STAGERS[meta.version];
    if (!stage) throw new Failure('archive-store-damaged');
    await stage(staging);
    const { spans } = await buildTables(staging, new Problems());
    // What the first import read and found is still true of the source.
    const summary = summarySchema.parse(JSON.parse(meta.summary));
    summary.spans = { ...summary.spans, traces: spans.traces, orphans: spans.orphans };
    await sealStore(staging, MIGRATED_KEY, summary);
    return path;
  } finally {
    await staging.database.close();
  }
}
