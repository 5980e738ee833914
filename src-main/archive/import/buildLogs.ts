import { z } from 'zod';
import type { Staging } from './staging';

/** Escape sequences that set colours or move the cursor. */
const COLOUR_CODE = String.raw`\x1b\[[0-?]*[ -/]*[@-~]`;
const PREFIXED_LEVEL = String.raw`^(?:severity|level):\s*(\w+)\s*,`;
const JSON_LEVEL = String.raw`^\s*\{(?:.*?,)??\s*"(?:severity|level|loglevel|log\.level)"\s*:\s*"?(\w+)`;
/** In capitals after a date or time, as Java's and Python's loggers write it. */
const TIMED_LEVEL = String.raw`^\[?\d[\d\s:.,/TZ+-]{6,}\]?\s+\[?([A-Z]+)\b`;

/** The numbers are those of pino and bunyan. */
const LEVELS = {
  trace: ['trace', 'verbose', 'finest', 'finer', '10'],
  debug: ['debug', 'dbug', 'fine', '20'],
  info: ['info', 'information', 'informational', 'notice', '30'],
  warning: ['warning', 'warn', '40'],
  error: ['error', 'err', 'severe', '50'],
  fatal: ['fatal', 'critical', 'crit', 'panic', 'alert', 'emergency', '60'],
};

const LEVEL_CASES = Object.entries(LEVELS)
  .map(([level, words]) => `WHEN level_word IN ('${words.join("', '")}') THEN '${level}'`)
  .join(' ');

const ROW_ID = 'coalesce(log_id, stamp)';

/** Fills `messages` and `logs`, and gives the number of rows kept. */
export async function buildLogs(staging: Staging): Promise<number> {
  await staging.database.run(
    `
    CREATE TABLE numbered_messages AS
    SELECT (row_number() OVER (ORDER BY first_us, message) - 1)::INTEGER AS message_id, message
    FROM (SELECT message, min(time_us) AS first_us FROM staged_logs WHERE NOT rejected GROUP BY ALL);

    INSERT INTO store.messages
    SELECT message_id, text, folded, nullif(message, text), CASE ${LEVEL_CASES} END
    FROM (
      SELECT *, lower(text) AS folded, coalesce(
        nullif(regexp_extract(left(folded, 40), '${PREFIXED_LEVEL}', 1), ''),
        nullif(lower(regexp_extract(left(text, 60), '${TIMED_LEVEL}', 1)), ''),
        regexp_extract(folded, '${JSON_LEVEL}', 1)
      ) AS level_word
      FROM (SELECT *, regexp_replace(message, '${COLOUR_CODE}', '', 'g') AS text FROM numbered_messages)
    );

    -- Grouping every row would take most of the import's time, so only repeated ids are compared.
    CREATE TABLE repeated_logs AS
    SELECT file, line FROM staged_logs
    WHERE NOT rejected AND ${ROW_ID} IS NOT NULL AND hash(${ROW_ID}) IN (
      SELECT hash(${ROW_ID}) AS id FROM staged_logs GROUP BY id HAVING count(*) > 1
    )
    QUALIFY row_number() OVER (
      PARTITION BY ${ROW_ID}, time_us, pod, message, span_id ORDER BY file, line
    ) > 1;

    INSERT INTO store.logs
    SELECT row_number() OVER () - 1, * FROM (
      SELECT time_us // 1000, log_id, pod, service, level, message_id, trace_id, span_id
      FROM staged_logs
      ANTI JOIN repeated_logs USING (file, line)
      JOIN numbered_messages USING (message)
      JOIN store.messages USING (message_id)
      WHERE NOT rejected
      ORDER BY time_us, file, line
    );

    DROP TABLE staged_logs;
    DROP TABLE numbered_messages;
    `,
    staging,
  );
  const counted = z.object({ kept: z.int() });
  return (await staging.database.one('SELECT count(*) AS kept FROM store.logs', [], counted)).kept;
}
