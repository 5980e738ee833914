import { randomBytes } from 'node:crypto';
import { reply } from '../../http/testing/servers';

/** Indices under a name of their own, in the OpenSearch at `url`. */
export function testIndices(url) {
  const prefix = `t${randomBytes(4).toString('hex')}`;
  async function send(method, path, body) {
    const headers = { 'content-type': 'application/json' };
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    const answer = await (await fetch(url + path, { method, headers, body: text })).json();
    if (answer.error || answer.errors) throw new Error(JSON.stringify(answer).slice(0, 1000));
    return answer;
  }
  return {
    prefix,
    send,
    /** A document is an object, or its JSON text. Gives the index's name. */
    async create(name, documents, { settings = {}, mappings = {} } = {}) {
      const index = `${prefix}-${name}`;
      const body = { settings: { number_of_replicas: 0, ...settings }, mappings };
      await send('PUT', `/${index}?wait_for_active_shards=${documents.length > 0 ? 1 : 0}`, body);
      if (documents.length > 0) await this.add(index, documents);
      return index;
    },
    add(index, documents) {
      const texts = documents.map((one) => (typeof one === 'string' ? one : JSON.stringify(one)));
      const lines = texts.map((text) => `{"index":{}}\n${text}\n`);
      return send('POST', `/${index}/_bulk?refresh=true`, lines.join(''));
    },
    /** How many points in time and scrolls hold the index open. */
    async openViews(index) {
      const { search } = (await send('GET', `/${index}/_stats/search`))._all.total;
      return search.point_in_time_current + search.scroll_current;
    },
    remove: () => send('DELETE', `/${prefix}-*`),
  };
}

/** The settings of an index whose shard no node may hold. */
export const LOST_SHARD = { 'index.routing.allocation.require._name': 'no-such-node' };

const refusal = (status, type, reason) =>
  reply(status, { error: { root_cause: [{ type, reason }], type, reason }, status });

/**
 * Elasticsearch's point-in-time API as its documentation gives it, over a real OpenSearch to which
 * `forward` sends. Every answer has a new id, and only the newest can be searched.
 */
export function asElasticsearch(forward) {
  const views = new Map();
  /** An id is good for one page, which a client that lost the answer may ask for again. */
  const pages = new Map();
  const issue = (real) => {
    const id = randomBytes(8).toString('hex');
    views.set(id, real);
    return id;
  };
  const at = (path) => new URL(path, 'http://server.test');

  return async (request) => {
    const { method, url } = request;
    const { pathname: path, searchParams } = url;
    if (path === '/') return { version: { number: '8.17.0', build_flavor: 'default' } };
    if (path.includes('point_in_time')) return reply(400, { error: 'no handler found for uri' });

    if (method === 'POST' && path.endsWith('/_pit')) {
      const unknown = [...searchParams.keys()].find((name) => name !== 'keep_alive');
      if (unknown) return refusal(400, 'illegal_argument_exception', `unrecognized: ${unknown}`);
      const opening = path.replace(/_pit$/, '_search/point_in_time') + url.search;
      const { pit_id, _shards } = JSON.parse(
        (await forward({ ...request, url: at(opening) })).body,
      );
      return { id: issue(pit_id), _shards };
    }
    const json = request.body ? JSON.parse(request.body) : {};
    if (method === 'DELETE' && path === '/_pit') {
      const body = JSON.stringify({ pit_id: [views.get(json.id)] });
      await forward({ ...request, url: at('/_search/point_in_time'), body });
      return { succeeded: true, num_freed: 1 };
    }
    if (!json.pit) return forward(request);

    const real = views.get(json.pit.id);
    const page = JSON.stringify(json.search_after ?? null);
    if (!real || (pages.get(json.pit.id) ?? page) !== page)
      return refusal(404, 'search_context_missing_exception', 'No search context found');
    const body = JSON.stringify({ ...json, pit: { ...json.pit, id: real } });
    const answer = await forward({ ...request, body });
    if (answer.status !== 200) return answer;
    pages.set(json.pit.id, page);
    return { ...JSON.parse(answer.body), pit_id: issue(real) };
  };
}
