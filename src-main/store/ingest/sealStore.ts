import type { ArchiveSummary } from '@contract/telemetry/archive';
import { z } from 'zod';
import { STORE_VERSION } from '../schema';
import { restoreColumnsSql } from './emptyColumns';
import { STAGING_COLUMNS, type Staging } from './staging';

/** Writes the store's own row, and all of it to disk. */
export async function sealStore(
  { database, signal, emptyColumns }: Staging,
  sourceKey: string,
  summary: ArchiveSummary,
): Promise<void> {
  const meta = [STORE_VERSION, sourceKey, JSON.stringify(summary)];
  await database.all('INSERT INTO store.meta VALUES (?, ?, ?)', meta, z.unknown());
  const drops = Object.keys(STAGING_COLUMNS).map((name) => `ALTER TABLE store.spans DROP ${name};`);
  await database.run(
    `${drops.join(' ')} ${restoreColumnsSql(emptyColumns)} CHECKPOINT store; DETACH store`,
    { signal },
  );
}
