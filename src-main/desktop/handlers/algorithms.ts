import type { algorithmCalls } from '@contract/calls/algorithms';
import type { Services } from '../services';
import type { Handlers } from './types';

export const algorithmHandlers: (
  services: Services,
) => Handlers<typeof algorithmCalls> = () => ({});
