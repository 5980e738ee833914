import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Capability } from '@contract/accounts/capabilities';
import { Failure, toFailureData } from '@contract/failure';
import { DATA_ID_HEADER } from '@contract/telemetry/source';
import { millis, MINUTE, SECOND, systemClock, type Clock, type Millis } from '@contract/time';
import type { z } from 'zod';
import type { WorkContext } from '../../jobs/work';
import type { Endpoint } from '../endpoints';
import type { SliceCache } from '../slices/SliceCache';
import type { SliceSource } from '../slices/Slices';
import { watchClockOffset } from './clockOffset';
import {
  answerFailure,
  authFailure,
  isSuccess,
  parsePythonJson,
  toEnvelope,
  type Envelope,
} from './envelope';
import { exchange, type Incoming, type Outgoing } from './exchange';
import { planRetry, type Attempt } from './retries';
import { Route, type RouteOptions } from './route';
import { Session, type Credential, type SessionOptions } from './session';

/** In milliseconds. */
const TIMEOUTS = {
  /** For the name lookup, proxy, connection and TLS together. */
  connect: 10 * SECOND,
  /** The longest silence of a connected server. */
  answer: 60 * SECOND,
  /** The same for exports, searches and image builds. */
  slow: 20 * MINUTE,
  /** The same in the middle of an answer. */
  stall: 30 * SECOND,
  /** Before the first retry of a read. Each later one waits twice as long. */
  retryDelay: 200,
};

/** In bytes. */
const LIMITS = {
  /** For an answer held in memory. */
  answer: 128 * 2 ** 20,
  /** For one that streams to disk, and for what a zip unpacks to. */
  download: 64 * 2 ** 30,
};

export interface TransportOptions extends RouteOptions, SessionOptions {
  /** The server's clock minus ours; 0 when under two seconds. Called first, then on a change. */
  onClockOffset?: (offset: Millis) => void;
  /** As last known. Asking the server replaces them. */
  capabilities?: Capability[];
  timeouts?: Partial<typeof TIMEOUTS>;
  limits?: Partial<typeof LIMITS>;
  clock?: Clock;
  /** Keeps the finished parts of downloads. */
  sliceCache?: SliceCache;
}

export interface Call extends Pick<
  Outgoing,
  'query' | 'json' | 'upload' | 'isLarge' | 'signal' | 'onProgress' | 'onRecovery'
> {
  /** Sent in place of the session's, which the answer then leaves alone. */
  credential?: Credential;
  /** Added to the timeout. */
  extraMillis?: number;
  maxBytes?: number;
}

/** An answer that streams. */
export interface Download {
  body: AsyncIterable<Buffer>;
  /** The length that the server states, or 0. */
  statedBytes: number;
  /** Throws the failure that an envelope found in the body stands for. */
  judge: (body: unknown) => void;
}

interface Answer extends Incoming {
  judge: (body: unknown) => Envelope;
  attempt: Attempt;
}

/** What all the groups of one client share. */
export class Connection {
  readonly route: Route;
  readonly session: Session;
  readonly timeouts: typeof TIMEOUTS;
  readonly limits: typeof LIMITS;
  readonly slices: SliceSource;
  capabilities: Capability[];
  private readonly noteDate: (date: string | undefined) => void;

  constructor(options: TransportOptions) {
    this.capabilities = options.capabilities ?? [];
    this.route = new Route(options);
    this.session = new Session(options);
    this.timeouts = { ...TIMEOUTS, ...options.timeouts };
    this.limits = { ...LIMITS, ...options.limits };
    const { clock = systemClock, sliceCache: cache } = options;
    let clockOffset = 0;
    this.noteDate = watchClockOffset(clock, (offset) => {
      clockOffset = offset;
      options.onClockOffset?.(offset);
    });
    this.slices = { cache, server: this.route.baseUrl, now: () => millis(clock() + clockOffset) };
  }

  /** Learns the server's time, and which lab it is: a lab's address changes at each start. */
  noteHeaders({ date, [DATA_ID_HEADER]: dataId }: Incoming['headers']): void {
    this.noteDate(date);
    if (typeof dataId === 'string') this.slices.server = dataId;
  }
}

/** Turns endpoints into answers or `Failure`s. */
export class Transport {
  constructor(
    readonly connection: Connection,
    private readonly signal?: AbortSignal,
    private readonly exportContext?: WorkContext,
  ) {}

  /** For all the calls of one export, whose reads wait out a longer outage and report it. */
  forExport(context: WorkContext): Transport {
    return new Transport(this.connection, this.signalFor(context), context);
  }

  can(capability: Capability): boolean {
    return this.connection.capabilities.includes(capability);
  }

  /** The answer's data, in the given shape. */
  async data<T>(endpoint: Endpoint, schema: z.ZodType<T>, call: Call = {}): Promise<T> {
    const result = schema.safeParse((await this.envelope(endpoint, call)).data);
    if (!result.success) throw new Failure('bad-answer', { route: endpoint.path });
    return result.data;
  }

  async send(endpoint: Endpoint, call: Call = {}): Promise<void> {
    await this.envelope(endpoint, call);
  }

  envelope(endpoint: Endpoint, call: Call = {}): Promise<Envelope> {
    return this.#retry(endpoint, call, (answer) => this.#readEnvelope(endpoint, answer, call));
  }

