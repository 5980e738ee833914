import { z } from 'zod';
import { sideBySide } from '../../jobs/sideBySide';
import type { RunSql } from '../database';
import { levelOfWordSql, levelWordInLineSql, SERVER_ERROR_WORD } from '../levels';
import { foldCaseOfColumnSql, visibleTextSql } from '../messageText';
import { isPodNameSql, originOfPath, serviceSql } from '../origin';
import { filledColumns } from './emptyColumns';
import { FILE } from '../places';
import { NO_TIME } from '../timeSql';
import { withWriteOrderSql } from '../writeOrder';
import type { Staging } from './staging';
import { timeSlices, withinSlice, type TimeSlice } from './timeSlices';

const ROW_ID = 'coalesce(log_id, stamp)';
/** The rows that show whether messages repeat, and the fewest for which it matters. */
const SAMPLE_ROWS = 200_000;
/** From all over the source, since its files and days may be unlike each other. */
const SAMPLE_RUNS = 8;

/** What a row states about itself, as one number. Few rows differ in it, so guesses are made once. */
const STATED = `hash(${FILE}, service, pod, node, namespace, level_word)`;

/** Datadog's CSV has a second pair of quotes around these names. */
const unquotedSql = (name: string): string =>
  String.raw`regexp_replace(${name}, '^"([^"]+)"$', '\1')`;

const WRITERS = `
  CREATE TABLE writers AS
  SELECT
    stated, node, coalesce(namespace, file_namespace) AS namespace,
    coalesce(known_pod, service, file_pod) AS pod,
    coalesce(service, ${serviceSql('coalesce(known_pod, file_pod)')}) AS service,
    ${levelOfWordSql('level_word')} AS stated_level,
    CASE WHEN level_word = '${SERVER_ERROR_WORD}' THEN 'error' END AS status_level
  FROM (
    SELECT * REPLACE (if(${isPodNameSql('node')}, NULL, node) AS node), coalesce(
      pod, if(${isPodNameSql('node')}, node, NULL),
      if(file_namespace IS NOT NULL OR ${serviceSql('file_pod')} = service, file_pod, NULL)
    ) AS known_pod
    FROM (
      SELECT ${STATED} AS stated, first(${FILE}) AS file,
        ${unquotedSql(`first(COLUMNS('^(service|pod|node|namespace|level_word)$'))`)}
      FROM staged.logs WHERE NOT rejected GROUP BY stated
    ) JOIN log_files USING (file)
  )`;

/** Adds `line_level` to rows with a `message`. It is sought only where `isNeeded`. */
const withLineLevelSql = (rows: string, isNeeded: string): string => `
  SELECT * EXCLUDE (word), CASE WHEN word IS NOT NULL THEN ${levelOfWordSql('word')} END AS line_level
  FROM (
    SELECT *, CASE WHEN ${isNeeded} THEN ${levelWordInLineSql('text')} END AS word
    FROM (
      SELECT *, CASE WHEN ${isNeeded} THEN ${visibleTextSql('message')} END AS text FROM (${rows})
    )
  )`;

const insertMessagesSql = (table: string): string => `
  INSERT INTO store.messages
  SELECT message_id, text, ${foldCaseOfColumnSql('text')}, nullif(message, text)
  FROM (SELECT message_id, message, ${visibleTextSql('message')} AS text FROM ${table})`;

const DISTINCT_MESSAGES = `
  CREATE TABLE known_messages AS ${withLineLevelSql(
    `SELECT (row_number() OVER (ORDER BY first_us, message) - 1)::INTEGER AS message_id, *
     FROM (
       SELECT message, min(time_us) AS first_us, max(time_us) AS last_us
       FROM staged.logs WHERE NOT rejected GROUP BY ALL
     )`,
    '(SELECT bool_or(stated_level IS NULL) FROM writers)',
  )};
  ${insertMessagesSql('known_messages')}`;

const LOG_COLUMNS = `position, nullif(time_us, ${NO_TIME}) // 1000 AS time_ms, pod, service,
  coalesce(stated_level, line_level, status_level) AS level, message_id`;

