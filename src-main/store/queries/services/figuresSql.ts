// Exact percentiles of any number of requests. DuckDB's own keep every duration in memory, which a
// week's requests do not fit. So durations are first counted in bins, and then only those in the
// bins that hold a percentile are counted one by one.
import { PERCENTILES } from '@contract/telemetry/services';

/** Never lower for a longer request. */
const BIN = '(8 * sqrt(sqrt(greatest(duration_us, 0))))::INTEGER';
const SHARES = Object.entries(PERCENTILES);

/**
 * SQL for the `requests`, `errors` and percentiles of each group of `rows`, which have the `keys`, a
 * `step`, `duration_us` and `is_error`. A group has a row for each step, and one whose step is NULL
 * for all of them. A percentile is the nearest rank: a duration that some request really had.
 */
export const figuresSql = (rows: string, keys: string): string => `
  WITH binned AS MATERIALIZED (SELECT ${keys}, step, duration_us, is_error, ${BIN} AS bin FROM (${rows})),
  bins AS (
    SELECT ${keys}, step, bin, sum(size) AS size, sum(failed) AS failed FROM (
      SELECT ${keys}, step, bin, count(*) AS size, count(*) FILTER (is_error) AS failed
      FROM binned GROUP BY ALL
    ) GROUP BY ${keys}, bin, ROLLUP (step)
  ),
  wanted AS (
    SELECT ${keys}, step, bin, requests, errors, share, ceil(share * requests) - below AS rank FROM (
      SELECT *, sum(size) OVER whole::BIGINT AS requests, sum(failed) OVER whole::BIGINT AS errors,
        (sum(size) OVER (whole ORDER BY bin) - size)::BIGINT AS below
      FROM bins WINDOW whole AS (PARTITION BY ${keys}, step)
    ), unnest([${Object.values(PERCENTILES).join()}]) shares(share)
    WHERE rank BETWEEN 1 AND size
  ),
  durations AS (
    SELECT ${keys}, step, bin, duration_us, sum(size) AS size FROM (
      SELECT ${keys}, step, bin, duration_us, count(*) AS size
      FROM binned SEMI JOIN wanted USING (${keys}, bin) GROUP BY ALL
    ) GROUP BY ${keys}, bin, duration_us, ROLLUP (step)
  )
  SELECT ${keys}, wanted.step, requests, errors,
    ${SHARES.map(([name, share]) => `min(duration_us) FILTER (share = ${share}) AS ${name}`).join()}
  FROM wanted JOIN (
    SELECT *, sum(size) OVER (PARTITION BY ${keys}, step, bin ORDER BY duration_us) AS up_to FROM durations
  ) counted USING (${keys}, bin)
  WHERE counted.step IS NOT DISTINCT FROM wanted.step AND up_to >= rank
  GROUP BY ALL`;
