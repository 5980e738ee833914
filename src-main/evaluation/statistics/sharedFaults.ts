// A part of a data set, or a set joined from several, has another hash and the same faults.
import type { Fault } from '@contract/faults/faults';
import type { TimeRange } from '@contract/time';
import { isWithin } from '../jobs/labels';

export interface TestedFaults {
  range: TimeRange;
  /** One for each score. Null where the results do not say which it is. */
  faults: (Fault | null)[];
}

const keyOf = ({ start, service, type }: Fault): string => JSON.stringify([start, service, type]);

const keysIn = ({ faults }: TestedFaults, range: TimeRange): Set<string> =>
  new Set(faults.flatMap((fault) => (fault && isWithin(fault, range) ? keyOf(fault) : [])));

/** Campaigns on the same timetable match in a few faults by chance. Copies match in most. */
function commonKeys(one: TestedFaults, other: TestedFaults): Set<string> {
  const [own, others] = [keysIn(one, other.range), keysIn(other, one.range)];
  const common = new Set([...own].filter((key) => others.has(key)));
  return common.size > Math.min(own.size, others.size) / 2 ? common : new Set();
}

/** An id for each fault of each data set. A fault that several of them hold has the same in all. */
export function faultIds(datasets: readonly TestedFaults[]): string[][] {
  const ids: string[][] = [];
  for (const [at, dataset] of datasets.entries()) {
    const known = new Map<string, string | undefined>();
    for (const [before, earlier] of datasets.slice(0, at).entries()) {
      const common = commonKeys(dataset, earlier);
      for (const [index, fault] of earlier.faults.entries()) {
        if (fault && common.has(keyOf(fault))) known.set(keyOf(fault), ids[before]?.[index]);
      }
    }
    ids.push(
      dataset.faults.map((fault, index) => (fault && known.get(keyOf(fault))) ?? `${at} ${index}`),
    );
  }
  return ids;
}
