import { HTMLTable, Tag } from '@blueprintjs/core';
import { faultEnd } from '@contract/faults/faults';
import type { CaseResult, Judgement } from '@contract/evaluation/scores';
import { MINUTE, timeRange } from '@contract/time';
import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router-dom';
import { links } from '../../ui/links';
import { useFormat } from '../../ui/useFormat';
import { usePaged } from '../../ui/usePaged';

const METRIC_MARGIN = 10 * MINUTE;

interface CaseTableProps {
  judgement: Judgement;
  /** The run was on the server's own telemetry, so a case can open its metrics. */
  isLive: boolean;
}

export function CaseTable({ judgement: { type, cases }, isLive }: CaseTableProps): JSX.Element {
  const { t } = useTranslation('evaluations');
  const format = useFormat();
  const [shown, pager] = usePaged(cases);

  const cells: Record<string, (one: CaseResult) => ReactNode> = {
    time: ({ fault }) => {
      const time = <span className="unbroken">{format.time(fault.start)}</span>;
      const range = timeRange(fault.start - METRIC_MARGIN, faultEnd(fault) + METRIC_MARGIN);
      return isLive ? <Link to={links.metrics(range, { pod: fault.pods })}>{time}</Link> : time;
    },
    fault: ({ fault }) => `${format.faultType(fault.type)} · ${fault.service}`,
    ...(type !== 'anomaly' && {
      truth: ({ truth }) => truth.join(', '),
      answer: ({ answer }) =>
        answer.some(Boolean) ? answer.map((label) => label || '–').join(', ') : t('cases.dropped'),
    }),
    ...(type === 'rca' && { rank: ({ rank }) => rank ?? '–' }),
    outcome: ({ hit }) => (
      <Tag
        minimal
        icon={hit ? 'tick' : 'cross'}
        intent={hit ? 'success' : 'danger'}
        className="unbroken"
      >
        {t(hit ? 'cases.hit' : 'cases.miss')}
      </Tag>
    ),
  };
  return (
    <section className="panel padded stack" aria-label={t('cases.title')}>
      <div className="row">
        <h2 className="title">{t('cases.title')}</h2>
        <span className="muted grow">
          {t(`cases.summary.${type}`, {
            hits: cases.filter(({ hit }) => hit).length,
            total: cases.length,
          })}
        </span>
        {pager}
      </div>
      <HTMLTable compact striped className="data-table case-table">
        <thead>
          <tr>
            {Object.keys(cells).map((name) => (
              <th key={name}>{t(`cases.${name}`)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((one, index) => (
            <tr key={index}>
              {Object.entries(cells).map(([name, cell]) => (
                <td key={name}>{cell(one)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </HTMLTable>
    </section>
  );
}
