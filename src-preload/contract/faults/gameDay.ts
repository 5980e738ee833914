// What a lab says of its faults while they act, and of how each firing ended.
import { z } from 'zod';
import { describeFailure, Failure } from '../failure';
import { failureSchema } from '../failureSchema';
import type { Language } from '../language';
import { millisSchema } from '../time';

const activeFaultSchema = z.object({
  name: z.string(),
  service: z.string(),
  type: z.string(),
  pods: z.array(z.string()),
  phase: z.enum(['starting', 'active', 'stopping']),
  /** Its deadline. Null until it has taken hold. */
  end: millisSchema.nullable(),
  /** Set while undoing it fails, so that it may still be in place. */
  undoFailure: failureSchema.nullable(),
});
export type ActiveFault = z.infer<typeof activeFaultSchema>;

const FIRING_RESULTS = [
  'completed',
  /** By a user, a signal or the lab's closing. */
  'stopped',
  /** A probe ended it early. */
  'aborted',
  /** A probe kept it from starting. */
  'refused',
  /** It could not be started, or never took hold. */
  'failed',
  /** The lab was not running at its time. */
  'missed',
  /** Its campaign was stopped before its time. */
  'skipped',
  /** It was cleared after a crash. */
  'recovered',
] as const;
export type FiringResult = (typeof FIRING_RESULTS)[number];

export const endingSchema = z.object({
  result: z.enum(FIRING_RESULTS),
  probe: z.string().nullable(),
  failure: failureSchema.nullable(),
});
export type Ending = z.infer<typeof endingSchema>;

const CAMPAIGN_STOPS = ['campaign-unhealthy', 'campaign-blocked', 'campaign-stopped'];

/** Its failure then says why. */
export const stopsCampaign = ({ failure }: Ending): boolean =>
  CAMPAIGN_STOPS.includes(failure?.code ?? '');

export const firingOutcomeSchema = endingSchema.extend({
  id: z.int(),
  name: z.string(),
  campaign: z.string().nullable(),
  dueAt: millisSchema,
  /** Its label. Null if it never took hold. */
  observed: z
    .object({ start: millisSchema, end: millisSchema, pods: z.array(z.string()) })
    .nullable(),
  undoFailure: failureSchema.nullable(),
});
export type FiringOutcome = z.infer<typeof firingOutcomeSchema>;

const waitingCampaignSchema = z.object({
  campaign: z.string(),
  /** Null while it waits for its last fault to end. */
  probe: z.string().nullable(),
  /** When it gives up. */
  until: millisSchema,
});
export type WaitingCampaign = z.infer<typeof waitingCampaignSchema>;

/** One that has begun, and has faults to come. */
const ongoingCampaignSchema = z.object({ campaign: z.string(), nextAt: millisSchema });
export type OngoingCampaign = z.infer<typeof ongoingCampaignSchema>;

export const gameDayStatusSchema = z.object({
  now: millisSchema,
  active: z.array(activeFaultSchema),
  waiting: z.array(waitingCampaignSchema),
  /** The campaigns that are between two faults, and wait for nothing but the time. */
  coolingDown: z.array(ongoingCampaignSchema).default([]),
  /** The outcomes that were not as planned and have not been dismissed, newest first. */
  notices: z.array(firingOutcomeSchema),
});
export type GameDayStatus = z.infer<typeof gameDayStatusSchema>;

export const stopReportSchema = z.object({
  stopped: z.array(z.string()),
  /** These may still be in place. */
  failed: z.array(z.object({ name: z.string(), failure: failureSchema })),
  /** The campaigns that it ended, if any. */
  campaigns: z.array(z.string()).optional(),
});
export type StopReport = z.infer<typeof stopReportSchema>;

export function stillInPlace(failed: StopReport['failed']): Failure {
  const reasons = (language: Language): string =>
    [...new Set(failed.map(({ failure }) => describeFailure(failure, language)))].join(' ');
  const names = failed.map(({ name }) => name).join(', ');
  return new Failure('faults-still-in-place', { names, en: reasons('en'), zh: reasons('zh') });
}

/** A probe's samples in one stretch of time. Where none was taken there is no bucket. */
const probeBucketSchema = z.object({
  start: millisSchema,
  end: millisSchema,
  samples: z.int(),
  failed: z.int(),
  /** Why one of them failed. */
  failure: failureSchema.nullable(),
});
export type ProbeBucket = z.infer<typeof probeBucketSchema>;

export const probeSeriesSchema = z.object({
  probe: z.string(),
  buckets: z.array(probeBucketSchema),
});
export type ProbeSeries = z.infer<typeof probeSeriesSchema>;
