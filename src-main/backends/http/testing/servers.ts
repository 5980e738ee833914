import { onTestFinished } from 'vitest';
import { accessOf } from '../access';
import { createApi } from '../createApi';
import { reply, startServer } from './startServer';

export { reply, startServer };

/** A server until the end of the test. */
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
  maxBytes = undefined,
} = {}) => ({
  folder,
  now,
  connect(connection) {
    const api = createApi(accessOf(connection, { folder, secrets }));
    const { send } = api;
    return Object.assign(api, { send: (request) => send({ maxBytes, ...request }) });
  },
  inventory: async () => inventory,
});
