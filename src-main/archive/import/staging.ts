import { z } from 'zod';
import type { Database } from '../database';
import { LIMITS } from '../limits';
import { PROBLEM_CODES, type Problems } from './problems';

export const TABLE_SIGNALS = ['logs', 'spans', 'points'] as const;
export type TableSignal = (typeof TABLE_SIGNALS)[number];

const PLACE = 'file INTEGER, line BIGINT, problem VARCHAR, rejected BOOLEAN';

/**
 * What readers fill, in any order and with duplicates. `problem` is NULL, or a problem's code,
 * column and value with a space between them. `stamp` stands in for `log_id` in telling a repeated
 * row, where a source has no ids. The other columns are those of the store.
 */
export const STAGING_SCHEMA = `
  CREATE TABLE staged_logs (
    ${PLACE}, time_us BIGINT, log_id VARCHAR, pod VARCHAR, service VARCHAR, message VARCHAR,
    trace_id VARCHAR, span_id VARCHAR, stamp VARCHAR
  );
  CREATE TABLE staged_spans (
    ${PLACE}, time_us BIGINT, duration_us BIGINT, trace_id VARCHAR, span_id VARCHAR,
    parent_id VARCHAR, service VARCHAR, pod VARCHAR, operation VARCHAR, type VARCHAR, status INTEGER
  );
  CREATE TABLE staged_points (
    ${PLACE}, time_us BIGINT, kpi_name VARCHAR, cmdb_id VARCHAR, value DOUBLE
  );
`;

/** An import under way. The store being written is attached to `database` as `store`. */
export interface Staging {
  database: Database;
  folder: string;
  /** A staged row's `file` is a place in this list. */
  fileNames: string[];
  /** The places of files that hold a fault-free reference, apart from the data to look at. */
  referenceFiles: Set<number>;
  /** Rows that were too broken to be staged. */
  unstaged: Record<TableSignal, number>;
  problems: Problems;
  signal: AbortSignal;
}

const problemRow = z.object({
  file: z.int(),
  line: z.int(),
  code: z.enum(PROBLEM_CODES),
  column: z.string(),
  value: z.string(),
});

/** Reports the problems of a signal's staged rows, and counts the rows. */
export async function auditRows(
  staging: Staging,
  signal: TableSignal,
): Promise<{ read: number; rejected: number }> {
  const { database, problems, fileNames, unstaged } = staging;
  // A row of a wide table is staged once for each of its values.
  const noted = `SELECT DISTINCT file, line, problem FROM staged_${signal} WHERE problem IS NOT NULL`;
  const counts = await database.one(
    `SELECT count(*) AS staged, count(*) FILTER (rejected) AS rejected,
       (SELECT count(*) FROM (${noted})) AS noted
     FROM staged_${signal}`,
    [],
    z.object({ staged: z.int(), rejected: z.int(), noted: z.int() }),
    staging,
  );
  if (counts.noted > 0) {
    const rows = await database.all(
      `SELECT file, line, unnest(
         regexp_extract(problem, '(?s)^(\\S+) ?(\\S*) ?(.*)', ['code', 'column', 'value'])
       )
       FROM (${noted}) ORDER BY file, line, problem LIMIT ?`,
      [LIMITS.listedProblems],
      problemRow,
      staging,
    );
    for (const { file, line, code, ...params } of rows) {
      problems.add(fileNames[file] ?? '', line, code, params);
    }
    problems.count += counts.noted - rows.length;
  }
  return { read: counts.staged + unstaged[signal], rejected: counts.rejected + unstaged[signal] };
}
