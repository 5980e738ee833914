import { once } from 'node:events';
import type { ClientRequest, IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline, Readable } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { createZstdDecompress } from 'node:zlib';
import { Failure } from '@contract/failure';
import type { Request } from 'got';
import { brokenFailure, connectFailure } from '../../backends/http/networkFailure';
import type { WorkContext } from '../../jobs/work';
import type { Endpoint } from '../endpoints';
import type { Route } from './route';
import { isHeaderSafe, type Credential } from './session';

export interface Outgoing extends WorkContext {
  endpoint: Endpoint;
  credential: Credential | null;
  /** A list repeats its name. */
  query?: Record<string, string | number | string[] | undefined>;
  json?: Record<string, unknown>;
  /** A body with its content type. Progress is that of sending it. */
  upload?: Blob;
  /** Asks for zstd, and unpacks it in far larger pieces than got does. */
  isLarge?: boolean;
  connectMillis: number;
  /** The longest silence once connected. */
  silenceMillis: number;
  /** The same once the body has begun, if that is less. */
  stallMillis: number;
}

export interface Incoming {
  status: number;
  headers: IncomingHttpHeaders;
  /** Throws only `Failure`s. */
  body: AsyncIterable<Buffer>;
}

const unpacked = (chunks: AsyncIterable<unknown>): Readable =>
  pipeline(Readable.from(chunks), createZstdDecompress({ chunkSize: 2 ** 20 }), () => undefined);

/** Sends one request for `consume` to read. got's errors hold secrets, and stop here. */
export async function exchange<T>(
  route: Route,
  outgoing: Outgoing,
  consume: (incoming: Incoming) => Promise<T>,
): Promise<T> {
  const { endpoint, credential, signal, upload, isLarge = false } = outgoing;
  if (credential && !isHeaderSafe(credential.secret)) throw new Failure('session-rejected');
  // Loaded by the first request, since it would slow the app's launch.
  const { default: got } = await import('got');
  const over = new AbortController();
  const agent = await route.agents(over.signal);
  if (signal?.aborted) throw new Failure('cancelled');

  const request = got.stream(route.baseUrl + endpoint.path, {
    method: endpoint.method,
    searchParams: new URLSearchParams(
      Object.entries(outgoing.query ?? {}).flatMap(([name, values = []]) =>
        [values].flat().map((value): [string, string] => [name, String(value)]),
      ),
    ),
    json: outgoing.json,
    body: upload && Readable.from(upload.stream(), { objectMode: false }),
    headers: {
      accept: 'application/json, */*;q=0.5',
      ...(upload && { 'content-type': upload.type, 'content-length': String(upload.size) }),
      ...(isLarge && { 'accept-encoding': 'zstd' }),
      'user-agent': 'arena-workstation',
      authorization: credential ? `${credential.scheme} ${credential.secret}` : undefined,
    },
    decompress: !isLarge,
    agent,
    signal,
    // Stated, so that no environment variable can turn the checks off.
    https: { rejectUnauthorized: true },
    timeout: { socket: outgoing.silenceMillis },
    followRedirect: false,
    throwHttpErrors: false,
    retry: { limit: 0 },
  });
  // Whoever waits below sees the error. One that comes between two waits must not be uncaught.
  request.on('error', () => undefined);
  if (upload) {
    request.on(
      'uploadProgress',
      ({ transferred, total }: { transferred: number; total?: number }) =>
        outgoing.onProgress?.({ done: transferred, total: total ?? null }),
    );
  }

  let connected = false;
  const giveUp = (): void => {
    request.destroy(Object.assign(new Error('Too slow'), { code: 'ETIMEDOUT' }));
  };
  const connectTimer = setTimeout(giveUp, outgoing.connectMillis);
  whenConnected(request, () => {
    connected = true;
    clearTimeout(connectTimer);
  });

  const fail = (error: unknown): never => {
    if (connected && endpoint.effect === 'write') throw new Failure('outcome-unknown');
    if (signal?.aborted) throw new Failure('cancelled');
    throw connected ? brokenFailure(route, error) : connectFailure(route, error);
  };
  async function* body(headers: IncomingHttpHeaders): AsyncGenerator<Buffer> {
    let stallTimer = setTimeout(giveUp, outgoing.stallMillis);
    try {
      const isPacked = isLarge && headers['content-encoding'] === 'zstd';
      for await (const chunk of isPacked ? unpacked(request) : request) {
        // The time that our own disk takes is no stall.
        clearTimeout(stallTimer);
        yield chunk as Buffer;
        stallTimer = setTimeout(giveUp, outgoing.stallMillis);
      }
    } catch (error) {
      fail(error);
    } finally {
      clearTimeout(stallTimer);
    }
  }

  try {
    const [response] = (await once(request, 'response').catch(fail)) as [IncomingMessage];
    const { statusCode: status = 0, headers } = response;
    return await consume({ status, headers, body: body(headers) });
  } finally {
    clearTimeout(connectTimer);
    request.destroy();
    over.abort();
  }
}

/** Until then the server has seen nothing of the request. */
function whenConnected(request: Request, listener: () => void): void {
  const watch = (socket: Socket): void => {
    if (socket instanceof TLSSocket && !socket.authorized) socket.once('secureConnect', listener);
    else if (socket.connecting) socket.once('connect', listener);
    else if (!socket.destroyed) listener();
  };
  request.once('request', (inner: ClientRequest) => {
    if (inner.socket) watch(inner.socket);
    else inner.once('socket', watch);
  });
}
