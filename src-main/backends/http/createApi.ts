import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, hasCode } from '@contract/failure';
import { MINUTE, SECOND } from '@contract/time';
import type { Got } from 'got';
import { MIB } from '../../store/limits';
import { agentsOf, CONNECT_MILLIS } from './agents';
import { answerOf, type Access, type Api, type ApiAnswer, type ApiRequest } from './api';
import { networkFailure } from './networkFailure';
import { ReceiveBuffer } from './ReceiveBuffer';
import { redact } from './redact';
import { PASSING_STATUSES, retryAfter } from './retryAfter';
import { statusFailure } from './statusFailure';

const MAX_ANSWER_BYTES = 256 * MIB;
const TIMEOUT_MILLIS = 2 * MINUTE;
const RETRIES = 2;
const FIRST_RETRY_MILLIS = 200;
const MAX_RETRY_MILLIS = 10 * SECOND;
/** Tokens change, and an answer may quote the one before. */
const MAX_REMEMBERED_SECRETS = 32;

function addressOf({ baseUrl }: Access): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname.replace(/\/+$/, '');
}

function toParams(values: ApiRequest['query'] = {}): URLSearchParams {
  return new URLSearchParams(
    Object.entries(values).flatMap(([name, value = []]) =>
      [value].flat().map((each): [string, string] => [name, String(each)]),
    ),
  );
}

function urlOf(access: Access, { path, query }: ApiRequest): URL {
  const address = addressOf(access);
  // Encoding leaves dots as they are, and they would lead out of the path.
  if (/(^|\/)(\.|%2e){1,2}(\/|$)/i.test(path)) throw new Failure('api-bad-path', { address });
  const base = new URL(access.baseUrl);
  const url = path ? new URL(`${address}/${path.replace(/^\//, '')}`) : base;
  const searches = new Set([base.search, url.search].map((search) => search.slice(1)));
  url.search = [...searches, String(toParams(query))].filter(Boolean).join('&');
  return url;
}

/** Loaded when first needed, since it would slow the app's launch. */
export const loadHttpClient = async (): Promise<Got> => (await import('got')).default;

/** One try. got's errors hold the request's headers, and stop here. */
async function exchange(access: Access, request: ApiRequest): Promise<ApiAnswer> {
  const { method = 'GET', json, form, signal, maxBytes = MAX_ANSWER_BYTES } = request;
  const got = await loadHttpClient();
  const url = urlOf(access, request);
  const body = form
    ? String(toParams(form))
    : json === undefined
      ? undefined
      : JSON.stringify(json);
  const contentType = form ? 'application/x-www-form-urlencoded' : 'application/json';
  try {
    signal?.throwIfAborted();
    const stream = got.stream(url, {
      method,
      body: body ?? (method === 'GET' ? undefined : ''),
      headers: {
        accept: 'application/json, */*;q=0.5',
        'user-agent': 'arena-workstation',
        'content-type': body && contentType,
        ...access.headers,
        ...request.headers,
      },
      agent: agentsOf(access.agent),
      signal,
      // Stated, so that no environment variable can turn the checks off.
      https: { rejectUnauthorized: !access.skipsTlsCheck },
      timeout: {
        lookup: CONNECT_MILLIS,
        connect: CONNECT_MILLIS,
        secureConnect: CONNECT_MILLIS,
        request: request.timeoutMillis ?? TIMEOUT_MILLIS,
      },
      // A redirect would take the credentials along.
      followRedirect: false,
      throwHttpErrors: false,
      retry: { limit: 0 },
    });
    const { into = new ReceiveBuffer() } = request;
    into.clear();
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      if (into.take(chunk) <= maxBytes) continue;
      const mebibytes = Math.floor(maxBytes / MIB);
      throw new Failure('api-answer-too-large', { address: addressOf(access), mebibytes });
    }
    const { statusCode: status = 0, headers = {} } = stream.response ?? {};
    return answerOf({ status, headers }, into.bytes);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (signal?.aborted) throw new Failure('cancelled');
    throw networkFailure({ host: url.host, proxy: access.proxy }, error);
  }
}

async function waitToRetry(tries: number, answer?: ApiAnswer, signal?: AbortSignal): Promise<void> {
  const asked = retryAfter(answer?.headers ?? {});
  const wait = Math.min(Math.max(asked, FIRST_RETRY_MILLIS * 2 ** tries), MAX_RETRY_MILLIS);
  await sleep(wait, undefined, { signal }).catch(() => Promise.reject(new Failure('cancelled')));
}

export function createApi(getAccess: () => Promise<Access>): Api {
  let address = '';
  let secrets: string[] = [];

  async function sendOnce(request: ApiRequest): Promise<ApiAnswer> {
    const access = await getAccess();
    address = addressOf(access);
    const kept = access.secrets.length + MAX_REMEMBERED_SECRETS;
    secrets = [...new Set([...access.secrets, ...secrets])].slice(0, kept);
    return exchange(access, request);
  }

  async function send(request: ApiRequest): Promise<ApiAnswer> {
    const { method = 'GET', isRead = method === 'GET', allow = [], retries = RETRIES } = request;
    for (let tries = 0; ; tries++) {
      const mayRetry = isRead && tries < retries;
      const answer = await sendOnce(request).catch((error: unknown) => {
        if (mayRetry && hasCode(error, 'connection-lost')) return undefined;
        throw error;
      });
      if (answer && !(mayRetry && PASSING_STATUSES.includes(answer.status))) {
        if (answer.status < 300 || allow.includes(answer.status)) return answer;
        throw statusFailure(api, answer);
      }
      await waitToRetry(tries, answer, request.signal);
    }
  }

  const api: Api = {
    get address() {
      return address;
    },
    send,
    redact: (text) => redact(text, secrets),
  };
  return api;
}
