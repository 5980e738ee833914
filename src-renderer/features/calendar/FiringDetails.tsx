import { Button, Classes, Icon } from '@blueprintjs/core';
import { describeFailure } from '@contract/failure';
import type { FaultDefinition } from '@contract/faults/faultDefinition';
import { faultWindow } from '@contract/faults/faults';
import type { Millis } from '@contract/time';
import { useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router-dom';
import { useCall } from '../../ui/bridge';
import { SidePanel } from '../../ui/overlays';
import { SimulatedTag } from '../../ui/SimulatedTag';
import { serverNow, useSource } from '../../ui/source';
import { useFormat } from '../../ui/useFormat';
import { CopyManifestButton } from './CopyManifestButton';
import { DeleteFaultDialog } from './DeleteFaultDialog';
import { evidenceLinks } from './evidence';
import { FiringFacts } from './FiringFacts';
import type { Firing } from './firings';
import { StateTag } from './labels';

const EVIDENCE = [
  ['metrics', 'timeline-line-chart'],
  ['logs', 'align-left'],
  ['traces', 'gantt-chart'],
  ['topology', 'graph'],
] as const;

interface FiringDetailsProps {
  firing: Firing;
  now: Millis;
  onClone?: (definition: FaultDefinition) => void;
  onClose: () => void;
}

export function FiringDetails({ firing, now, onClone, onClose }: FiringDetailsProps): JSX.Element {
  const { t } = useTranslation('calendar');
  const format = useFormat();
  const source = useSource();
  const [isDeleting, setDeleting] = useState(false);
  const { saved, state, outcome } = firing;
  const definition = saved?.definition;
  const evidence = evidenceLinks(firing, source.archive ? null : serverNow());
  useCall(
    'evidence.prepare',
    { source: source.ref, window: faultWindow(firing) },
    { enabled: state === 'ended' },
  );
  const isNeverRecorded =
    (state === 'due' || state === 'unconfirmed') &&
    !source.can('complete-history') &&
    (firing.type.startsWith('http') || saved?.duration.endsWith('ms'));
  return (
    <SidePanel
      title={`${format.faultType(firing.type)} · ${firing.service}`}
      width={440}
      onClose={onClose}
    >
      <div className="firing-details grow scroll padded stack">
        <div className="row">
          <StateTag state={state} />
          {source.simulated && <SimulatedTag />}
        </div>
        <p className="muted">
          {t(`meanings.${isNeverRecorded ? 'neverRecorded' : state}`, { probe: outcome?.probe })}{' '}
          {outcome?.failure && describeFailure(outcome.failure, format.language)}
        </p>
        <FiringFacts firing={firing} />
        {state !== 'scheduled' && (
          <>
            <Link className={`${Classes.BUTTON} ${Classes.INTENT_PRIMARY}`} to={evidence.page}>
              <Icon icon="diagnosis" />
              <span>{t('evidence.open')}</span>
            </Link>
            <h3 className="title">{t('evidence.title')}</h3>
            <div className="toolbar">
              {EVIDENCE.map(([name, icon]) => (
                <Link key={name} className={Classes.BUTTON} to={evidence[name]}>
                  <Icon icon={icon} />
                  <span>{t(`evidence.${name}`)}</span>
                </Link>
              ))}
            </div>
          </>
        )}
        {saved && (
          <>
            <h3 className="title">{t('definition')}</h3>
            <div className="toolbar">
              {definition && onClone && (
                <Button
                  icon="duplicate"
                  text={t('clone')}
                  onClick={() => {
                    onClose();
                    onClone(definition);
                  }}
                />
              )}
              {definition && <CopyManifestButton fault={definition} />}
              {source.may('faultInjection') && (
                <Button
                  icon="trash"
                  intent="danger"
                  variant="outlined"
                  text={t('ui:delete')}
                  onClick={() => setDeleting(true)}
                />
              )}
            </div>
          </>
        )}
      </div>
      {saved && isDeleting && (
        <DeleteFaultDialog
          fault={saved}
          now={now}
          onDeleted={onClose}
          onClose={() => setDeleting(false)}
        />
      )}
    </SidePanel>
  );
}
