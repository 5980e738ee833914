import type { CallName } from '@contract/calls';
import type { gameDayCalls } from '@contract/faults/gameDayCalls';
import type { Services } from '../services';
import { gameDayHandlers } from './gameDay';
import type { Handlers } from './types';

/** What the frame around every screen asks. None takes an input, so none needs its schema. */
const FRAME_CALLS = ['app.state', 'jobs.list', 'gameDay.status'] as const satisfies CallName[];
export type FrameCall = (typeof FRAME_CALLS)[number];

export const isFrameCall = (name: unknown): name is FrameCall =>
  FRAME_CALLS.some((one) => one === name);

export type FrameHandlers = Handlers<Record<FrameCall, unknown> & typeof gameDayCalls>;

export const frameHandlers = (services: Services): FrameHandlers => ({
  'app.state': services.restoredState,
  'jobs.list': () => services.jobs.list(),
  ...gameDayHandlers(services),
});
