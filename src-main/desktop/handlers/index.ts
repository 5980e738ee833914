import type { Services } from '../services';
import { accountHandlers } from './accounts';
import { appHandlers } from './app';
import { archiveHandlers } from './archives';
import { evidenceHandlers } from './evidence';
import { campaignHandlers } from './campaigns';
import { faultHandlers } from './faults';
import type { FrameHandlers } from './frame';
import { incidentHandlers } from './incidents';
import { logHandlers } from './logs';
import { metricHandlers } from './metrics';
import { noteHandlers } from './notes';
import { queryHandlers } from './query';
import { userAdminHandlers } from './userAdmin';
import { algorithmHandlers } from './algorithms';
import { targetHandlers } from './targets';
import { taskHandlers } from './tasks';
import { leaderboardHandlers } from './leaderboard';
import { parquetHandlers } from './parquet';
import { serviceHandlers } from './services';
import { studyHandlers } from './studies';
import { traceHandlers } from './traces';
import type { Handlers } from './types';

export function createHandlers(
  services: Services,
  frame: FrameHandlers,
  onMenuChange: () => void,
): Handlers {
  return {
    ...frame,
    ...accountHandlers(services),
    ...appHandlers(services, onMenuChange),
    ...archiveHandlers(services),
    ...evidenceHandlers(services),
    ...campaignHandlers(services),
    ...faultHandlers(services),
    ...incidentHandlers(services),
    ...logHandlers(services),
    ...metricHandlers(services),
    ...noteHandlers(services),
    ...queryHandlers(services),
    ...userAdminHandlers(services),
    ...algorithmHandlers(services),
    ...targetHandlers(services),
    ...taskHandlers(services),
    ...leaderboardHandlers(services),
    ...studyHandlers(services),
    ...serviceHandlers(services),
    ...traceHandlers(services),
    ...parquetHandlers(services),
  };
}
