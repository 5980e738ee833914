import type { Assumption } from '@contract/telemetry/archive';
import { DAY, MINUTE } from '@contract/time';
import { momentOrLater, momentsOf } from '@contract/wallClock';
import { z } from 'zod';
import type { Signal } from '../model';
import { LACKS, NO_TIME } from '../timeSql';
import { FILE } from '../places';
import { SIGNALS, STAGED, type Staging } from './staging';

/** Clocks change on whole quarters of an hour. */
const QUARTER = 15 * MINUTE;
/** A row may be this much earlier than the first of its file and still be of the same year. */
const DISORDER = 31 * DAY;
/** A clock east of Greenwich is ahead of its file's time. */
const CLOCK_LEAD = 2 * DAY;
const HALF_YEAR = 183 * DAY;
/** So many places around an untimed row are searched for a timed one. */
const NEIGHBOUR_BITS = 10;

const quarterSchema = z.object({ file: z.int(), lacks: z.int(), wall: z.number() });

const inYear = (wall: number, year: number): number => new Date(wall).setUTCFullYear(year);
const yearOf = (time: number): number => new Date(time).getUTCFullYear();

/** The first time from `earliest` on with this month, day and clock. */
function firstFrom(earliest: number, wall: number): number {
  const sameYear = inYear(wall, yearOf(earliest));
  return sameYear >= earliest ? sameYear : inYear(wall, yearOf(earliest) + 1);
}

const allStaged = (columns: string, where: string): string =>
  SIGNALS.map((signal) => `SELECT ${columns} FROM staged.${signal} WHERE ${where}`).join(
    ' UNION ALL ',
  );

/** Whether a staged row belongs to a row of `shifts`. */
const isInQuarterSql = (time: string): string =>
  `(${FILE}, time_lacks, ${time} // ${QUARTER * 1000} * ${QUARTER}) = (file, lacks, wall)`;

async function middleOfDatedRows(staging: Staging): Promise<number | null> {
  const dated = allStaged(
    'time_us',
    `NOT rejected AND time_us < ${NO_TIME} AND time_lacks IS DISTINCT FROM ${LACKS.year}`,
  );
  const { middle } = await staging.database.one(
    `SELECT median(time_us) / 1000 AS middle FROM (${dated})`,
    [],
    z.object({ middle: z.number().nullable() }),
    staging,
  );
  return middle;
}

/** By file. A row of a wide table is staged once for each of its values, and counts once. */
async function countAmbiguousRows(staging: Staging): Promise<Map<number, number>> {
  const counts = await staging.database.all(
    `SELECT file, count(DISTINCT place) AS rows
     FROM (${allStaged('place, time_us, time_lacks', 'time_lacks > 0 AND NOT rejected')})
     JOIN shifts ON is_ambiguous AND ${isInQuarterSql('time_us')} GROUP BY file`,
    [],
    z.object({ file: z.int(), rows: z.int() }),
    staging,
  );
  return new Map(counts.map(({ file, rows }) => [file, rows]));
}

/**
 * Gives a zone and a year to the times that lack them. Unless the user says, the zone is UTC, and
 * the year is that of the other files' rows or else the last before the file was written.
 */
