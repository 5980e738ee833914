import type { metricCalls } from '@contract/calls/metrics';
import type { Services } from '../services';
import type { Handlers } from './types';

export const metricHandlers: (services: Services) => Handlers<typeof metricCalls> = () => ({});
