export const RankingsPage = (): null => null;
export { useRankArchive } from './rankArchive';