async function completeTimes(staging: Staging): Promise<Assumption[]> {
  const { database, options, files } = staging;
  const quarters = await database.all(
    `SELECT ${FILE} AS file, time_lacks AS lacks, time_us // ${QUARTER * 1000} * ${QUARTER} AS wall
     FROM (${allStaged('place, time_us, time_lacks', 'time_lacks > 0 AND NOT rejected')})
     GROUP BY ALL ORDER BY min(place)`,
    [],
    quarterSchema,
    staging,
  );
  const zone = options.zone ?? 'UTC';
  const needsYear =
    options.year === undefined && quarters.some(({ lacks }) => lacks === LACKS.year);
  const middle = needsYear ? await middleOfDatedRows(staging) : null;

  const assumptions = new Map<number, Assumption>();
  const shifts = [...Map.groupBy(quarters, ({ file }) => file)].flatMap(([file, own]) => {
    const { name = '', modifiedAt = 0 } = files[file] ?? {};
    const first = own.find(({ lacks }) => lacks === LACKS.year)?.wall;
    const earliest =
      first !== undefined && options.year !== undefined
        ? inYear(first, options.year) - DISORDER
        : (middle ?? modifiedAt + CLOCK_LEAD - HALF_YEAR) - HALF_YEAR;
    const dated = (wall: number): number => firstFrom(Math.max(DAY, earliest), wall);
    assumptions.set(file, {
      file: name,
      zone,
      year: first === undefined ? null : yearOf(dated(first)),
    });
    return own.map(({ lacks, wall }) => {
      const reading = lacks === LACKS.year ? dated(wall) : wall;
      const [moment = momentOrLater(reading, zone), later] = momentsOf(reading, zone);
      const shift_us = (Math.max(0, moment) - wall) * 1000;
      return { file, lacks, wall, shift_us, is_ambiguous: later !== undefined };
    });
  });

  const needed = shifts.filter(({ shift_us, is_ambiguous }) => shift_us !== 0 || is_ambiguous);
  if (needed.length === 0) return [...assumptions.values()];
  await database.run(
    'CREATE TABLE shifts (file INTEGER, lacks TINYINT, wall BIGINT, shift_us BIGINT, is_ambiguous BOOLEAN)',
  );
  await database.insert('shifts', needed, staging);
  const counts = needed.some(({ is_ambiguous }) => is_ambiguous)
    ? await countAmbiguousRows(staging)
    : null;
  for (const { table, time } of Object.values(STAGED)) {
    await database.run(
      `UPDATE ${table} SET ${time} = ${time} + shift_us FROM shifts WHERE ${isInQuarterSql(time)}`,
      staging,
    );
  }
  // A summary lists only the first files, so those with ambiguous rows lead.
  return Array.from(assumptions, ([file, own]) =>
    counts?.has(file) ? { ...own, ambiguous: counts.get(file) } : own,
  ).sort((a, b) => (b.ambiguous ?? 0) - (a.ambiguous ?? 0));
}

const nearestTimeSql = (group: string): string => `coalesce(
  last_value(time_us IGNORE NULLS) OVER (PARTITION BY ${group} ORDER BY place),
  last_value(time_us IGNORE NULLS) OVER (PARTITION BY ${group} ORDER BY place DESC)
)`;

/** A row's own pod comes first, however far away its rows are in the file. */
const LEND_TIMES = `
  UPDATE staged.log_rows SET time_us = lent FROM (
    SELECT rowid AS row, time_us AS own, coalesce(
      CASE WHEN pod IS NOT NULL THEN ${nearestTimeSql(`${FILE}, pod`)} END,
      ${nearestTimeSql(FILE)},
      ${NO_TIME}
    ) AS lent
    FROM staged.logs
    WHERE NOT rejected AND (place >> ${NEIGHBOUR_BITS} IN (
      SELECT unnest([block - 1, block, block + 1]) FROM (
        SELECT DISTINCT place >> ${NEIGHBOUR_BITS} AS block FROM staged.logs
        WHERE time_us IS NULL AND NOT rejected
      )
    ) OR pod IN (SELECT pod FROM staged.logs WHERE time_us IS NULL AND NOT rejected))
  ) WHERE rowid = row AND own IS NULL`;

async function hasRowsWhere(staging: Staging, signal: Signal, where: string): Promise<boolean> {
  const sql = `SELECT 1 FROM staged.${signal} WHERE (${where}) AND NOT rejected LIMIT 1`;
  return (await staging.database.all(sql, [], z.unknown(), staging)).length > 0;
}

/** Whether `settleTimes` would change any row of the signal. */
export const hasUnsettledTimes = async (staging: Staging, signal: Signal): Promise<boolean> =>
  (await hasRowsWhere(staging, signal, 'time_lacks > 0')) ||
  hasRowsWhere(staging, signal, 'time_us IS NULL');

/** Gives every staged row its final time, and tells what had to be assumed. */
export async function settleTimes(staging: Staging): Promise<Assumption[]> {
  const assumptions = await completeTimes(staging);
  if (staging.counts.logs.read === 0) return assumptions;
  if (await hasRowsWhere(staging, 'logs', 'time_us IS NULL')) {
    await staging.database.run(LEND_TIMES, staging);
  }
  const untimed = await staging.database.all(
    `SELECT DISTINCT ${FILE} AS file FROM staged.logs WHERE time_us = ${NO_TIME} ORDER BY file`,
    [],
    z.object({ file: z.int() }),
    staging,
  );
  return [
    ...assumptions,
    ...untimed.map(({ file }) => ({
      file: staging.files[file]?.name ?? '',
      zone: null,
      year: null,
    })),
  ];
}
