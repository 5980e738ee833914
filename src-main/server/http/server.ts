import type { AddressInfo } from 'node:net';
import { Failure } from '@contract/failure';
import { DATA_ID_HEADER } from '@contract/telemetry/source';
import type { Clock } from '@contract/time';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { explainSqlite } from '../store/database';
import { BadInput, failed, PERMISSION_DENIED, Refusal, type Answer } from './answers';
import { explain, MAX_BODY_BYTES } from './explain';
import { hostGuard, hostName } from './hosts';
import type { Call, GuardedRoute, Route, Caller } from './route';

const BODY_TIMEOUT = 60_000;
const UPLOAD_TIMEOUT = 3_600_000;
const ACCEPTS_ZSTD = /(?:^|,)\s*zstd\s*(?:,|$)/i;

const WRONG_METHOD = failed('Invalid API request method.', null, 400);
const NOT_FOUND: Answer = {
  status: 404,
  headers: { 'content-type': 'text/html; charset=utf-8' },
  body: '<!doctype html><title>Not Found</title><h1>Not Found</h1>',
};

interface ServerOptions {
  host: string;
  port: number;
  allowHosts: string[];
  routes: Route[];
  now: Clock;
  /** Tells this lab's telemetry from that of another, at whatever address either runs. */
  dataId?: string;
  /** Finds who sent an Authorization header, or throws a `Refusal`. */
  identify: (header: string | undefined) => Promise<Caller>;
}

type Handler = (call: Call) => Answer | Promise<Answer>;

/** Serves a route table in the platform's protocol. */
export async function serve(
  options: ServerOptions,
): Promise<{ url: string; close: () => Promise<void> }> {
  const { host, port, allowHosts, routes, now, dataId, identify } = options;
  const checkHost = hostGuard([host, ...allowHosts]);
  const admitted = new WeakMap<FastifyRequest, () => ReturnType<Handler>>();

  function send(reply: FastifyReply, { status, headers, body }: Answer): FastifyReply {
    return reply
      .code(status)
      .headers({
        ...headers,
        ...dateHeader(now),
        ...(dataId && { [DATA_ID_HEADER]: dataId }),
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
      })
      .send(body);
  }

  /** Checks in the platform's order: credentials, then path, then method. */
  async function authorise(request: FastifyRequest, route?: Route): Promise<Handler | Answer> {
    checkHost(request.raw);
    if (route?.access === 'public') {
      return request.method === route.method ? (call) => route.handle(call) : WRONG_METHOD;
    }
    const caller = await identify(request.headers.authorization);
    if (!route) return NOT_FOUND;
    if (request.method !== route.method) return WRONG_METHOD;
    if (!mayCall(caller, route)) throw new Refusal(PERMISSION_DENIED);
    return (call) => route.handle(call, caller);
  }

  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: UPLOAD_TIMEOUT,
    forceCloseConnections: true,
    frameworkErrors: (_error, _request, reply) => void send(reply, NOT_FOUND),
  });
  const byPath = new Map(routes.map((route) => [route.path, route]));
  const routeOf = (request: FastifyRequest): Route | undefined =>
    byPath.get(request.routeOptions.url ?? '');

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  app.setErrorHandler((error, request, reply) =>
    send(reply, explain(explainSqlite(error, ''), routeOf(request))),
  );
  // This runs before the body is read, so a refused caller cannot make us hold one.
  app.addHook('onRequest', async (request, reply) => {
    const { raw } = request;
    const call = callOf(request, reply);
    // The platform ignores this header, while Fastify would refuse a malformed one.
    delete raw.headers['content-type'];
    const slow = setTimeout(() => raw.complete || raw.destroy(), BODY_TIMEOUT).unref();
    raw.once('close', () => clearTimeout(slow));
    const route = routeOf(request);
    const outcome = await authorise(request, route);
    if (typeof outcome !== 'function') await send(reply, outcome);
    else if (!route?.streamsBody) admitted.set(request, () => outcome(call));
    else {
      clearTimeout(slow);
      try {
        await send(reply, await outcome(call));
      } finally {
        // A sender reads no answer until the rest of its upload is taken.
        raw.removeAllListeners('readable').resume();
      }
    }
  });
  for (const { path } of routes) {
    app.all(path, async (request, reply) => {
      return send(reply, (await admitted.get(request)?.()) ?? NOT_FOUND);
    });
  }

  return { url: await listen(app, host, port), close: () => app.close() };
}

/** Asking the time records the faults that are due, which a full disk refuses. */
function dateHeader(now: Clock): { date?: string } {
  try {
    return { date: new Date(now()).toUTCString() };
  } catch {
    return {};
  }
}

function callOf(request: FastifyRequest, reply: FastifyReply): Call {
  const { raw, query, ip: address } = request;
  const chunks = (): AsyncIterator<Buffer> => raw.iterator({ destroyOnReturn: false });
  const body = { type: raw.headers['content-type'] ?? '', chunks };
  const left = new AbortController();
  reply.raw.once('close', () => reply.raw.writableFinished || left.abort());
  const acceptsZstd = ACCEPTS_ZSTD.test(raw.headers['accept-encoding'] ?? '');
  return { query, address, body, acceptsZstd, signal: left.signal, json: () => readJson(request) };
}

function mayCall(caller: Caller, { access }: GuardedRoute): boolean {
  if (access === 'signed-in') return true;
  return access === 'owner' ? caller.isOwner : caller.permissions.includes(access);
}

function readJson({ body }: FastifyRequest): unknown {
  try {
    return JSON.parse(Buffer.isBuffer(body) ? body.toString() : '');
  } catch {
    throw new BadInput('The body must be JSON.');
  }
}

async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  try {
    await app.listen({ host, port });
  } catch (error) {
    await app.close();
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE') throw new Failure('lab-port-taken', { port });
    throw new Failure('lab-cannot-listen', { host, port, reason: code });
  }
  const bound = app.server.address() as AddressInfo;
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '[::1]' }[bound.address] ?? hostName(host);
  return `http://${reachable ?? host}:${bound.port}`;
}
