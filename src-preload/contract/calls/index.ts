import type { z } from 'zod';
import { accountCalls } from './accounts';
import { appCalls } from './app';
import { archiveCalls } from './archives';
import type { Call } from './call';
import { evidenceCalls } from './evidence';
import { campaignCalls } from './campaigns';
import { faultCalls } from './faults';
import { logCalls } from './logs';
import { metricCalls } from './metrics';
import { noteCalls } from './notes';
import { userAdminCalls } from './userAdmin';
import { algorithmCalls } from './algorithms';
import { taskCalls } from './tasks';
import { leaderboardCalls } from './leaderboard';
import { traceCalls } from './traces';

/** Everything the window can ask of main. The preload, the handlers and the hooks derive from it. */
export const calls = {
  ...accountCalls,
  ...appCalls,
  ...archiveCalls,
  ...evidenceCalls,
  ...campaignCalls,
  ...faultCalls,
  ...logCalls,
  ...metricCalls,
  ...noteCalls,
  ...userAdminCalls,
  ...algorithmCalls,
  ...taskCalls,
  ...leaderboardCalls,
  ...traceCalls,
};

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = z.output<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> =
  (typeof calls)[Name] extends Call<z.ZodType, infer Output> ? Output : never;

export const isCallName = (name: unknown): name is CallName =>
  typeof name === 'string' && Object.hasOwn(calls, name);
