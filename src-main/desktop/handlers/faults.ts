import type { faultCalls } from '@contract/calls/faults';
import { faultEnd } from '@contract/faults';
import { DAY, SECOND, timeRange } from '@contract/time';
import type { Services } from '../services';
import type { Handlers } from './types';

export function faultHandlers({ archives, sessions }: Services): Handlers<typeof faultCalls> {
  return {
    'faults.history': async ({ source, range }) => {
      // A server lists only the faults that start in a range, so one still running would be missed.
      const widened = timeRange(Math.max(0, range.start - DAY), range.end + SECOND);
      const faults =
        source.kind === 'archive'
          ? archives.require(source.id).summary.faults
          : await (await sessions.client(source.id)).faults.history(widened);
      return faults.filter((fault) => fault.start <= range.end && faultEnd(fault) >= range.start);
    },
  };
}
