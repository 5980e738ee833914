import { rm, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Diagnosis } from '@contract/evidence/evidence';
import { Failure, toFailureData } from '@contract/failure';
import { faultTypeOf, faultWindow, type Fault } from '@contract/faults/faults';
import { PROBE_METRICS, type ProbeSample } from '@contract/targets/probes';
import { millisToMicros, SECOND, seconds, type TimeRange } from '@contract/time';
import { inputFor } from '../../analysis/windows';
import type { Observed } from '../../backends/safety';
import type { FaultOrder } from '../../backends/parts';
import type { Sample } from '../../formats/rows';
import { requireRoomToDownload } from '../../storage/freeSpace';
import { requireUnlocked } from '../../storage/lockedFiles';
import { withPartFile } from '../../storage/partFiles';
import { openArchive } from '../openArchive';
import { withProgress } from '../output';

/** Finds out before the fault what would otherwise lose its data afterwards. */
export async function requireWritable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => null);
  if (existing?.isDirectory()) throw new Failure('file-is-folder', { path });
  try {
    await withPartFile(dirname(path), async (trial) => {
      await writeFile(trial, '');
      await rm(trial);
    });
    await stat(path).catch((error: unknown) => {
      if (toFailureData(error).code !== 'file-missing') throw error;
    });
  } catch (error) {
    const { code, params } = toFailureData(error);
    throw new Failure(code, { ...params, path: dirname(path) });
  }
  await requireUnlocked(path);
  await requireRoomToDownload(path, 0);
}

export const labelOf = ({ name, service, effect }: FaultOrder, observed: Observed): Fault => ({
  name,
  service,
  type: faultTypeOf(effect),
  pods: observed.pods,
  start: observed.start,
  duration: seconds((observed.end - observed.start) / SECOND),
});

export function probeMetrics(samples: ProbeSample[]): Sample[] {
  return [...Map.groupBy(samples, ({ probe }) => probe)].flatMap(([probe, own]) => {
    const points = (name: string, read: (sample: ProbeSample) => number | null): Sample[] => {
      const series = { name, labels: { probe }, type: 'gauge' as const };
      return own.map((one) => ({ series, time: millisToMicros(one.time), value: read(one) }));
    };
    return [
      ...points(PROBE_METRICS.success, ({ ok }) => Number(ok)),
      ...points(PROBE_METRICS.value, ({ value }) => value),
    ];
  });
}

/** Reads the saved file back, so that `arena diagnose` on it says the same. */
export async function diagnoseSaved(
  path: string,
  label: Fault,
): Promise<{ window: TimeRange; diagnosis: Diagnosis }> {
  const { diagnose } = await import('../../analysis/diagnose');
  return openArchive([resolve(path)], {}, async (store) => {
    const { faults } = store.summary;
    const window = faultWindow(faults[0] ?? label);
    const diagnosis = await withProgress('Diagnosing', (context) =>
      diagnose(store, inputFor(window, faults), context),
    );
    return { window, diagnosis };
  });
}
