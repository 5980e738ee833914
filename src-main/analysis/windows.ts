import type { EvidenceInput } from '@contract/evidence';
import { faultEnd, type Fault } from '@contract/faults';
import { timeRange, type TimeRange } from '@contract/time';

export const windowOf = (fault: Fault): TimeRange => timeRange(fault.start, faultEnd(fault));

/** Only the times of the faults are passed on. */
export const inputFor = (window: TimeRange, faults: Fault[]): EvidenceInput => ({
  window,
  otherWindows: faults.map(windowOf),
});