function columnsSql({ emptyColumns }: Staging): string {
  const filled = filledColumns(emptyColumns, 'store.logs').map((name) =>
    name === 'place' ? 'if(has_attributes, place, NULL) AS place' : name,
  );
  return [LOG_COLUMNS, ...filled].join(', ');
}

/** A slice, with the position of its first row. */
type NumberedSlice = TimeSlice & { first: number };

interface Slicing {
  sliceRows?: number;
  /** How many slices are sorted at once. */
  connections?: number;
  /** Told the share of the rows that a finished slice held. */
  onSlice?: (share: number) => void;
}

/** Fills `messages` and `logs`, and counts the rows that were left out as duplicates. */
export async function buildLogs(
  staging: Staging,
  { sliceRows, connections = 1, onSlice }: Slicing = {},
): Promise<number> {
  const { database, order } = staging;
  const [{ slices, duplicates }, isSharing] = await sideBySide(staging, [
    async (own) => {
      const slices = await timeSlices(own, 'logs', sliceRows);
      return { slices, duplicates: await findRepeats(own, slices, connections) };
    },
    async (own) => {
      await findWriters(own);
      const doRepeat = await doMessagesRepeat(own);
      if (doRepeat) await database.run(DISTINCT_MESSAGES, own);
      return doRepeat;
    },
  ]);
  const appendSql = isSharing ? appendSharingSql : appendWholeSql;
  const firsts = await firstPositions(staging, slices);
  const numbered = slices.map((slice, index) => ({ ...slice, first: firsts[index] ?? 0 }));
  // Each connection takes a stretch of time, and they commit in the order of those.
  const parts = Map.groupBy(numbered, (_, index) =>
    Math.floor((index * connections) / slices.length),
  );
  await database.transactions(parts.size, staging, (runs) =>
    sideBySide(
      staging,
      Array.from(parts.values(), (part, index) => async ({ signal }: Staging) => {
        for (const slice of part) {
          signal.throwIfAborted();
          await order?.waitForTurn(['logs'], signal);
          await (runs[index] as RunSql)(appendSql(slice, staging));
          onSlice?.(1 / slices.length);
        }
      }),
    ),
  );
  await database.run('DROP TABLE IF EXISTS known_messages');
  return duplicates;
}

/** Fills `writers`. */
async function findWriters(staging: Staging): Promise<void> {
  const { database, files } = staging;
  await database.run(
    'CREATE TABLE log_files (file INTEGER, file_pod VARCHAR, file_namespace VARCHAR)',
  );
  const origins = files.map(({ name }, file) => {
    const { pod, namespace } = originOfPath(name);
    return { file, file_pod: pod, file_namespace: namespace };
  });
  await database.insert('log_files', origins, staging);
  await database.run(WRITERS, staging);
}

/** Fills `repeated`, and counts its rows. */
async function findRepeats(
  staging: Staging,
  slices: TimeSlice[],
  connections: number,
): Promise<number> {
  await staging.database.run('CREATE TABLE repeated (place BIGINT, repeated_us BIGINT)');
  const left = slices.values();
  let count = 0;
  await sideBySide(
    staging,
    Array.from({ length: connections }, () => async (own: Staging) => {
      for (const slice of left) {
        const found = await own.database.run(findRepeatsSql(slice), own);
        count += found;
      }
    }),
  );
  return count;
}

/** How many rows are kept before each slice. */
async function firstPositions(staging: Staging, slices: TimeSlice[]): Promise<number[]> {
  const firsts = [0];
  for (const slice of slices.slice(0, -1)) {
    const { rows } = await staging.database.one(
      `SELECT count(*) - (SELECT count(*) FROM (${repeatsIn(slice)})) AS rows FROM ${rowsIn(slice)}`,
      [],
      z.object({ rows: z.int() }),
      staging,
    );
    firsts.push((firsts.at(-1) ?? 0) + rows);
  }
  return firsts;
}

