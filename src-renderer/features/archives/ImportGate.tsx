import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import { useEffect, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useLocation } from 'react-router-dom';
import { useAppState } from '../../ui/appState';
import { run } from '../../ui/commands';
import { PATHS } from '../../ui/links';
import { useJobs } from '../jobs';
import { ImportPanel } from './ImportPanel';

/** Holds a screen back until the import of the open archive has built all that it reads. */
export function ImportGate({ children }: { children: ReactNode }): ReactNode {
  const { t } = useTranslation('archives');
  const { id, awaited, summary } = useAppState().archive ?? {};
  const { pathname } = useLocation();
  const first = TELEMETRY_SIGNALS.find((signal) => PATHS[signal] === pathname);
  // Without a range yet, the tab would choose one for itself and keep it.
  const isHeld = awaited !== undefined && (!first || awaited.includes(first) || !summary?.range);
  useEffect(() => {
    if (isHeld && id && first) run('archives.openEarly', { id, first });
  }, [isHeld, id, first]);
  if (!isHeld) return children;

  return (
    <div className="page scroll archives-page">
      <h2 className="title" role="status">
        {t(`early.waiting.${first ?? 'all'}`)}
      </h2>
      <ImportOf id={id} />
    </div>
  );
}

function ImportOf({ id }: { id?: string }): ReactNode {
  const job = useJobs().find(
    ({ state, progress }) => state === 'running' && progress.archive?.id === id,
  );
  return job && <ImportPanel job={job} />;
}
