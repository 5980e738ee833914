import type { LogSelection } from '@contract/telemetry/differences';
import type { LogFilter } from '@contract/telemetry/logs';
import type { TimeRange } from '@contract/time';
import { useState, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useCall } from '../../ui/bridge';
import { useSource } from '../../ui/source';
import { useFormat } from '../../ui/useFormat';
import { withValue } from './choice';
import { DifferenceList } from './DifferenceList';
import { DifferencesPanel, KindChoice } from './DifferencesPanel';

interface LogDifferencesProps {
  filter: LogFilter;
  /** The histogram of the rows, on which a drag chooses a period. Null for rows without times. */
  chart: ((onPeriod: (period: TimeRange) => void) => ReactNode) | null;
  onQuery: (query: string) => void;
}

function Comparison({ filter, chart, onQuery }: LogDifferencesProps): JSX.Element {
  const { t } = useTranslation('differences');
  const format = useFormat();
  const source = useSource().ref;
  const kinds: LogSelection['kind'][] = ['errors'];
  if (filter.text || filter.exclude || filter.query || filter.pattern || filter.template)
    kinds.unshift('matches');
  if (chart) kinds.push('period');
  const [kind, setKind] = useState(kinds[0] ?? 'errors');
  const [period, setPeriod] = useState<TimeRange | null>(null);
  const selection = kind === 'period' ? period && { kind, range: period } : { kind };
  const differences = useCall(
    'differences.logs',
    { source, filter, selection: selection ?? { kind: 'errors' } },
    { enabled: selection !== null },
  );
  return (
    <>
      <KindChoice kinds={kinds} value={kind} onChange={setKind} />
      {kind === 'period' && (
        <div className="unbroken">
          {chart?.(setPeriod)}
          <span className="muted">{period ? format.range(period) : t('dragPeriod')}</span>
        </div>
      )}
      {selection && (
        <DifferenceList
          query={differences}
          unit="logs"
          onFilter={(choice) => onQuery(withValue(filter.query ?? '', choice))}
        />
      )}
    </>
  );
}

export function LogDifferences(props: LogDifferencesProps): JSX.Element {
  return (
    <DifferencesPanel>
      {(close) => (
        <Comparison
          {...props}
          onQuery={(query) => {
            close();
            props.onQuery(query);
          }}
        />
      )}
    </DifferencesPanel>
  );
}
