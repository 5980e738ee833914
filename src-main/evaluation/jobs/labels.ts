// The faults of a data set, and how its ground truth spells their services.
import { faultEnd, type Fault } from '@contract/faults/faults';
import type { TimeRange } from '@contract/time';
import { readParallelLists } from '../../formats/datasets/groundTruth';
import type { SourceFile } from '../../formats/files';
import { headOf } from '../../formats/recognise';
import { z } from 'zod';
import type { ListedFault } from '../scoring/run';
import { nameSchema } from '../../formats/datasets/labels';

const rowSchema = z.object({ cmdb_id: nameSchema, service: nameSchema });

/** No algorithm could find a fault that the telemetry does not reach. */
export const isWithin = (fault: Fault, range: TimeRange): boolean =>
  fault.start <= range.end && faultEnd(fault) >= range.start;

const listedAs = (fault: Fault, name = fault.service): ListedFault =>
  name === fault.service ? fault : { ...fault, listedAs: name };

/** The faults with the `service` that the platform's ground truth files give their pods. */
export async function asUploaded(faults: Fault[], files: SourceFile[]): Promise<ListedFault[]> {
  const names = new Map<string, string>();
  for (const file of files) {
    const head = await headOf(file, {});
    // An import does not need this list, so the archive may have a broken one.
    const rows = await readParallelLists(head, ['cmdb_id', 'service']).catch(() => null);
    for (const row of (rows ?? []).flatMap((one) => rowSchema.safeParse(one).data ?? [])) {
      names.set(row.cmdb_id, row.service);
    }
  }
  return faults.map((fault) => listedAs(fault, names.get(fault.pods[0] ?? '')));
}

/** AIOpsArena ends a service's name at the first hyphen of the pod's. */
export const asOnServer = (faults: readonly ListedFault[]): ListedFault[] =>
  faults.map((fault) => ({ ...fault, listedAs: (fault.pods[0] ?? fault.service).split('-')[0] }));

/** AIOpsArena's ground truth has no HTTP fault. */
export const isListedOnServer = ({ type }: Fault): boolean => !type.startsWith('http-');
