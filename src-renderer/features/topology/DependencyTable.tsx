import { HTMLTable, Icon } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { formatCount, formatMicros } from '../../ui/formatting';
import { ServiceButton } from './ServiceButton';
import { failuresOf, isOnlyStated, type Dependency, type ServiceMapProps } from './serviceMap';
import { errorShare, tcpTraffic, useTopologyTexts } from './useTopologyTexts';

const NONE = '–';

const FIGURES: Record<string, (dependency: Dependency) => string | null> = {
  calls: (dependency) =>
    dependency.figures ? formatCount(dependency.figures.calls) : tcpTraffic(dependency),
  errors: ({ figures }) => figures && formatCount(figures.errors),
  share: ({ figures }) => figures && errorShare(figures),
  latency: ({ figures }) =>
    typeof figures?.latency === 'number' ? formatMicros(figures.latency) : null,
  spanCalls: ({ spans }) => spans && formatCount(spans.calls),
};

const bySeverity = (a: Dependency, b: Dependency): number =>
  failuresOf(b) - failuresOf(a) || (b.figures?.calls ?? 0) - (a.figures?.calls ?? 0);

export function DependencyTable({ map, selected, onSelect }: ServiceMapProps): JSX.Element {
  const { t } = useTranslation('topology');
  const words = useTopologyTexts();
  const faultsOf = new Map(map.services.map((service) => [service.name, words.faults(service)]));
  const serviceCell = (name: string): JSX.Element => (
    <td>
      <ServiceButton name={name} onSelect={onSelect}>
        {faultsOf.get(name) && (
          <Icon icon="flame" size={12} className="topology-alarm" title={faultsOf.get(name)} />
        )}
      </ServiceButton>
    </td>
  );

  return (
    <div className="grow scroll">
      <HTMLTable compact className="dependency-table" aria-label={t('table')}>
        <thead>
          <tr>
            <th>{t('column.caller')}</th>
            <th>{t('column.callee')}</th>
            {Object.keys(FIGURES).map((name) => (
              <th key={name} className="numeric">
                {t(`column.${name}`)}
              </th>
            ))}
            <th>{t('column.witness')}</th>
          </tr>
        </thead>
        <tbody>
          {map.dependencies.toSorted(bySeverity).map((dependency) => {
            const { caller, callee, figures } = dependency;
            const witness = figures?.witness ?? (isOnlyStated(dependency) ? 'stated' : 'istio');
            return (
              <tr
                key={JSON.stringify([caller, callee])}
                data-touched={selected?.name === caller || selected?.name === callee}
                data-failing={failuresOf(dependency) > 0}
              >
                {serviceCell(caller)}
                {serviceCell(callee)}
                {Object.entries(FIGURES).map(([name, textOf]) => (
                  <td key={name} className="numeric" data-figure={name}>
                    {textOf(dependency) || NONE}
                    {name === 'errors' && dependency.unserved && (
                      <div>{words.unserved(dependency)}</div>
                    )}
                  </td>
                ))}
                <td>{t(`witness.${witness}`)}</td>
              </tr>
            );
          })}
        </tbody>
      </HTMLTable>
    </div>
  );
}
