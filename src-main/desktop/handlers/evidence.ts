import type { evidenceCalls } from '@contract/calls/evidence';
import type { Services } from '../services';
import type { Handlers } from './types';

export const evidenceHandlers: (services: Services) => Handlers<typeof evidenceCalls> = () => ({});
