import { isUntimed } from '@contract/telemetry/archive';
import { LOG_LEVELS, type LogSearch } from '@contract/telemetry/logs';
import type { TimeRange } from '@contract/time';
import { memo, useMemo, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useSource } from '../../ui/source';
import { useRange } from '../../ui/useRange';
import type { ChangeParams } from '../../ui/useUrlParams';
import { LogDifferences } from '../differences';
import { barRange } from './bars';
import { LEVEL_COLORS } from './cells';
import { Total } from './Total';
import { VolumeChart } from './VolumeChart';

interface HistogramProps {
  search: LogSearch;
  heading: ReactNode;
  onRange: (range: TimeRange) => void;
}

function Histogram({ search, heading, onRange }: HistogramProps): JSX.Element {
  const { t } = useTranslation('logs');
  const { buckets, step, filter } = search;
  const series = useMemo(
    () =>
      LOG_LEVELS.map((level) => ({
        name: t(`levels.${level}`),
        color: LEVEL_COLORS[level],
        counts: buckets.filter((bucket) => bucket.level === level),
      })).filter(({ counts }) => counts.length > 0),
    [buckets, t],
  );
  return (
    <VolumeChart
      label={t('chart.volume')}
      heading={heading}
      height={126}
      range={filter.range}
      step={step}
      series={series}
      onZoom={onRange}
      onBar={(time) => onRange(barRange(time, step, filter.range))}
    />
  );
}

interface OverviewProps {
  search: LogSearch;
  /** Given, since `useUrlParams` would draw the chart again at every change of the address. */
  changeParams: ChangeParams;
}

/** The total, with the histogram where the rows have times. */
export const Overview = memo(function Overview({
  search,
  changeParams,
}: OverviewProps): JSX.Element {
  const { archive } = useSource();
  const { setRange } = useRange();
  const hasTimes = !isUntimed(archive) && (search.total === 0 || search.buckets.length > 0);
  const heading = (
    <>
      <Total rows={search.total} />
      <LogDifferences
        filter={search.filter}
        chart={
          hasTimes
            ? (onPeriod) => <Histogram search={search} heading={null} onRange={onPeriod} />
            : null
        }
        onQuery={(query) => changeParams({ query })}
      />
    </>
  );
  if (!hasTimes) return <div className="row">{heading}</div>;
  return <Histogram search={search} heading={heading} onRange={setRange} />;
});
