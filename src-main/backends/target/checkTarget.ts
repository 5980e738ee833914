import { once } from 'node:events';
import { Failure, toFailureData } from '@contract/failure';
import { serviceNames } from '@contract/faults/inventory';
import type { SectionCheck, TargetCheck } from '@contract/targets/target';
import { SECOND } from '@contract/time';
import type { OpenTarget } from './openTarget';
import type { Checkable } from '../parts';

const TIMEOUT_SECONDS = 30;

type Subject = Pick<SectionCheck, 'section' | 'probe'>;

async function check(
  subject: Subject,
  part: Checkable,
  cancel?: AbortSignal,
): Promise<SectionCheck> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * SECOND);
  const signal = AbortSignal.any(cancel ? [cancel, timeout] : [timeout]);
  try {
    const warnings = await Promise.race([part.check(signal), once(signal, 'abort').then(() => [])]);
    signal.throwIfAborted();
    return { ...subject, failure: null, warnings };
  } catch (error) {
    cancel?.throwIfAborted();
    const late = new Failure('target-check-timeout', { seconds: TIMEOUT_SECONDS });
    return { ...subject, failure: toFailureData(timeout.aborted ? late : error), warnings: [] };
  }
}

/** Tests the sections side by side. One that fails does not keep the others from being tested. */
export async function checkTarget(open: OpenTarget, signal?: AbortSignal): Promise<TargetCheck> {
  const { target, sources } = open;
  const sections = [
    ['kubernetes', target.kubernetes && open.cluster],
    ['metrics', sources.metrics],
    ['traces', sources.traces],
    ['logs', sources.logs],
    ['faults', open.driver],
  ] as const;
  const [inventory, ...checks] = await Promise.all([
    open.telemetry.inventory(),
    ...sections.flatMap(([section, part]) => (part ? [check({ section }, part, signal)] : [])),
    ...(target.probes ?? []).map((probe) =>
      check(
        { section: 'probes', probe: probe.name },
        { check: (own) => open.probes.require(probe, own) },
        signal,
      ),
    ),
  ]);
  return { checks, services: serviceNames(inventory) };
}
