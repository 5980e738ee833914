import type { taskCalls } from '@contract/calls/tasks';
import type { Services } from '../services';
import type { Handlers } from './types';

export const taskHandlers: (services: Services) => Handlers<typeof taskCalls> = () => ({});
