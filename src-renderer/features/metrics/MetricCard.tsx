import { metricUnit, type MetricSplit } from '@contract/telemetry/metrics';
import { SECOND } from '@contract/time';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { AttributeTable } from '../../ui/AttributeTable';
import { callQuery, invoke } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { Empty } from '../../ui/states';
import { ChartCard } from './ChartCard';
import { styleLines } from './figure';
import { lineName } from './readings';
import { isIstio } from './selection';
import type { Timeline } from './timeline';
import { abortableLimit } from './abortableLimit';
import { useInView } from './useInView';

const limited = abortableLimit(2);

interface MetricCardProps {
  name: string;
  pods: string[];
  split: MetricSplit;
  timeline: Timeline;
}

/** Fetches and draws only while it is on screen. */
export function MetricCard({ name, pods, split, timeline }: MetricCardProps): JSX.Element {
  const { t } = useTranslation('metrics');
  const { ref: source } = useSource();
  const [card, inView] = useInView();

  const request = { name, pods, split, range: timeline.range, source };
  const { queryKey, queryFn } = callQuery('metrics.chart', request);
  const query = useQuery({
    queryKey,
    queryFn: async ({ signal }) => ({ ...(await limited(signal, queryFn)), pods }),
    subscribed: inView,
    placeholderData: keepPreviousData,
    staleTime: source.kind === 'archive' ? Infinity : 60 * SECOND,
  });
  const chart = query.data;

  const totals = chart?.totals?.length ? chart.totals : null;
  const lines = useMemo(
    () => (chart && !totals ? styleLines(chart.lines, chart.pods) : []),
    [chart, totals],
  );
  const absent = chart?.pods.filter((pod) => !lines.some((line) => line.pod === pod)) ?? [];
  const caption = [
    totals && t('caption.totals'),
    chart?.kind === 'rate' &&
      !totals &&
      t(source.kind === 'live' ? 'caption.serverRate' : 'caption.rate'),
    chart?.kind === 'gauge-rate' && t('caption.gaugeRate'),
    chart?.thinned && t('caption.thinned'),
    lines.length > 0 && absent.length > 0 && t('caption.absent', { pods: absent.join(', ') }),
  ]
    .filter(Boolean)
    .join(' · ');

  return (
    <ChartCard
      ref={card}
      className={isIstio(name) ? 'wide' : ''}
      unit={chart ? metricUnit(name, chart.kind, chart.statedUnit) : ''}
      saveCsv={(suggestedName) => invoke('metrics.saveCsv', { ...request, suggestedName })}
      {...{ name, query, inView, lines, caption, timeline }}
    >
      {totals ? (
        <div className="grow scroll">
          <AttributeTable
            title={t('totals')}
            attributes={Object.fromEntries(totals.map((total) => [lineName(total), total.value]))}
          />
        </div>
      ) : (
        <Empty icon="timeline-line-chart" title={t('noSamples')} hint={t('noSamplesHint')} />
      )}
    </ChartCard>
  );
}
