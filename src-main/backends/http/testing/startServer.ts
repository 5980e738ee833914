// Without Vitest, so that the end-to-end tests can use it too.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';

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
