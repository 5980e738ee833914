import type { LogCount } from '@contract/telemetry/logs';
import { seconds, type TimeRange } from '@contract/time';
import { useMemo, useState, type JSX, type KeyboardEvent, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { TimeBars, type BarSeries } from '../../ui/chart/TimeBars';
import { DATE_TIME, DATE_TIME_MILLIS, formatCount } from '../../ui/formatting';
import { faultColor } from '../../ui/palette';
import { useFaults } from '../../ui/useFaults';
import { useFormat } from '../../ui/useFormat';
import { sumByTime } from './bars';

const FAULTS_NAMED = 3;
const GRID_LINES = { strip: 3, page: 6 };

interface VolumeChartProps {
  label: string;
  heading: ReactNode;
  height: number | string;
  range: TimeRange;
  step: number;
  /** Stacked from the bottom. Memoise them. */
  series: (Omit<BarSeries, 'counts'> & { counts: LogCount[] })[];
  onBar: (time: number) => void;
  onZoom?: (range: TimeRange) => void;
}

/** Rows over time, over the faults of that time. Arrow keys and Enter do what a click does. */
export function VolumeChart(props: VolumeChartProps): JSX.Element {
  const { label, range, step, series, onBar } = props;
  const { t } = useTranslation('logs');
  const format = useFormat();
  const faults = useFaults(range);
  const [chosenTime, setChosenTime] = useState<number | null>(null);
  const bars = useMemo(() => sumByTime(series.flatMap(({ counts }) => counts)), [series]);
  const chosen = bars.find(({ time }) => time === chosenTime);
  const timePattern = step < 1000 ? DATE_TIME_MILLIS : DATE_TIME;

  const onKeyDown = (event: KeyboardEvent): void => {
    const index = chosen ? bars.indexOf(chosen) : -1;
    const moves: Record<string, number> = {
      ArrowLeft: Math.max(0, index - 1),
      ArrowRight: index + 1,
      Home: 0,
      End: bars.length - 1,
    };
    const next = bars[moves[event.key] ?? -1];
    if (next) setChosenTime(next.time);
    if (event.key === 'Enter' && chosen) onBar(chosen.time);
  };

  return (
    <div className="panel log-chart" style={{ height: props.height }}>
      <div className="row log-chart-head">
        {props.heading}
        <span className="muted grow clip" aria-live="polite">
          {chosen
            ? t('chart.chosen', {
                time: format.time(chosen.time, timePattern),
                rows: formatCount(chosen.count),
              })
            : t(props.onZoom ? 'chart.zoomHint' : 'chart.hint', {
                step: format.length(seconds(step / 1000)),
              })}
        </span>
        {faults.length <= FAULTS_NAMED &&
          faults.map(({ service, type }, index) => (
            <span key={index} className="row muted clip log-legend">
              <span className="swatch log-fault-swatch" style={{ color: faultColor(type) }} />
              {service} · {format.faultType(type)}
            </span>
          ))}
        {faults.length > FAULTS_NAMED && (
          <span className="muted clip">{t('chart.faults', { faults: faults.length })}</span>
        )}
      </div>
      <div
        className="grow"
        role="group"
        tabIndex={0}
        aria-label={t('chart.keys', { label })}
        onKeyDown={onKeyDown}
        onBlur={() => setChosenTime(null)}
      >
        <TimeBars
          label={label}
          range={range}
          step={step}
          series={series}
          faults={faults}
          gridLines={GRID_LINES[props.height === '100%' ? 'page' : 'strip']}
          chosen={chosen?.time}
          timePattern={timePattern}
          onBar={onBar}
          onZoom={props.onZoom}
        />
      </div>
    </div>
  );
}
