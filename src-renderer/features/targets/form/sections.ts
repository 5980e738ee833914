// What changes together when a section changes its kind.
import { connectionSchema } from '@contract/targets/connection';
import { kubernetesSchema } from '@contract/targets/kubernetes';
import { LOG_FORMS } from '@contract/targets/logs';
import { METRIC_FORMS } from '@contract/targets/metrics';
import type { SourceForm } from '@contract/targets/sourceForm';
import { TRACE_FORMS } from '@contract/targets/traces';
import { useTargetDraft, type Draft } from './draft';
import type { Path } from './members';

export const SOURCE_FORMS: Record<'metrics' | 'traces' | 'logs', Record<string, SourceForm>> = {
  metrics: METRIC_FORMS,
  traces: TRACE_FORMS,
  logs: LOG_FORMS,
};

export const PRODUCTS: Record<string, string | undefined> = {
  ...Object.fromEntries(
    Object.values(SOURCE_FORMS)
      .flatMap((forms) => Object.entries(forms))
      .map(([kind, { product }]) => [kind, product]),
  ),
  'chaos-mesh': 'Chaos Mesh',
};

const pick = (section: unknown, { shape }: { shape: object }): object =>
  Object.fromEntries(Object.entries(section ?? {}).filter(([name]) => name in shape));

/** The members that say how to reach it, which hold for any kind. */
export const connectionOf = (section: unknown): object => pick(section, connectionSchema);

/** Chaos Mesh's section names the cluster itself, so the file says it only once. */
export function useClusterPath(): Path | null {
  const draft = useTargetDraft();
  if (draft.get(['kubernetes']) !== undefined) return ['kubernetes'];
  return draft.get(['faults', 'kind']) === 'chaos-mesh' ? ['faults'] : null;
}

export function setFaultKind(draft: Draft, kind: string): void {
  const faults = draft.get(['faults']);
  const hadChaosMesh = draft.get(['faults', 'kind']) === 'chaos-mesh';
  const cluster =
    draft.get(['kubernetes']) ?? (hadChaosMesh ? pick(faults, kubernetesSchema) : undefined);
  if (kind === 'chaos-mesh') {
    draft.set(['faults'], { kind, ...(cluster ?? { namespaces: [] }) });
    draft.set(['kubernetes'], undefined);
  } else {
    draft.set(['faults'], kind === 'commands' ? { kind, services: {}, templates: {} } : undefined);
    draft.set(['kubernetes'], cluster);
  }
}
