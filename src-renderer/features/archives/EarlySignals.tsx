import { Button } from '@blueprintjs/core';
import { LEDGERS, type Archive } from '@contract/telemetry/archive';
import { TELEMETRY_SIGNALS, type TelemetrySignal } from '@contract/telemetry/gaps';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router-dom';
import { invoke } from '../../ui/bridge';
import { PATHS } from '../../ui/links';
import { toast } from '../../ui/toast';
import { useFormat } from '../../ui/useFormat';

/** The ways into an archive that is still being imported. The chosen signal is imported first. */
export function EarlySignals({ archive }: { archive: Archive }): JSX.Element {
  const { t } = useTranslation('archives');
  const navigate = useNavigate();
  const format = useFormat();
  const open = (first: TelemetrySignal): void =>
    void invoke('archives.openEarly', { id: archive.id, first })
      .then(() => navigate(PATHS[first]))
      .catch((error: unknown) => toast.error(format.failure(error)));

  return (
    <div className="row archive-early" role="group" aria-label={t('early.label')}>
      {TELEMETRY_SIGNALS.map((signal) => {
        const state = archive.awaited?.includes(signal) ? 'awaited' : 'ready';
        if (state === 'ready' && archive.summary[LEDGERS[signal]].kept === 0) return null;
        return (
          <Button
            key={signal}
            data-signal={signal}
            icon={state === 'ready' ? 'tick' : 'time'}
            intent={state === 'ready' ? 'primary' : 'none'}
            text={t(`early.${state}.${signal}`)}
            onClick={() => open(signal)}
          />
        );
      })}
      <span className="muted grow">{t('early.hint')}</span>
    </div>
  );
}
