import { Button } from '@blueprintjs/core';
import { describeFailure } from '@contract/failure';
import type { ClusterDiscovery } from '@contract/targets/clusterDiscovery';
import type { ClusterService } from '@contract/targets/connection';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useFormat } from '../../../ui/useFormat';
import { useTargetDraft } from './draft';
import { connectionOf, PRODUCTS, setFaultKind } from './sections';

interface Offer {
  name: string;
  isUsed: boolean;
  take: () => void;
}

const placeOf = (service?: ClusterService): string =>
  service ? `${service.namespace}/${service.name}:${service.port}` : '';

/** What was found in the cluster, each one click from being a section. */
export function Offers({ found }: { found: ClusterDiscovery }): JSX.Element {
  const { t } = useTranslation('targets');
  const { language } = useFormat();
  const draft = useTargetDraft();
  const offers = (['metrics', 'traces', 'logs'] as const).flatMap((signal) =>
    found[signal].map((section): Offer => {
      const old = draft.get([signal]) as typeof section | undefined;
      const kept = old?.kind === section.kind ? old : connectionOf(old);
      return {
        name: `${PRODUCTS[section.kind] ?? section.kind} ${placeOf(section.service)}`,
        isUsed: old?.kind === section.kind && placeOf(old.service) === placeOf(section.service),
        take: () => {
          draft.set([signal], { ...section, ...kept, service: section.service });
          draft.set([signal, 'url'], undefined);
        },
      };
    }),
  );
  if (found.faults) {
    offers.push({
      name: 'Chaos Mesh',
      isUsed: draft.get(['faults', 'kind']) === 'chaos-mesh',
      take: () => setFaultKind(draft, 'chaos-mesh'),
    });
  }
  return (
    <div role="status" className="stack target-offers">
      <strong>{t(offers.length > 0 ? 'cluster.found' : 'cluster.nothing')}</strong>
      {offers.map(({ name, isUsed, take }) => (
        <div key={name} className="row">
          <span className="grow">{name}</span>
          <Button
            size="small"
            icon={isUsed ? 'tick' : undefined}
            text={t(isUsed ? 'cluster.taken' : 'cluster.take')}
            aria-label={t(isUsed ? 'cluster.takenNamed' : 'cluster.takeNamed', { name })}
            onClick={isUsed ? undefined : take}
          />
        </div>
      ))}
      {found.warnings.map((warning, index) => (
        <span key={index} className="muted">
          {describeFailure(warning, language)}
        </span>
      ))}
    </div>
  );
}
