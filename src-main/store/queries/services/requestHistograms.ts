// Which series are histograms of served requests, and what their labels say.
import { REQUEST_HISTOGRAMS } from '@contract/telemetry/services';
import { z } from 'zod';
import { sqlText } from '../../database';
import { BUCKET_SERIES } from '../../histograms';
import { labelSql } from '../../labelSql';
import { maskedSql } from '../../routes';
import { LABELS_SAY_FAILED } from '../../statusLabels';
import type { QueryOptions, Store } from '../../store';

const MICROS_PER_UNIT = new Map(
  Object.entries({ s: 1e6, seconds: 1e6, ms: 1e3, milliseconds: 1e3, us: 1, microseconds: 1 }),
);
const UNIT_SUFFIX = /_((?:milli|micro)?seconds)$/;

/** OTLP writes a name with dots and without its unit, and a program may put its own name first. */
function microsPerUnit(bucketName: string, statedUnit: string | null): number | undefined {
  const name = bucketName.replaceAll('.', '_').replace(/_bucket$/, '');
  const stem = `_${name.replace(UNIT_SUFFIX, '')}`;
  const usual = REQUEST_HISTOGRAMS.find((one) => stem.endsWith(`_${one.replace(UNIT_SUFFIX, '')}`));
  if (!usual || /client|outgoing|outbound|upstream/.test(name)) return undefined;
  const units = [statedUnit, UNIT_SUFFIX.exec(name)?.[1], UNIT_SUFFIX.exec(usual)?.[1]];
  return units.map((unit) => MICROS_PER_UNIT.get(unit ?? '')).find(Boolean);
}

const ROUTE = labelSql('http.route', 'route', 'handler', 'uri', 'path', 'request_operation');
const METHOD = labelSql('http.request.method', 'http.method', 'method');
const OPERATION = `coalesce(
  nullif(concat_ws('/', ${labelSql('rpc.service', 'grpc_service')}, ${labelSql('rpc.method', 'grpc_method')}), ''),
  nullif(concat_ws(' ', upper(${METHOD}), ${ROUTE}), '')
)`;

/**
 * SQL for their buckets, with `series_id`, `histogram_id`, `service`, `metric`, `operation`, `failed`,
 * `le` in microseconds, and whether the series `is_callers` view. Null when the store has none.
 */
export async function requestBucketsSql(
  store: Store,
  options?: QueryOptions,
): Promise<string | null> {
  const histograms = await store.all(
    `SELECT name, (SELECT min(unit) FROM series sums WHERE sums.name = names.name[:-8] || '_sum') AS unit
     FROM (SELECT DISTINCT name FROM series WHERE suffix(name, '_bucket')) names`,
    [],
    z.object({ name: z.string(), unit: z.string().nullable() }),
    options,
  );
  const factors = histograms.flatMap(({ name, unit }) => {
    const factor = microsPerUnit(name, unit);
    return factor ? `(${sqlText(name)}, ${factor})` : [];
  });
  if (factors.length === 0) return null;
  return `
    SELECT * REPLACE (${maskedSql('operation')} AS operation) FROM (
      SELECT series_id, histogram_id, coalesce(if(side = 'source', callee, service), pod) AS service,
        name[:-8] AS metric, ${OPERATION} AS operation, ${LABELS_SAY_FAILED} AS failed, le * factor AS le,
        side IS NOT DISTINCT FROM 'source' AS is_callers
      FROM ${BUCKET_SERIES} JOIN (VALUES ${factors.join()}) factors(name, factor) USING (name)
      WHERE is_counter
    )`;
}
