// What Chaos Mesh's controller has written into an object, as the state of a fault.
import { parseDuration } from '@contract/duration';
import { millis, type Millis } from '@contract/time';
import { z } from 'zod';
import type { FaultState } from '../parts';

const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));
const strings = z.record(z.string(), z.string()).default({});

const recordSchema = z.object({
  /** `namespace/pod`, or `namespace/pod/container`. */
  id: z.string(),
  selectorKey: z.string(),
  phase: z.string(),
  injectedCount: z.int().default(0),
  events: z
    .array(
      z.object({
        type: z.string(),
        operation: z.string(),
        timestamp: time,
        message: z.string().optional(),
      }),
    )
    .nullish(),
});
type TargetRecord = z.infer<typeof recordSchema>;

export const experimentSchema = z.object({
  metadata: z.object({
    namespace: z.string(),
    name: z.string(),
    uid: z.string(),
    creationTimestamp: time,
    deletionTimestamp: time.optional(),
    labels: strings,
    annotations: strings,
  }),
  spec: z.object({ action: z.string().optional(), duration: z.string().optional() }),
  status: z
    .object({
      experiment: z.object({
        desiredPhase: z.string().optional(),
        containerRecords: z.array(recordSchema).nullish(),
      }),
    })
    .optional(),
});
export type Experiment = z.infer<typeof experimentSchema>;

/** An object as it was at a time of the cluster's clock. */
export interface Sighting {
  experiment: Experiment;
  time: Millis;
}

/** The key of the fault's own selector. `.Target` is the far end of a network fault. */
const OWN_SELECTOR = '.';
/** Chaos Mesh never recovers these, and ignores their duration. */
const ONE_SHOT_ACTIONS = ['pod-kill', 'container-kill'];

const recordsOf = ({ status }: Experiment): TargetRecord[] =>
  status?.experiment.containerRecords ?? [];

/** `Injected/Wait` is on its way to recovery, and still acts. */
const acts = ({ phase }: TargetRecord): boolean => phase.startsWith('Injected');

const timesOf = (records: TargetRecord[], operation: 'Apply' | 'Recover'): number[] =>
  records
    .flatMap(({ events }) => events ?? [])
    .filter((event) => event.type === 'Succeeded' && event.operation === operation)
    .map(({ timestamp }) => timestamp);

/** The first error that no success has followed. */
export function recordedError(experiment: Experiment): string | undefined {
  const errors = recordsOf(experiment).flatMap(({ id, events }) => {
    const last = events?.at(-1);
    return last?.type === 'Failed' ? `${id}: ${last.message ?? last.operation}` : [];
  });
  return errors[0];
}

/** `goneAt` is when the object was found to be deleted, after this last sighting of it. */
export function stateOf({ experiment, time }: Sighting, goneAt?: Millis): FaultState {
  const { metadata, spec, status } = experiment;
  const records = recordsOf(experiment);
  const isSettled = records.every(({ phase }) => phase === 'Not Injected');
  // Before the injection too, every record is `Not Injected`.
  const isOver = goneAt !== undefined || (status?.experiment.desiredPhase === 'Stop' && isSettled);
  const hit = records.filter(
    (record) => record.selectorKey === OWN_SELECTOR && (acts(record) || record.injectedCount > 0),
  );
  if (hit.length === 0) return { phase: isOver ? 'ended' : 'pending', pods: [] };

  const pods = [...new Set(hit.flatMap(({ id }) => id.split('/')[1] ?? []))].sort();
  // A controller can be set to keep few events, or none.
  const applied = timesOf(hit, 'Apply');
  const start = millis(applied.length > 0 ? Math.min(...applied) : metadata.creationTimestamp);
  const duration = parseDuration(spec.duration ?? '') ?? 0;
  const endedAt = (end: number): FaultState => ({
    phase: 'ended',
    pods,
    start,
    end: millis(Math.max(start, end)),
  });

  if (ONE_SHOT_ACTIONS.includes(spec.action ?? '')) {
    const end = Math.min(start + duration, metadata.deletionTimestamp ?? goneAt ?? Infinity);
    return isOver || end <= time ? endedAt(end) : { phase: 'active', pods, start };
  }
  if (!isOver) return { phase: 'active', pods, start };
  if (hit.some(acts)) return endedAt(goneAt ?? time);
  const recovered = timesOf(hit, 'Recover');
  if (recovered.length > 0) return endedAt(Math.max(...recovered));
  return endedAt(Math.min(metadata.creationTimestamp + duration, time));
}
