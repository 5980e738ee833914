export { useRankArchive } from './rankArchive';
export { RankingsPage } from './RankingsPage';
