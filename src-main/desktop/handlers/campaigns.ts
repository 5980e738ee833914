import type { campaignCalls } from '@contract/calls/campaigns';
import type { Services } from '../services';
import type { Handlers } from './types';

export const campaignHandlers: (services: Services) => Handlers<typeof campaignCalls> = () => ({});
