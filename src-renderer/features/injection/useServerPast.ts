import { UNKNOWN_PAST, type ServerPast } from '@contract/faults/faultWarnings';
import { hasServerQuirks } from '@contract/serverQuirks';
import { useCall } from '../../ui/bridge';
import { useSource } from '../../ui/source';

/** Undefined unless the source is AIOpsArena. */
export function useServerPast(): ServerPast | undefined {
  const { ref, can } = useSource();
  const enabled = hasServerQuirks(can);
  const { data } = useCall('faults.serverPast', { profileId: ref.id }, { enabled });
  return enabled ? (data ?? UNKNOWN_PAST) : undefined;
}
