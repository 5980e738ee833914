export { ArchivesPage } from './ArchivesPage';
export { RankArchiveButton } from './RankArchiveButton';
export { PendingImportDialog } from './PendingImportDialog';
export { ImportGate } from './ImportGate';
