// The Parquet files of the tree, which hold what its CSV has no columns for. docs/reference/sql.md lists theirs.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DATASET_TYPES, type DatasetType } from '@contract/evaluation/algorithms';
import { z } from 'zod';
import { PARQUET_FILES, type DatasetManifest } from '../../library/datasetManifest';
import { Database, sqlPath } from '../../store/database';
import { saveParquet } from '../../store/sql/parquetFile';
import type { Store } from '../../store/store';
import { SIGNAL_OF_TYPE, treeIn } from './tree';

export const parquetIn = (data: string, type: DatasetType): string =>
  join(treeIn(data), PARQUET_FILES[type]);

/** Those that have rows. */
export function signalsOf({ summary: { logs, spans, metrics } }: Store): DatasetType[] {
  const ledgers = { metric: metrics, log: logs, trace: spans };
  return DATASET_TYPES.filter((type) => ledgers[type].kept > 0);
}

export async function saveFullRows(store: Store, data: string): Promise<void> {
  for (const type of signalsOf(store)) {
    const path = parquetIn(data, type);
    await mkdir(dirname(path), { recursive: true });
    await saveParquet(store, { signal: SIGNAL_OF_TYPE[type], range: null, path });
  }
}

/** Of the rows, in any order. The files' bytes vary with the writer's version and its threads. */
export async function digestFullRows(
  data: string,
  scratch: string,
): Promise<NonNullable<DatasetManifest['rows']>> {
  const digests: DatasetManifest['rows'] = {};
  const database = await Database.inMemory(join(scratch, 'digest-spill'));
  try {
    for (const type of DATASET_TYPES.filter((one) => existsSync(parquetIn(data, one)))) {
      const { digest } = await database.one(
        `SELECT count(*) || ':' || hex(coalesce(sum(md5_number_lower(to_json(whole))), 0)) AS digest
         FROM (
           SELECT * REPLACE (epoch_us(time) AS time)
           FROM read_parquet(${sqlPath(parquetIn(data, type))}, hive_partitioning = false)
         ) whole`,
        [],
        z.object({ digest: z.string() }),
      );
      digests[type] = digest;
    }
    return digests;
  } finally {
    await database.close();
  }
}
