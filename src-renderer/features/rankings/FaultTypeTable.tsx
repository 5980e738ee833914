import type { AlgorithmType, Comparison, HitRate } from '@contract/evaluation/scores';
import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { formatWholeShare } from '../../ui/formatting';
import { faultColor } from '../../ui/palette';
import { useFormat } from '../../ui/useFormat';
import { ComparisonPanel } from './ComparisonPanel';

const percent = (share: number): string => (100 * share).toFixed(0);

function Rate({ rate }: { rate: HitRate | null }): JSX.Element {
  if (!rate) return <td className="numeric">–</td>;
  const { hits, cases, interval } = rate;
  const background = `color-mix(in srgb, var(--selected) ${percent(hits / cases)}%, transparent)`;
  return (
    <td className="numeric" style={{ background }}>
      {hits}/{cases} · <strong>{formatWholeShare(hits / cases)}</strong>{' '}
      <span className="rank-interval">[{interval.map(percent).join(', ')}]</span>
    </td>
  );
}

interface FaultTypeTableProps {
  type: AlgorithmType;
  comparison: Comparison;
  /** Buttons for the heading. */
  children: ReactNode;
}

export function FaultTypeTable({ type, comparison, children }: FaultTypeTableProps): JSX.Element {
  const { t } = useTranslation('rankings');
  const format = useFormat();
  return (
    <ComparisonPanel
      title={t('faultTypes.title')}
      legend={t(`faultTypes.legend.${type}`)}
      controls={children}
      head={
        <>
          <th className="rank-pinned">{t('faultTypes.type')}</th>
          <th className="numeric">{t('faultTypes.faults')}</th>
          {comparison.algorithms.map((name) => (
            <th key={name} className="numeric">
              {name}
            </th>
          ))}
        </>
      }
    >
      {comparison.faultTypes.map(({ type: faultType, faults, cells }) => (
        <tr key={faultType}>
          <th scope="row" className="rank-pinned">
            <span className="swatch" style={{ background: faultColor(faultType) }} />{' '}
            {format.faultType(faultType)}
          </th>
          <td className="numeric">{faults}</td>
          {cells.map((rate, index) => (
            <Rate key={index} rate={rate} />
          ))}
        </tr>
      ))}
    </ComparisonPanel>
  );
}
