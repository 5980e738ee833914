import { Failure } from '@contract/failure';
import { identityLists, identityOf, strengthSchema } from '@contract/faults/faultIds';
import type { Fault } from '@contract/faults/faults';
import { SECOND } from '@contract/time';
import { z } from 'zod';
import type { FileHead, Reading } from '../format';
import { readJson } from '../text/json';
import { durationSchema, labelReading, nameSchema, startSchema } from './labels';

export const GROUND_TRUTH_NAME = 'groundtruth/groundtruth.json';

const COLUMNS = ['timestamp', 'cmdb_id', 'failure_type', 'duration'];

const faultSchema = z
  .object({
    timestamp: startSchema,
    cmdb_id: nameSchema,
    failure_type: nameSchema,
    duration: durationSchema,
    unconfirmed: z.unknown().optional(),
    true_service: nameSchema.optional().catch(undefined),
    fault_name: nameSchema.optional().catch(undefined),
    fault_id: nameSchema.optional().catch(undefined),
    fault_strength: strengthSchema.optional().catch(undefined),
  })
  .transform(({ timestamp, duration, failure_type, cmdb_id, unconfirmed, ...stated }) => ({
    start: timestamp,
    duration,
    type: failure_type,
    pod: cmdb_id,
    ...(unconfirmed === true && { unconfirmed }),
    ...(stated.true_service && { statedService: stated.true_service }),
    ...(stated.fault_name && { name: stated.fault_name }),
    ...identityOf({ id: stated.fault_id, strength: stated.fault_strength }),
  }));

/** The platform's lists and a few more. A server cuts its `service` short, so no reader trusts that. */
export function observedGroundTruth(faults: Fault[]): string {
  const rows = faults.flatMap((fault) => fault.pods.map((pod) => ({ ...fault, pod })));
  return JSON.stringify({
    timestamp: rows.map(({ start }) => start / SECOND),
    service: rows.map(({ service }) => service),
    cmdb_id: rows.map(({ pod }) => pod),
    failure_type: rows.map(({ type }) => type),
    duration: rows.map(({ duration }) => duration),
    true_service: rows.map(({ service }) => service),
    fault_name: rows.map(({ name }) => name ?? null),
    ...identityLists(rows),
  });
}

/** Turns a JSON object of parallel lists into rows. Null when the file is something else. */
export async function readParallelLists(
  { file, text: head }: FileHead,
  columns: readonly string[],
  optionalColumns: readonly string[] = [],
): Promise<object[] | null> {
  const mayBeJson = /^\s*\{/.test(head) || /\.json$/i.test(file.name);
  if (!mayBeJson || !head.includes('[')) return null;
  if (!/"(timestamp|cmdb_id|failure_type)"\s*:\s*\[/.test(head)) return null;
  const list = z.array(z.unknown());
  const listsSchema = z.object({
    ...Object.fromEntries(columns.map((name) => [name, list])),
    ...Object.fromEntries(optionalColumns.map((name) => [name, list.optional()])),
  });
  const lists = Object.entries(listsSchema.safeParse(await readJson(file)).data ?? {}).filter(
    (entry): entry is [string, unknown[]] => entry[1] !== undefined,
  );
  const first = lists[0]?.[1];
  if (!first || lists.some(([, list]) => list.length !== first.length)) {
    throw new Failure('archive-uneven-lists', { file: file.name, columns: columns.join(', ') });
  }
  return first.map((_, index) =>
    Object.fromEntries(lists.map(([name, list]) => [name, list[index]])),
  );
}

/** Ground truth has an entry for each pod that was hit. */
export async function recogniseGroundTruth(head: FileHead): Promise<Reading | null> {
  const labels = await readParallelLists(head, COLUMNS, [
    'unconfirmed',
    'true_service',
    'fault_name',
    'fault_id',
    'fault_strength',
  ]);
  return labels && labelReading(labels, faultSchema);
}