/** Finding the repeats among mostly distinct messages takes longer than it saves. */
async function doMessagesRepeat(staging: Staging): Promise<boolean> {
  const length = SAMPLE_ROWS / SAMPLE_RUNS;
  const { read, unstaged } = staging.counts.logs;
  const step = Math.max(length, Math.floor((read - unstaged) / SAMPLE_RUNS));
  const runs = Array.from(
    { length: SAMPLE_RUNS },
    (_, run) => `FROM staged.logs WHERE rowid >= ${run * step} AND rowid < ${run * step + length}`,
  );
  const { distinct } = await staging.database.one(
    `SELECT approx_count_distinct(message) AS "distinct" FROM (${runs.join(' UNION ALL ')})`,
    [],
    z.object({ distinct: z.int() }),
    staging,
  );
  return distinct < SAMPLE_ROWS / 3;
}

const rowsIn = (slice: TimeSlice): string =>
  `staged.logs WHERE ${withinSlice(slice)} AND NOT rejected`;

/** Grouping every row would take most of the import's time, so only repeated ids are compared. */
const findRepeatsSql = (slice: TimeSlice): string => `
  INSERT INTO repeated
  SELECT place, time_us FROM ${rowsIn(slice)} AND ${ROW_ID} IS NOT NULL AND hash(${ROW_ID}) IN (
    SELECT hash(${ROW_ID}) AS id FROM ${rowsIn(slice)} AND ${ROW_ID} IS NOT NULL
    GROUP BY id HAVING count(*) > 1
  )
  QUALIFY row_number() OVER (
    PARTITION BY ${ROW_ID}, time_us, pod, message, span_id ORDER BY place
  ) > 1`;

const repeatsIn = ({ start, end }: TimeSlice): string =>
  `SELECT place FROM repeated WHERE repeated_us >= ${start} AND repeated_us < ${end}`;

const keptRowsSql = (slice: TimeSlice): string => `
  SELECT * FROM (
    SELECT place, time_us, log_id, message, trace_id, span_id, has_attributes, ${STATED} AS stated
    FROM ${rowsIn(slice)}
  ) ANTI JOIN (${repeatsIn(slice)}) USING (place)`;

function sortedSql(rows: string, first: number, { emptyColumns }: Staging): string {
  const sorted = emptyColumns['staged.log_rows'].includes('log_id')
    ? `FROM (${rows}) ORDER BY time_us, place`
    : `SELECT * EXCLUDE (write_order) FROM (${withWriteOrderSql(rows)}) ORDER BY time_us, write_order, place`;
  return `SELECT ${first} + row_number() OVER () - 1 AS position, * FROM (${sorted})`;
}

/** What the writers state is added last, so that there is less to move. */
const withWritersSql = (rows: string): string => `FROM (${rows}) LEFT JOIN writers USING (stated)`;

// Each of these appends the rows of one slice, from position `first` on.

function appendSharingSql(slice: NumberedSlice, staging: Staging): string {
  const rows = `
    SELECT * EXCLUDE (message) FROM (${keptRowsSql(slice)})
    JOIN (
      SELECT message, message_id, line_level FROM known_messages
      WHERE last_us >= ${slice.start} AND first_us < ${slice.end}
    ) USING (message)`;
  const whole = withWritersSql(sortedSql(rows, slice.first, staging));
  return `INSERT INTO store.logs BY NAME SELECT ${columnsSql(staging)} FROM (${whole})`;
}

function appendWholeSql(slice: NumberedSlice, staging: Staging): string {
  const rows = `SELECT *, position AS message_id FROM (${sortedSql(keptRowsSql(slice), slice.first, staging)})`;
  return `
    WITH sorted AS MATERIALIZED (${rows}), written AS (${insertMessagesSql('sorted')})
    INSERT INTO store.logs BY NAME SELECT ${columnsSql(staging)}
    FROM (${withLineLevelSql(withWritersSql('FROM sorted'), 'stated_level IS NULL')})`;
}
