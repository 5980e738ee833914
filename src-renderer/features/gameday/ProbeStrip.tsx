import { faultEnd } from '@contract/faults/faults';
import type { TimeRange } from '@contract/time';
import { scaleLinear } from 'd3-scale';
import { memo, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { faultColor } from '../../ui/palette';
import { useFaults } from '../../ui/useFaults';
import { useFormat } from '../../ui/useFormat';
import { describeProbe } from './probeText';
import { ProbeTrack, TRACK_WIDTH } from './ProbeTrack';
import { useProbes } from './useProbes';

function FaultBands(props: { range: TimeRange; place: (time: number) => number }): JSX.Element[] {
  const { range, place } = props;
  return useFaults(range).map((fault, index) => (
    <rect
      key={index}
      x={TRACK_WIDTH * place(fault.start)}
      width={TRACK_WIDTH * (place(faultEnd(fault)) - place(fault.start))}
      height={10}
      fill={faultColor(fault.type)}
      opacity={0.25}
    />
  ));
}

/** Each probe across the monitor's range, over the faults of that time. */
export const ProbeStrip = memo(function ProbeStrip({ range }: { range: TimeRange }): ReactNode {
  const { t } = useTranslation('gameday');
  const format = useFormat();
  const probes = useProbes(range);
  if (probes.length === 0) return null;
  const place = scaleLinear([range.start, range.end], [0, 1]).clamp(true);
  return (
    <section className="probe-strip" aria-label={t('probes.title')} tabIndex={0}>
      {probes.map(({ probe, buckets }) => (
        <div key={probe}>
          <span className="clip muted">{t('probes.named', { probe })}</span>
          <ProbeTrack buckets={buckets} place={place} format={format}>
            <FaultBands range={range} place={place} />
          </ProbeTrack>
          <span className="muted">{describeProbe(buckets, t, format)}</span>
        </div>
      ))}
    </section>
  );
});
