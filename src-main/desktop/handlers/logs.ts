import type { logCalls } from '@contract/calls/logs';
import type { Services } from '../services';
import type { Handlers } from './types';

export const logHandlers: (services: Services) => Handlers<typeof logCalls> = () => ({});
