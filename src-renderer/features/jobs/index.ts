export { JobProgress } from './JobProgress';
export { JobTray } from './JobTray';
export { useJobs, useJobToasts } from './useJobs';
