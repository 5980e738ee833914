import type { CallFigures } from '@contract/telemetry/topology';
import { useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { formatBytes, formatCount, formatMicros, formatShare } from '../../ui/formatting';
import { useFormat } from '../../ui/useFormat';
import type { Dependency, Service } from './serviceMap';

/** How the graph, the table and the side panel word their facts. Each is '' when there is none. */
interface TopologyTexts {
  traffic: (dependency: Dependency) => string;
  errors: (dependency: Dependency) => string;
  unserved: (dependency: Dependency) => string;
  faults: (service: Service) => string;
  spans: (service: Service) => string;
}

export const errorShare = ({ errors, calls }: CallFigures): string => formatShare(errors / calls);

export const tcpTraffic = ({ tcpBytes }: Dependency): string =>
  tcpBytes === null ? '' : `TCP ${formatBytes(tcpBytes)}`;

export function useTopologyTexts(): TopologyTexts {
  const { t } = useTranslation('topology');
  const format = useFormat();
  return useMemo(() => {
    const counted = (key: string, count: number, share = ''): string =>
      t(key, { count, shown: formatCount(count), share });
    return {
      traffic: (dependency) => {
        if (!dependency.figures) return tcpTraffic(dependency);
        const { calls, latency } = dependency.figures;
        return counted('calls', calls) + (latency === null ? '' : ` · ${formatMicros(latency)}`);
      },
      errors: ({ figures }) =>
        figures?.errors ? counted('errors', figures.errors, errorShare(figures)) : '',
      unserved: ({ unserved }) => (unserved ? t('unserved', { shown: formatCount(unserved) }) : ''),
      faults: ({ faults }) => {
        const types = [...new Set(faults.map(({ type }) => format.faultType(type)))];
        return types.length > 0 ? t('fault', { types: types.join(', ') }) : '';
      },
      spans: ({ spans }) => (spans === null ? '' : spans ? counted('spans', spans) : t('noSpans')),
    };
  }, [t, format]);
}
