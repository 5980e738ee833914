import type { leaderboardCalls } from '@contract/calls/leaderboard';
import type { Services } from '../services';
import type { Handlers } from './types';

export const leaderboardHandlers: (
  services: Services,
) => Handlers<typeof leaderboardCalls> = () => ({});
