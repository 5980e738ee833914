import { Failure } from '@contract/failure';
import type { FaultRow } from '@contract/faults';
import { seconds, secondsToMillis } from '@contract/time';
import { z } from 'zod';
import type { SourceFile } from '../sources/files';
import { readJson } from '../text/json';
import { FIRST_MILLIS } from './cells';
import type { Reading } from './reader';

const MOST_SECONDS = 9e9;

const list = z.array(z.unknown());
const listsSchema = z
  .object({ timestamp: list, cmdb_id: list, failure_type: list, duration: list })
  .refine((lists) => Object.values(lists).every(({ length }) => length === lists.timestamp.length));

const digits = z.string().regex(/^\s*\d+(\.\d+)?\s*$/);
const numberSchema = z.union([z.number(), digits.transform(Number)]);
const secondsSchema = z.number().min(0).max(MOST_SECONDS).transform(seconds);
const nameSchema = z.string().trim().min(1);
const faultSchema = z.object({
  timestamp: numberSchema
    .transform((time) => (time >= FIRST_MILLIS ? time / 1000 : time))
    .pipe(secondsSchema),
  cmdb_id: nameSchema,
  failure_type: nameSchema,
  duration: numberSchema.pipe(secondsSchema),
});

/** Ground truth is one JSON object of parallel lists, with an entry for each pod that was hit. */
export async function recogniseGroundTruth(
  file: SourceFile,
  head: string,
): Promise<Reading | null> {
  const mayBeJson = /^\s*\{/.test(head) || /\.json$/i.test(file.name);
  if (!mayBeJson || !/"(timestamp|cmdb_id|failure_type)"\s*:\s*\[/.test(head)) return null;
  const lists = listsSchema.safeParse(await readJson(file)).data;
  if (!lists) throw new Failure('archive-uneven-lists', { file: file.name });
  return {
    readFaults: (problems) =>
      lists.timestamp.flatMap((timestamp, index): FaultRow[] => {
        const { data, error } = faultSchema.safeParse({
          timestamp,
          cmdb_id: lists.cmdb_id[index],
          failure_type: lists.failure_type[index],
          duration: lists.duration[index],
        });
        if (error) {
          const column = String(error.issues[0]?.path[0]);
          problems.add(file.name, null, 'bad-fault', { number: index + 1, column });
          return [];
        }
        const { duration, failure_type: type, cmdb_id: pod } = data;
        return [{ start: secondsToMillis(data.timestamp), duration, type, pod }];
      }),
  };
}
