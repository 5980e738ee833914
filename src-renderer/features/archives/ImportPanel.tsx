import type { Job } from '@contract/app/jobs';
import type { JSX } from 'react';
import { JobProgress } from '../jobs';
import { EarlySignals } from './EarlySignals';
import { FirstLogs } from './FirstLogs';

export function ImportPanel({ job }: { job: Job }): JSX.Element {
  const { archive, firstLogs } = job.state === 'running' ? job.progress : {};
  return (
    <div className="panel padded">
      <JobProgress job={job} />
      {archive && <EarlySignals archive={archive} />}
      {firstLogs && <FirstLogs rows={firstLogs} />}
    </div>
  );
}
