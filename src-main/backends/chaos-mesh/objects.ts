// The requests for Chaos Mesh's objects. They check nothing: the driver decides what may be touched.
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, hasCode } from '@contract/failure';
import { CHAOS_API_VERSION } from '@contract/faults/chaosManifest';
import { millis, SECOND, type Millis } from '@contract/time';
import { z } from 'zod';
import type { Api, ApiAnswer, ApiRequest } from '../http/api';
import { PASSING_STATUSES } from '../http/retryAfter';
import { quote, statusFailure } from '../http/statusFailure';
import { listAll, read, send } from '../kubernetes/requests';
import { experimentSchema, type Experiment } from './experiment';

export interface Collection {
  namespace: string;
  plural: string;
}

export interface ObjectRef extends Collection {
  name: string;
}

/** The object, if there is one, and the time by the cluster's clock. */
export interface Lookup {
  experiment: Experiment | null;
  time: Millis;
}

const WRITE_TRIES = 3;
const RETRY_MILLIS = SECOND / 2;

const collectionPath = ({ namespace, plural }: Collection): string =>
  `/apis/${CHAOS_API_VERSION}/namespaces/${namespace}/${plural}`;

const objectPath = (ref: ObjectRef): string => `${collectionPath(ref)}/${ref.name}`;

const timeOf = ({ headers }: ApiAnswer): Millis =>
  millis(Date.parse(String(headers.date)) || Date.now());

/** For a write that is harmless to repeat, since its reply can be lost after it has acted. */
async function write(api: Api, request: ApiRequest): Promise<ApiAnswer> {
  for (let tries = 1; ; tries++) {
    const isLast = tries === WRITE_TRIES;
    const allow = [...(request.allow ?? []), ...(isLast ? [] : PASSING_STATUSES)];
    try {
      const answer = await send(api, { ...request, allow });
      if (!PASSING_STATUSES.includes(answer.status)) return answer;
    } catch (error) {
      if (isLast || !hasCode(error, 'connection-lost', 'server-timeout')) throw error;
    }
    await sleep(RETRY_MILLIS);
  }
}

/** False if its name is taken, perhaps by an earlier try of this same request. */
export async function createObject(api: Api, ref: ObjectRef, object: object): Promise<boolean> {
  const answer = await write(api, {
    method: 'POST',
    path: collectionPath(ref),
    // Otherwise a member that this Chaos Mesh does not know is dropped in silence.
    query: { fieldValidation: 'Strict' },
    json: object,
    allow: [400, 403, 404, 409, 422, 500],
  });
  if (answer.status < 300 || answer.status === 409) return answer.status !== 409;
  if (answer.status === 404) throw new Failure('chaos-mesh-absent', { address: api.address });
  throw new Failure('chaos-refused', { detail: statusFailure(api, answer).params.reason ?? '' });
}

export async function getObject(api: Api, ref: ObjectRef): Promise<Lookup> {
  const answer = await send(api, { path: objectPath(ref), allow: [404] });
  const experiment = answer.status === 404 ? null : read(api, answer, experimentSchema);
  return { experiment, time: timeOf(answer) };
}

/** Spares another object that has taken its name. A finalizer can hold it for a while yet. */
export async function deleteObject(api: Api, ref: ObjectRef, uid: string): Promise<Lookup> {
  const answer = await write(api, {
    method: 'DELETE',
    path: objectPath(ref),
    json: { apiVersion: 'v1', kind: 'DeleteOptions', preconditions: { uid } },
    allow: [404, 409],
  });
  // One that went at once is answered with a Status.
  const experiment =
    answer.status < 300 ? read(api, answer, experimentSchema.nullable().catch(null)) : null;
  return { experiment, time: timeOf(answer) };
}

/** Null if the account may not list them. */
export const listObjects = (
  api: Api,
  collection: Collection,
  labelSelector: string,
): Promise<Experiment[] | null> =>
  listAll(api, { path: collectionPath(collection), query: { labelSelector } }, experimentSchema);

const eventSchema = z.object({
  message: z.string().default(''),
  lastTimestamp: z.string().nullish(),
});

/** A selector that matches nothing is explained only in an Event. */
export async function latestWarning(api: Api, { metadata }: Experiment): Promise<string> {
  const path = `/api/v1/namespaces/${metadata.namespace}/events`;
  const query = { fieldSelector: `involvedObject.uid=${metadata.uid},type=Warning` };
  const events = (await listAll(api, { path, query }, eventSchema)) ?? [];
  events.sort((a, b) => (a.lastTimestamp ?? '').localeCompare(b.lastTimestamp ?? ''));
  return quote(api, events.at(-1)?.message ?? '');
}
