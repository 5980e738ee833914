import { Button } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useAppState } from '../../ui/appState';
import { run } from '../../ui/commands';
import { useJobs } from '../jobs';
import { ArchiveOverview } from './ArchiveOverview';
import { ImportPanel } from './ImportPanel';
import { Library } from './Library';
import './archives.css';

export function ArchivesPage(): JSX.Element {
  const { t } = useTranslation('archives');
  const { archive } = useAppState();
  // The newest import stays in view if it failed, since its toast is soon gone.
  const imports = useJobs()
    .filter(({ kind }) => kind === 'import')
    .filter(({ state }, index) => state === 'running' || (state === 'failed' && index === 0));

  return (
    <div className="page scroll archives-page">
      <div className="toolbar">
        <Button
          intent="primary"
          icon="document-open"
          text={t('openFiles')}
          onClick={() => run('archives.pick', { what: 'files' })}
        />
        <Button
          icon="folder-open"
          text={t('openFolder')}
          onClick={() => run('archives.pick', { what: 'folder' })}
        />
        <span className="muted">{t('dropHint')}</span>
      </div>
      {imports.map((job) => (
        <ImportPanel key={job.id} job={job} />
      ))}
      {archive && !archive.awaited && <ArchiveOverview archive={archive} />}
      <Library />
    </div>
  );
}
