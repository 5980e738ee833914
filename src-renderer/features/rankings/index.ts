export const RankingsPage = (): null => null;