  /**
   * Hands `consume` an answer of the wanted content type. A read that breaks off, or that `consume`
   * finds damaged, is sent again, so `consume` must start afresh each time.
   */
  stream<T>(
    endpoint: Endpoint,
    wanted: RegExp,
    call: Call,
    consume: (download: Download) => Promise<T>,
  ): Promise<T> {
    return this.#retry(endpoint, call, async (answer) => {
      const { status, headers, judge } = answer;
      if (status !== 200 || !wanted.test(headers['content-type'] ?? '')) {
        await this.#readEnvelope(endpoint, answer, {});
        throw new Failure('bad-answer', { route: endpoint.path });
      }
      answer.attempt.mayBeCut = true;
      const body = measured(endpoint, answer, this.connection.limits.download, call.onProgress);
      return consume({ body, statedBytes: Number(headers['content-length']) || 0, judge });
    });
  }

  async #readEnvelope(endpoint: Endpoint, answer: Answer, call: Call): Promise<Envelope> {
    const type = answer.headers['content-type'] ?? '';
    // A debug page is left unread.
    if (/html/i.test(type)) return answer.judge(undefined);
    const maxBytes = call.maxBytes ?? this.connection.limits.answer;
    const body = parsePythonJson((await buffer(measured(endpoint, answer, maxBytes))).toString());
    answer.attempt.mayBeCut = body === undefined && /json/i.test(type);
    return answer.judge(body);
  }

  #exchange<T>(
    endpoint: Endpoint,
    call: Call,
    attempt: Attempt,
    read: (answer: Answer) => Promise<T>,
  ): Promise<T> {
    const { route, session, timeouts } = this.connection;
    const credential = endpoint.open ? null : (call.credential ?? session.credential);
    const secrets = [credential?.secret, call.json?.password].filter(
      (secret): secret is string => typeof secret === 'string' && secret !== '',
    );
    const silenceMillis =
      (endpoint.slow ? timeouts.slow : timeouts.answer) + (call.extraMillis ?? 0);
    const outgoing: Outgoing = {
      ...call,
      endpoint,
      credential,
      signal: this.signalFor(call),
      connectMillis: timeouts.connect,
      silenceMillis,
      // A lab on a target sends rows as its sources give them, which may take them minutes.
      stallMillis:
        endpoint.effect === 'read' && !this.can('target') ? timeouts.stall : silenceMillis,
    };
    return exchange(route, outgoing, (incoming) => {
      attempt.head = incoming;
      this.connection.noteHeaders(incoming.headers);
      const wasCurrent = credential !== null && credential === session.credential;
      session.followHeaders(credential, incoming.headers);
      const afterHeaders = session.credential;
      const judge = (body: unknown): Envelope => {
        const envelope = toEnvelope(body);
        const rejection = endpoint.open ? null : authFailure(incoming, envelope);
        if (rejection) {
          if (wasCurrent) session.end(afterHeaders, rejection);
          throw rejection;
        }
        if (envelope && isSuccess(incoming, envelope)) return envelope;
        throw answerFailure(endpoint, incoming, envelope, secrets);
      };
      return read({ ...incoming, judge, attempt });
    });
  }

  /** Ends with the call's own signal or the client's. */
  signalFor(call: Pick<Call, 'signal'>): AbortSignal {
    return AbortSignal.any([this.signal, call.signal].filter((signal) => signal !== undefined));
  }

  async #retry<T>(
    endpoint: Endpoint,
    call: Call,
    read: (answer: Answer) => Promise<T>,
  ): Promise<T> {
    const policy = this.exportContext ? 'export' : 'screen';
    const report = (this.exportContext ?? call).onRecovery;
    const firstWait = this.connection.timeouts.retryDelay;
    for (let tries = 1; ; tries++) {
      const attempt: Attempt = {};
      try {
        return await this.#exchange(endpoint, call, attempt, (answer) => {
          if (tries > 1) report?.({ retry: null });
          return read(answer);
        });
      } catch (error) {
        const retry =
          endpoint.effect === 'read' && planRetry(error, attempt, { tries, policy, firstWait });
        if (!retry) throw error;
        const failure = toFailureData(error);
        report?.({ retry: { attempt: tries + 1, attempts: retry.maxTries, failure } });
        // The next try says that it was cancelled.
        await sleep(retry.wait, null, { signal: this.signalFor(call) }).catch(() => undefined);
      }
    }
  }
}

/** The body, with progress, up to a size. */
async function* measured(
  endpoint: Endpoint,
  { body, headers }: Incoming,
  maxBytes: number,
  onProgress?: Call['onProgress'],
): AsyncGenerator<Buffer> {
  const total = Number(headers['content-length']) || null;
  let done = 0;
  for await (const chunk of body) {
    done += chunk.length;
    if (Math.max(done, total ?? 0) > maxBytes) {
      const mebibytes = Math.floor(maxBytes / 2 ** 20);
      throw new Failure('answer-too-large', { route: endpoint.path, mebibytes });
    }
    // The stated length of a compressed answer is not that of its body.
    onProgress?.({ done, total: total !== null && done <= total ? total : null });
    yield chunk;
  }
}
