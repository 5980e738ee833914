import type { Fault } from '@contract/faults/faults';
import type { BlindCase, IgnoredRow } from '@contract/evaluation/scores';
import { SECOND, seconds } from '@contract/time';
import { hashJson } from '../../storage/hashes';
import type { ListedFault } from './run';

export interface NumberedFault {
  case: string;
  fault: ListedFault;
}

const digest = ({ service, type, pods }: Fault): string => hashJson([service, type, pods]);

/** Numbers faults by time. Simultaneous ones go by a hash, since any other order is a hint. */
export function numberFaults(faults: readonly ListedFault[]): NumberedFault[] {
  return faults
    .toSorted(
      (a, b) => a.start - b.start || a.duration - b.duration || digest(a).localeCompare(digest(b)),
    )
    .map((fault, index) => ({ case: `case-${index + 1}`, fault }));
}

/** The content of a blind run's `cases.json`. The same faults always give the same ids. */
export function blindCases(faults: readonly Fault[]): BlindCase[] {
  return numberFaults(faults).map(({ case: id, fault }) => ({
    case: id,
    timestamp: seconds(fault.start / SECOND),
    duration: fault.duration,
  }));
}

/**
 * Gives each case the first unused row with its label, so that extra rows cannot help. A case uses
 * up one row, or as many as `rowCounts` says.
 */
export function matchRows<Row extends { label: string }>(
  caseLabels: readonly string[],
  rows: readonly Row[],
  rowCounts: readonly number[] = [],
): { matches: (Row | undefined)[]; ignoredRows: IgnoredRow[] } {
  const unused = Map.groupBy(rows, ({ label }) => label);
  const matches = caseLabels.map(
    (label, index) => unused.get(label)?.splice(0, rowCounts[index] ?? 1)[0],
  );
  const [used, known] = [new Set(matches), new Set(caseLabels)];
  const ignoredRows = rows.flatMap((row, index): IgnoredRow[] => {
    const reason = known.has(row.label) ? 'repeated' : 'unknown';
    return used.has(row) ? [] : [{ row: index + 1, label: row.label, reason }];
  });
  return { matches, ignoredRows };
}
