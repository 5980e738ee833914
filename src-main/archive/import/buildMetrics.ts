import { z } from 'zod';
import type { Reader } from '../readers/reader';
import type { Staging } from './staging';

/**
 * Fills `series` and `points`, and gives the number of rows that went into them. Rows that
 * contradict those are marked as rejected.
 */
export async function buildMetrics(staging: Staging, reader: Reader): Promise<number> {
  const { database } = staging;
  await database.run(
    `
    INSERT INTO store.series BY NAME
    SELECT row_number() OVER (ORDER BY kpi_name, cmdb_id) - 1 AS series_id, *
    FROM (
      WITH keys AS (SELECT DISTINCT kpi_name, cmdb_id FROM staged.points WHERE NOT rejected)
      ${reader.seriesSql}
    )
    ORDER BY series_id;

    CREATE TABLE readings AS
    SELECT
      series_id, name, family = 'istio' AS is_summed, file, time_us // 1000 AS time_ms, value,
      count(*) AS copies, min(line) AS line
    FROM staged.points JOIN store.series USING (kpi_name, cmdb_id)
    WHERE NOT rejected
    GROUP BY ALL;

    -- Two istio rows may be equal by chance. At a seam all rows of the metric come twice, which
    -- they do not at its other times.
    CREATE TABLE seams AS
    SELECT file, name, time_ms, factor // min(factor) OVER (PARTITION BY file, name) AS repeats
    FROM (
      SELECT file, name, time_ms, if(bool_and(copies % 2 = 0), 2, 1)
        * if(bool_and(copies % 4 = 0), 2, 1) AS factor
      FROM readings WHERE is_summed GROUP BY ALL
    )
    QUALIFY repeats > 1;

    -- Of a key that several files or rows give, the first with a value counts.
    CREATE TABLE offers AS
    SELECT *, row_number() OVER key = 1 AS is_kept, first(value) OVER key AS kept_value
    FROM (
      SELECT
        series_id, time_ms, file, NULL AS only_value, min(line) AS line,
        sum(copies // coalesce(repeats, 1)) AS row_count,
        if(count(value) = count(*), sum(value * (copies // coalesce(repeats, 1)) ORDER BY value), NULL) AS value
      FROM readings LEFT JOIN seams USING (file, name, time_ms)
      WHERE is_summed GROUP BY series_id, time_ms, file
      UNION ALL
      SELECT series_id, time_ms, file, value, line, 1, value FROM readings WHERE NOT is_summed
    )
    WINDOW key AS (PARTITION BY series_id, time_ms ORDER BY value IS NULL, file, line);

    INSERT INTO store.points
    SELECT series_id, time_ms, if(isfinite(value), value, NULL) FROM offers WHERE is_kept
    ORDER BY series_id, time_ms;

    UPDATE staged.points AS p SET problem = 'conflicting-value', rejected = true
    FROM offers o JOIN store.series s USING (series_id)
    WHERE o.value <> kept_value AND NOT p.rejected
      AND (p.file, p.time_us // 1000, p.kpi_name, p.cmdb_id) = (o.file, time_ms, s.kpi_name, s.cmdb_id)
      AND (only_value IS NULL OR p.value = only_value);
    `,
    staging,
  );
  const { kept } = await database.one(
    'SELECT coalesce(sum(row_count), 0) AS kept FROM offers WHERE is_kept',
    [],
    z.object({ kept: z.int() }),
  );
  await database.run('DROP TABLE readings; DROP TABLE offers');
  return kept;
}
