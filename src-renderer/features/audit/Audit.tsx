import { Button, ProgressBar } from '@blueprintjs/core';
import type { AuditRow } from '@contract/faults/labelAudit';
import type { Millis } from '@contract/time';
import type { JSX, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { SimulatedTag } from '../../ui/SimulatedTag';
import { useSource } from '../../ui/source';
import { Empty, FailureNote } from '../../ui/states';
import { useDraft } from '../../ui/useDraft';
import { usePaged } from '../../ui/usePaged';
import { useUrlParams } from '../../ui/useUrlParams';
import { AuditTable } from './AuditTable';
import { CONCERNS, concernsOf } from './concerns';
import { useChecks, windowKey } from './useChecks';

const ROWS_PER_PAGE = 100;

interface AuditProps {
  /** Names what is audited. */
  heading: ReactNode;
  rows: AuditRow[];
  /** Telemetry reaches this far. */
  now: Millis;
  action?: ReactNode;
}

export function Audit({ heading, rows, now, action }: AuditProps): JSX.Element {
  const { t } = useTranslation('audit');
  const { ref, simulated, archive } = useSource();
  const [params, changeParams] = useUrlParams();
  // On a server each check downloads three exports, so it waits to be asked.
  const [isChecking, setChecking] = useDraft(
    `audit:${ref.id}:${params.get('campaign') ?? ''}`,
    () => archive !== null,
  );
  const due = rows.filter(
    ({ status, window }) => status !== 'not-run' && status !== 'upcoming' && window.end <= now,
  );
  const { results, done, error, retry } = useChecks(ref, rows, due, isChecking);

  const checked = rows.map((row) => {
    const check = row.status === 'not-run' ? undefined : results.get(windowKey(row));
    return { row, check, concerns: concernsOf(row, check) };
  });
  const counts = CONCERNS.map((concern) => ({
    concern,
    total: checked.filter(({ concerns }) => concerns.includes(concern)).length,
  })).filter(({ total }) => total > 0);
  const only = counts.find(({ concern }) => concern === params.get('only'))?.concern;
  const filtered = only ? checked.filter(({ concerns }) => concerns.includes(only)) : checked;
  const [shown, pager, setPage] = usePaged(filtered, ROWS_PER_PAGE);
  const filter = (concern: typeof only, text: string): JSX.Element => (
    <Button
      key={concern}
      size="small"
      variant="outlined"
      icon={concern && 'warning-sign'}
      active={only === concern}
      aria-pressed={only === concern}
      text={text}
      onClick={() => {
        setPage(1);
        changeParams({ only: concern ?? null }, { replace: true });
      }}
    />
  );
  const isRunning = isChecking && !error;
  const toggleChecks = (): void => {
    retry();
    setChecking(!isRunning);
  };
  return (
    <div className="page">
      <div className="row">
        {heading}
        {simulated && <SimulatedTag />}
        <span className="grow" />
        {action}
      </div>
      {rows.length === 0 ? (
        <Empty icon="tag" title={t('noLabels')} hint={t('noLabelsHint')} />
      ) : (
        <>
          <div className="toolbar">
            {filter(undefined, t('all', { total: rows.length }))}
            {counts.map(({ concern, total }) =>
              filter(concern, t(`concerns.${concern}`, { total })),
            )}
            <span className="grow" />
            {isRunning && done < due.length && (
              <ProgressBar
                className="audit-progress"
                aria-label={t('check')}
                intent="primary"
                stripes={false}
                value={done / due.length}
              />
            )}
            <span className="muted" role="status">
              {t('checked', { done, total: due.length })}
            </span>
            {done < due.length && (
              <Button size="small" text={t(isRunning ? 'pause' : 'check')} onClick={toggleChecks} />
            )}
          </div>
          <FailureNote error={error} />
          <div className="panel grow scroll" role="region" aria-label={t('labels')} tabIndex={0}>
            <AuditTable rows={shown} />
          </div>
          <div className="row">
            <span className="muted grow">
              {t('coverageHint')}{' '}
              {rows.some(({ status }) => status === 'unconfirmed') && t('unconfirmedHint')}
            </span>
            {pager}
          </div>
        </>
      )}
    </div>
  );
}
