import { Button } from '@blueprintjs/core';
import { micros, microsToMillis, timeRange } from '@contract/time';
import type { TraceFilter, TraceSummary } from '@contract/telemetry/traces';
import type { Data, Layout, ScatterData } from 'plotly.js';
import { useMemo, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useIsDark } from '../../ui/appState';
import { useCall } from '../../ui/bridge';
import { Chart } from '../../ui/chart/Chart';
import { chartText } from '../../ui/chart/chartText';
import { faultBands } from '../../ui/chart/faultBands';
import { timeAxis } from '../../ui/chart/timeAxis';
import { formatCount, formatMicros } from '../../ui/formatting';
import { seriesColor, THEME_COLORS } from '../../ui/palette';
import { useSource } from '../../ui/source';
import { QueryView } from '../../ui/states';
import { useDebounced } from '../../ui/useDebounced';
import { useFaults } from '../../ui/useFaults';
import { useFormat } from '../../ui/useFormat';
import { useRange } from '../../ui/useRange';
import type { Region } from '../differences';
import { logTicks } from './ticks';
import { shortOperation } from './spanText';

/** From this many points on, the narrow chart draws them small. */
const MIN_DENSE_POINTS = 100;
/** Moving the ring draws every point again, so the chosen trace gets a head start. */
const RING_DELAY_MS = 300;

interface PlotProps {
  selected: string | null;
  onOpen?: (id: string) => void;
  /** A drag then chooses a region, and does not zoom. */
  onRegion?: (region: Region) => void;
}

interface DurationScatterProps extends PlotProps {
  filter: TraceFilter;
  isWide: boolean;
  onToggleWide: () => void;
}

export function DurationScatter(props: DurationScatterProps): JSX.Element {
  const { filter, isWide, onToggleWide, ...plot } = props;
  const { t } = useTranslation('traces');
  const source = useSource().ref;
  const scatter = useCall('traces.scatter', { source, filter }, { keepPrevious: true });
  const shown = scatter.data?.traces.length ?? 0;
  const toggleLabel = t(isWide ? 'scatter.narrow' : 'scatter.widen');
  return (
    <section className="trace-scatter panel" aria-label={t('scatter.title')}>
      <div className="row">
        <span className="grow clip">{t('scatter.title')}</span>
        {shown < (scatter.data?.total ?? 0) && (
          <span className="muted" title={t('scatter.thinnedHint')}>
            {t('scatter.thinned', { shown: formatCount(shown) })}
          </span>
        )}
        <Button
          size="small"
          variant="minimal"
          icon={isWide ? 'minimize' : 'maximize'}
          aria-label={toggleLabel}
          title={toggleLabel}
          onClick={onToggleWide}
        />
      </div>
      <QueryView query={scatter}>
        {({ traces }) => <Plot key={String(isWide)} traces={traces} isWide={isWide} {...plot} />}
      </QueryView>
    </section>
  );
}

/** The scatter on which traces are chosen for a comparison. */
export function RegionScatter({
  filter,
  onRegion,
}: { filter: TraceFilter } & Pick<PlotProps, 'onRegion'>): JSX.Element {
  const scatter = useCall('traces.scatter', { source: useSource().ref, filter });
  return (
    <QueryView query={scatter}>
      {({ traces }) => <Plot traces={traces} isWide selected={null} onRegion={onRegion} />}
    </QueryView>
  );
}

const hasFailed = ({ errors, unserved = 0 }: TraceSummary): boolean => errors + unserved > 0;

// A logarithmic axis has no place for zero.
const heightOf = ({ duration }: TraceSummary): number => Math.max(1, duration);

function Plot(props: PlotProps & { traces: TraceSummary[]; isWide: boolean }): JSX.Element {
  const { traces, isWide, onOpen, onRegion } = props;
  const ringedId = useDebounced(props.selected, RING_DELAY_MS);
  const ringed = useMemo(() => traces.find(({ id }) => id === ringedId), [traces, ringedId]);
  const { t } = useTranslation('traces');
  const { zone } = useFormat();
  const colors = THEME_COLORS[useIsDark() ? 'dark' : 'light'];
  const { searchRange, setRange } = useRange();
  const faults = useFaults(searchRange);
  const axis = useMemo(() => timeAxis(searchRange, zone), [searchRange, zone]);

  const data = useMemo((): Data[] => {
    const points = (kept: TraceSummary[], marker: ScatterData['marker']): Data => ({
      type: 'scatter',
      mode: 'markers',
      marker,
      cliponaxis: false,
      x: kept.map(({ start }) => axis.toX(microsToMillis(start))),
      y: kept.map(heightOf),
      customdata: kept.map(({ id }) => id),
      text: kept.map(
        ({ operation, duration }) =>
          `${chartText(shortOperation(operation).slice(0, 40))}<br>${formatMicros(duration)}`,
      ),
      hovertemplate: '%{text} · %{x|%H:%M:%S}<extra></extra>',
    });
    return [
      points(
        traces.filter((trace) => !hasFailed(trace)),
        // With `opacity`, Chromium would go through every point again in each frame of the page.
        {
          color: `${seriesColor(0)}cc`,
          size: isWide || traces.length < MIN_DENSE_POINTS ? 6 : 3.5,
        },
      ),
      points(traces.filter(hasFailed), { color: colors.danger, size: 6, symbol: 'x' }),
      points(ringed ? [ringed] : [], {
        color: colors.text,
        size: 11,
        symbol: 'circle-open',
        line: { width: 2 },
      }),
    ];
  }, [traces, ringed, axis, colors, isWide]);

  const layout = useMemo((): Partial<Layout> => {
    const ticks = logTicks(traces.map(heightOf));
    return {
      hovermode: 'closest',
      margin: { l: 44, r: 12, t: 2, b: 20 },
      shapes: faultBands(faults, axis),
      xaxis: { nticks: isWide ? 12 : 4, tickangle: 0 },
      yaxis: {
        type: 'log',
        tickvals: ticks,
        ticktext: ticks.map((tick) => formatMicros(micros(tick))),
      },
    };
  }, [traces, faults, axis, isWide]);

  return (
    <Chart
      label={t('scatter.label')}
      height={isWide ? 170 : 108}
      data={data}
      layout={layout}
      axis={axis}
      onZoom={({ start, end }) => setRange(timeRange(Math.max(0, start), end))}
      onBox={
        onRegion &&
        ((range, minMicros, maxMicros) => onRegion({ kind: 'region', range, minMicros, maxMicros }))
      }
      onClick={({ points: [point] }) => {
        if (typeof point?.customdata === 'string') onOpen?.(point.customdata);
      }}
    />
  );
}
