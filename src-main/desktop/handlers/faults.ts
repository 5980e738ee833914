import type { faultCalls } from '@contract/faults/calls';
import { faultEnd, type Fault } from '@contract/faults/faults';
import { oneOffsOf } from '@contract/faults/oneOffs';
import type { SavedFault } from '@contract/faults/savedFault';
import type { ServerPast } from '@contract/faults/faultWarnings';
import { DAY, SECOND, timeRange, type TimeRange } from '@contract/time';
import type { PlatformClient } from '../../client';
import { recallPast } from '../../client/firedNames';
import { findHome } from '../../storage/home';
import type { Services } from '../services';
import type { Handlers } from './types';

/** A server lists only the faults that start in a range, so one still running would be missed. */
const widened = ({ start, end }: TimeRange): TimeRange =>
  timeRange(Math.max(0, start - DAY), end + SECOND);

const overlapping = (faults: Fault[], range: TimeRange): Fault[] =>
  faults.filter((fault) => fault.start <= range.end && faultEnd(fault) >= range.start);

export function faultHandlers({ archives, sessions }: Services): Handlers<typeof faultCalls> {
  const faultsOf = async (profileId: string): Promise<PlatformClient['faults']> =>
    (await sessions.client(profileId)).faults;

  /** Each look at AIOpsArena's list adds to the names that are known to have fired. */
  async function look(profileId: string): Promise<[SavedFault[], ServerPast | null]> {
    const client = await sessions.client(profileId);
    const saved = await client.faults.saved();
    return [saved, await recallPast(findHome().data, client, saved, sessions.now())];
  }

  return {
    'faults.inventory': async ({ profileId }) => (await faultsOf(profileId)).inventory(),
    'faults.history': async ({ source, range }) =>
      overlapping(
        source.kind === 'archive'
          ? archives.require(source.id).summary.faults
          : await (await faultsOf(source.id)).history(widened(range)),
        range,
      ),
    'faults.planned': async ({ profileId, range }) =>
      overlapping(await (await faultsOf(profileId)).planned(widened(range), sessions.now()), range),
    'faults.saved': async ({ profileId }) =>
      (await look(profileId))[0]
        .toReversed()
        .sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0)),
    'faults.serverPast': async ({ profileId }) => (await look(profileId))[1],
    'faults.inject': async ({ profileId, definition, now, times }) => {
      const faults = await faultsOf(profileId);
      if (times === undefined) return faults.inject(definition, { now });
      const oneOffs = oneOffsOf(definition, times, sessions.now());
      return faults.injectAll(oneOffs.map((one) => one.definition));
    },
    'faults.delete': async ({ profileId, name }) => (await faultsOf(profileId)).remove(name),
  };
}
