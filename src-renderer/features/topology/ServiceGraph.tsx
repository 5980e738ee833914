import { Callout } from '@blueprintjs/core';
import { useMemo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Graph } from '../../ui/graph/Graph';
import type { GraphEdge, GraphNode } from '../../ui/graph/types';
import { serviceColor } from '../../ui/palette';
import { drawnPart, withNeighbours } from './drawnPart';
import { failuresOf, isOnlyStated, type ServiceMapProps } from './serviceMap';
import { useTopologyTexts } from './useTopologyTexts';

const MAX_EDGES = 100;
const MARGIN = 16;
const EDGE_LENGTH = 170;

const lines = (...texts: string[]): string => texts.filter(Boolean).join('\n');

export function ServiceGraph({ map, selected, onSelect }: ServiceMapProps): JSX.Element {
  const { t } = useTranslation('topology');
  const words = useTopologyTexts();
  const part = useMemo(() => drawnPart(map, MAX_EDGES), [map]);
  const drawn = useMemo(
    () => withNeighbours(map, part, selected, MAX_EDGES),
    [map, part, selected],
  );
  const graph = useMemo(() => {
    const mostCalls = Math.max(1, ...drawn.dependencies.map(({ figures }) => figures?.calls ?? 0));
    return {
      nodes: drawn.services.map((service): GraphNode => ({
        id: service.name,
        label: lines(service.name, words.faults(service)),
        color: serviceColor(service.name),
        alarming: service.faults.length > 0,
        dashed: service.spans === 0,
      })),
      edges: drawn.dependencies.map((dependency): GraphEdge => ({
        from: dependency.caller,
        to: dependency.callee,
        label: lines(
          words.traffic(dependency),
          words.errors(dependency) || words.unserved(dependency),
        ),
        width: 1 + 2 * Math.sqrt((dependency.figures?.calls ?? 0) / mostCalls),
        alarming: failuresOf(dependency) > 0,
      })),
    };
  }, [drawn, words]);

  return (
    <>
      {(drawn.dependencies.length < map.dependencies.length ||
        drawn.services.length < map.services.length) && (
        <Callout compact intent="primary" role="note" className="topology-notice">
          {drawn.dependencies.length < map.dependencies.length
            ? t('capped', { shown: drawn.dependencies.length })
            : t('cappedServices', { shown: drawn.services.length })}
        </Callout>
      )}
      <Graph
        {...graph}
        label={t('graph')}
        shape="network"
        margin={MARGIN}
        edgeLength={EDGE_LENGTH}
        selected={selected?.name ?? null}
        onSelect={onSelect}
      />
      {!map.isFixed && (
        <div className="topology-legend muted">
          {drawn.dependencies.some((one) => !isOnlyStated(one)) && `${t('legend.measured')} `}
          {drawn.dependencies.some(isOnlyStated) && `${t('legend.stated')} `}
          {t('legend.dashed')}
        </div>
      )}
    </>
  );
}
