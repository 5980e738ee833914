export const leaderboardCalls = {};
