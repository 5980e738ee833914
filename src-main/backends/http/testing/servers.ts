import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { accessOf } from '../access';
import { createApi } from '../createApi';

const REPLY = Symbol('reply');

export const reply = (status, body = '', headers = {}) => ({
  [REPLY]: true,
  status,
  body,
  headers,
});

/** A server on loopback. The handler returns JSON or a `reply`, or nothing if it answers itself. */
export async function startServer(handler, tls = undefined) {
  const requests = [];
  const listener = async (incoming, response) => {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, 'http://server.test');
    const request = { method, url, headers, body: await text(incoming).catch(() => '') };
    requests.push(request);
    const result = await handler(request, response);
    if (result === undefined) return;
    const { status, body, headers: more } = result[REPLY] ? result : reply(200, result);
    const isJson = typeof body !== 'string' && !Buffer.isBuffer(body);
    response.writeHead(status, {
      'content-type': isJson ? 'application/json' : 'text/plain',
      ...more,
    });
    response.end(isJson ? JSON.stringify(body) : body);
  };
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  // A busy test would close an idle connection on which a client has just sent its next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`, requests, close };
}

/** The same, until the end of the test. */
export async function serve(handler, tls = undefined) {
  const server = await startServer(handler, tls);
  onTestFinished(server.close);
  return server;
}

/** Passes a request on to the server at `baseUrl`, for a handler that spoils only some. */
export async function forward(baseUrl, { method, url, headers, body }) {
  const answer = await fetch(baseUrl + url.pathname + url.search, {
    method,
    headers: { 'content-type': headers['content-type'] ?? 'application/json' },
    body: body || undefined,
  });
  const type = answer.headers.get('content-type') ?? 'text/plain';
  return reply(answer.status, await answer.text(), { 'content-type': type });
}

export const apiAt = (url, more = {}, { folder = '.', secrets = {} } = {}) =>
  createApi(accessOf({ url, ...more }, { folder, secrets }));

export const sectionContext = ({
  folder = '.',
  secrets = {},
  now = Date.now,
  inventory = { services: [], calls: [], templates: [] },
} = {}) => ({
  folder,
  now,
  connect: (connection) => createApi(accessOf(connection, { folder, secrets })),
  inventory: async () => inventory,
});
