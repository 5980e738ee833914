import { Failure } from '@contract/failure';
import { z } from 'zod';
import type { SourceFile } from '../sources/files';
import { readJson } from '../text/json';
import { durationSchema, labelReading, nameSchema, startSchema } from './labels';
import type { Reading } from './reader';

const COLUMNS = ['timestamp', 'cmdb_id', 'failure_type', 'duration'];

const faultSchema = z
  .object({
    timestamp: startSchema,
    cmdb_id: nameSchema,
    failure_type: nameSchema,
    duration: durationSchema,
  })
  .transform(({ timestamp, duration, failure_type, cmdb_id }) => ({
    start: timestamp,
    duration,
    type: failure_type,
    pod: cmdb_id,
  }));

/** Turns a JSON object of parallel lists into rows. Null when the file is something else. */
export async function readParallelLists(
  file: SourceFile,
  head: string,
  columns: readonly string[],
): Promise<object[] | null> {
  const mayBeJson = /^\s*\{/.test(head) || /\.json$/i.test(file.name);
  if (!mayBeJson || !/"(timestamp|cmdb_id|failure_type)"\s*:\s*\[/.test(head)) return null;
  const listsSchema = z.object(
    Object.fromEntries(columns.map((name) => [name, z.array(z.unknown())])),
  );
  const lists = Object.entries(listsSchema.safeParse(await readJson(file)).data ?? {});
  const first = lists[0]?.[1];
  if (!first || lists.some(([, list]) => list.length !== first.length)) {
    throw new Failure('archive-uneven-lists', { file: file.name, columns: columns.join(', ') });
  }
  return first.map((_, index) =>
    Object.fromEntries(lists.map(([name, list]) => [name, list[index]])),
  );
}

/** Ground truth has an entry for each pod that was hit. */
export async function recogniseGroundTruth(
  file: SourceFile,
  head: string,
): Promise<Reading | null> {
  const labels = await readParallelLists(file, head, COLUMNS);
  return labels && labelReading(file, labels, faultSchema);
}
