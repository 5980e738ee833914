import { HTMLTable, Tag, type Intent } from '@blueprintjs/core';
import type { AuditRow, LabelCheck, LabelStatus } from '@contract/faults/labelAudit';
import { strengthText } from '@contract/faults/strengths';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import { SECOND, seconds } from '@contract/time';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router-dom';
import { formatWholeShare } from '../../ui/formatting';
import { links } from '../../ui/links';
import { lengthOf } from '../../ui/range';
import { useFormat } from '../../ui/useFormat';
import { TypeLabel } from '../calendar';
import { concernsOf } from './concerns';

const OVERLAPS_NAMED = 2;

const INTENTS: Record<LabelStatus, Intent> = {
  recorded: 'success',
  unconfirmed: 'warning',
  missing: 'danger',
  unplanned: 'warning',
  control: 'none',
  upcoming: 'primary',
  'not-run': 'none',
};

export interface CheckedRow {
  row: AuditRow;
  check: LabelCheck | undefined;
}

function PlanDifferences({
  row: { planned, recorded, differences },
}: {
  row: AuditRow;
}): JSX.Element {
  const { t } = useTranslation('audit');
  const format = useFormat();
  if (!planned || !recorded) return <></>;
  const late = (recorded.start - planned.start) / SECOND;
  const asPlanned = { pods: planned.pods.join(', '), duration: format.length(planned.duration) };
  return (
    <>
      {late >= 1 && (
        <span className="muted"> {t('late', { length: format.length(seconds(late)) })}</span>
      )}
      {differences.map((field) => (
        <div key={field} className="audit-concern">
          {t('plannedAs', { value: asPlanned[field] })}
        </div>
      ))}
    </>
  );
}

/** Where a signal is absent, "none visible" would say more than is known. */
function Effect({ check }: { check: LabelCheck }): string {
  const { t } = useTranslation('audit');
  const { language } = useFormat();
  const present = TELEMETRY_SIGNALS.filter((signal) => check.coverage[signal] > 0);
  if (check.verdict !== 'no-effect' || [0, TELEMETRY_SIGNALS.length].includes(present.length)) {
    return t(`verdicts.${check.verdict}`);
  }
  const names = present.map((signal) => t(`columns.${signal}`).toLowerCase());
  return t('noneIn', { signals: new Intl.ListFormat(language).format(names) });
}

function Row({ row, check }: CheckedRow): JSX.Element {
  const { t } = useTranslation('audit');
  const format = useFormat();
  const { status, window, overlaps } = row;
  const fault = row.recorded ?? row.planned;
  const time = format.time(window.start);
  const isOdd = concernsOf(row, check).some((one) => one === 'invisible' || one === 'disturbed');
  return (
    <tr>
      <td>
        {status === 'upcoming' || status === 'not-run' ? (
          time
        ) : (
          <Link to={links.evidence(window)} title={t('openEvidence')}>
            {time}
          </Link>
        )}
      </td>
      <td className="numeric">{format.length(seconds(lengthOf(window) / SECOND))}</td>
      <td title={fault?.id ?? row.planned?.id}>
        {fault ? <TypeLabel type={fault.type} /> : t('control')}
        <div className="muted">{strengthText(fault?.strength ?? row.planned?.strength)}</div>
      </td>
      <td title={fault?.pods.join(', ')}>
        {fault &&
          (fault.pods.length === 1 ? fault.pods[0] : `${fault.service} ×${fault.pods.length}`)}
      </td>
      <td>
        <Tag minimal intent={INTENTS[status]}>
          {t(`statuses.${status}`)}
        </Tag>
        <PlanDifferences row={row} />
        {row.ending && row.ending.result !== 'completed' && (
          <div className="audit-concern">
            {t(`gameday:results.${row.ending.result}`, { probe: row.ending.probe })}
          </div>
        )}
      </td>
      <td className={overlaps.length > 0 ? 'audit-concern' : 'muted'}>
        {overlaps.length === 0 && '–'}
        {overlaps.slice(0, OVERLAPS_NAMED).map(({ type, service }, index) => (
          <div key={index}>
            {format.faultType(type)} · {service}
          </div>
        ))}
        {overlaps.length > OVERLAPS_NAMED && `+${overlaps.length - OVERLAPS_NAMED}`}
      </td>
      {TELEMETRY_SIGNALS.map((signal) => {
        const share = check?.coverage[signal];
        return (
          <td key={signal} className={(share ?? 1) < 1 ? 'numeric audit-concern' : 'numeric'}>
            {share !== undefined && formatWholeShare(share)}
          </td>
        );
      })}
      <td className={isOdd || check?.verdict === 'no-data' ? 'audit-concern' : undefined}>
        {check && <Effect check={check} />}
      </td>
      <td>{check?.topSuspect}</td>
    </tr>
  );
}

export function AuditTable({ rows }: { rows: CheckedRow[] }): JSX.Element {
  const { t } = useTranslation('audit');
  const head = (column: string, className?: string, title?: string): JSX.Element => (
    <th key={column} className={className} title={title}>
      {t(`columns.${column}`)}
    </th>
  );
  return (
    <HTMLTable compact striped className="data-table audit-table" aria-label={t('labels')}>
      <thead>
        <tr>
          {head('start')}
          {head('duration', 'numeric')}
          {['type', 'target', 'status', 'overlaps'].map((column) => head(column))}
          {TELEMETRY_SIGNALS.map((signal) => head(signal, 'numeric', t('coverageHint')))}
          {head('effect')}
          {head('suspect')}
        </tr>
      </thead>
      <tbody>
        {rows.map((checked, index) => (
          <Row key={index} {...checked} />
        ))}
      </tbody>
    </HTMLTable>
  );
}
