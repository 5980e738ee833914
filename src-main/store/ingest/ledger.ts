import { Failure } from '@contract/failure';
import type { Ledger } from '@contract/telemetry/archive';
import { z } from 'zod';
import { LIMITS } from '../limits';
import type { Signal } from '../model';
import { locate } from '../places';
import { PROBLEM_CODES, type Problems } from '../problems';
import type { Staging } from './staging';

const problemRow = z.object({
  place: z.int(),
  code: z.enum(PROBLEM_CODES),
  column: z.string(),
  value: z.string(),
});

/** Reports the problems of a signal's staged rows, and counts the rejected rows. */
export async function auditRows(
  staging: Staging,
  signal: Signal,
  problems: Problems,
): Promise<number> {
  const { database, files, counts } = staging;
  // A row of a wide table is staged once for each of its values.
  const noted = `SELECT DISTINCT place, problem FROM staged.${signal} WHERE problem IS NOT NULL`;
  const found = await database.one(
    `SELECT count(*) AS rejected, (SELECT count(*) FROM (${noted})) AS noted
     FROM staged.${signal} WHERE rejected`,
    [],
    z.object({ rejected: z.int(), noted: z.int() }),
    staging,
  );
  if (found.noted > 0) {
    const rows = await database.all(
      `SELECT place, unnest(
         regexp_extract(problem, '(?s)^(\\S+) ?(\\S*) ?(.*)', ['code', 'column', 'value'])
       )
       FROM (${noted}) ORDER BY place, problem LIMIT ?`,
      [LIMITS.listedProblems],
      problemRow,
      staging,
    );
    for (const { place, code, ...params } of rows) {
      const { name, line } = locate(place, files);
      // What a table calls a column is a path in JSON.
      problems.add(name, line, code, { ...params, path: params.column });
    }
    problems.count += found.noted - rows.length;
  }
  return found.rejected + counts[signal].unstaged;
}

/**
 * Each figure has its own witness: the format counts what it read, the checks what they rejected,
 * the search for repeats what it found, and the store's table what it holds. They must add up.
 */
export async function closeLedger(
  staging: Staging,
  signal: Signal,
  { duplicates, rejected, derived = 0 }: { duplicates: number; rejected: number; derived?: number },
): Promise<Ledger> {
  const { rows } = await staging.database.one(
    `SELECT count(*) AS rows FROM store.${signal}`,
    [],
    z.object({ rows: z.int() }),
  );
  const ledger = { read: staging.counts[signal].read, kept: rows - derived, duplicates, rejected };
  if (ledger.read === ledger.kept + duplicates + rejected) return ledger;
  throw new Failure('archive-rows-lost', { ...ledger, signal });
}
