export { DownloadDialog } from './DownloadDialog';
export { MonitorLayout } from './MonitorLayout';
