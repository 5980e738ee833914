export { ArchivesPage } from './ArchivesPage';
export { RankArchiveButton } from './RankArchiveButton';
