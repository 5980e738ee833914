import { toFailureData, type FailureData } from '@contract/failure';
import { stillInPlace } from '@contract/faults/gameDay';
import type { Launched } from '../stores/targets';
import type { TargetMethods } from './targetWorker';
import { WorkerHost } from '../workers/WorkerHost';

/**
 * Undoes what a killed lab left, when that lab may not start again. It goes by the file as the lab
 * was given it, and needs none of the secrets, which are for telemetry and probes.
 */
export async function clearCrash(
  name: string,
  launched: Launched,
): Promise<{ isClear: boolean; notices: FailureData[] }> {
  const worker = new WorkerHost<TargetMethods>('targetWorker');
  try {
    const { stopped, failed } = await worker.call('undoLeftovers', launched);
    const notices: FailureData[] = [];
    if (stopped.length > 0) {
      notices.push({ code: 'target-crash-cleared', params: { name, faults: stopped.join(', ') } });
    }
    if (failed.length > 0) notices.push(toFailureData(stillInPlace(failed)));
    return { isClear: failed.length === 0, notices };
  } finally {
    await worker.stop();
  }
}
