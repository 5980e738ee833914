import { Button, PopoverNext, Spinner } from '@blueprintjs/core';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { run } from '../../ui/commands';
import { JobProgress } from './JobProgress';
import { useJobs } from './useJobs';

export function JobTray(): JSX.Element {
  const { t } = useTranslation('jobs');
  const jobs = useJobs();
  const running = jobs.filter(({ state }) => state === 'running').length;
  return (
    <PopoverNext
      placement="bottom-end"
      content={
        <section
          className="stack padded scroll"
          style={{ width: 400, maxHeight: '70vh', gap: 14 }}
          aria-label={t('title')}
        >
          <div className="row">
            <h2 className="title grow">{t('title')}</h2>
            {jobs.length > running && (
              <Button
                size="small"
                variant="minimal"
                text={t('clear')}
                onClick={() => run('jobs.clear', null)}
              />
            )}
          </div>
          {jobs.length === 0 && <span className="muted">{t('empty')}</span>}
          {jobs.map((job) => (
            <JobProgress key={job.id} job={job} />
          ))}
        </section>
      }
    >
      <Button
        variant="minimal"
        icon={running > 0 ? <Spinner size={16} aria-label={t('running', { running })} /> : 'inbox'}
        aria-label={t('title')}
        title={running > 0 ? t('running', { running }) : t('title')}
      />
    </PopoverNext>
  );
}
