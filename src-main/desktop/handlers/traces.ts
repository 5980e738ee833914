import type { traceCalls } from '@contract/calls/traces';
import type { Services } from '../services';
import type { Handlers } from './types';

export const traceHandlers: (services: Services) => Handlers<typeof traceCalls> = () => ({});
