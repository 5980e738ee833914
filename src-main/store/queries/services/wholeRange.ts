// The Services tab opens on the whole archive, so a large import works out that list once.
import type { TimeRange } from '@contract/time';
import { z } from 'zod';
import type { Database } from '../../database';
import { hasTable, type QueryOptions, type Store } from '../../store';
import { spanRows, spanRowsSchema, type SpanRows } from './fromSpans';

/** Adds the table `whole_services` to the store that `importing` is writing, and `store` reads. */
export async function keepWholeSpanRows(
  store: Store,
  importing: Database,
  options: QueryOptions,
): Promise<void> {
  const { range } = store.summary;
  if (!range) return;
  const list = JSON.stringify(await spanRows(store, { range, service: null }, options));
  await importing.all('CREATE TABLE store.whole_services AS SELECT ? AS list', [list], z.unknown());
}

/** What `spanRows` gives for every service, if the import has kept that for this range. */
export async function keptSpanRows(store: Store, range: TimeRange): Promise<SpanRows | null> {
  const whole = store.summary.range;
  const isWhole = range.start === whole?.start && range.end === whole.end;
  if (!isWhole || !(await hasTable(store, 'whole_services'))) return null;
  const { list } = await store.one('FROM whole_services', [], z.object({ list: z.string() }));
  return spanRowsSchema.parse(JSON.parse(list));
}
