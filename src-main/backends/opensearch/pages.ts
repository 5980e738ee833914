// Every hit of a search, from one view of the indices that later writes do not change.
import { Failure, hasCode, type FailureData } from '@contract/failure';
import { SECOND } from '@contract/time';
import { z } from 'zod';
import { isList, isObject, parseJson, type JsonObject } from '../../store/jsonShapes';
import type { ApiAnswer, ApiRequest } from '../http/api';
import type { ReportGap } from '../gaps';
import { MUST_MATCH, progressSchema, sendSized, type SearchApi } from './searchApi';

/** The default of `index.max_result_window`. */
const PAGE_SIZE = 10_000;
const KEEP_ALIVE = '5m';
const CLOSE_MILLIS = 5 * SECOND;

export interface Hit {
  _index: string;
  _id?: string;
  _source?: JsonObject;
  sort: [time: number, ...tiebreakers: unknown[]];
}

const isHit = (hit: unknown): boolean =>
  isObject(hit) && isList(hit.sort) && typeof hit.sort[0] === 'number';
/** Unlike `z.array`, this copies nothing. */
export const hitsSchema = z.object({
  hits: z.custom<Hit[]>((hits) => isList(hits) && hits.every(isHit)),
});

const pageSchema = progressSchema.extend({
  hits: hitsSchema,
  pit_id: z.string().optional(),
  _scroll_id: z.string().optional(),
});
type Page = z.infer<typeof pageSchema>;

const openedSchema = progressSchema.extend({
  id: z.string().optional(),
  pit_id: z.string().optional(),
});

const versionSchema = z.object({
  version: z.object({ number: z.string(), distribution: z.string().optional() }),
});

/** The two products' points in time, or the scroll that both have always had. */
export type Paging = 'opensearch' | 'elasticsearch' | 'scroll';

/** A point in time can break ties since OpenSearch 3.3 and Elasticsearch 7.12. */
export async function detectPaging(api: SearchApi, signal?: AbortSignal): Promise<Paging> {
  // An account that may only read its indices cannot ask for the version.
  const { body } = await api.send({ path: '/', allow: [403, 404], signal });
  const version = versionSchema.safeParse(parseJson(body)).data?.version;
  if (!version) return 'scroll';
  const isSince = (first: string): boolean =>
    version.number.localeCompare(first, 'en', { numeric: true }) >= 0;
  if (version.distribution === 'opensearch') return isSince('3.3') ? 'opensearch' : 'scroll';
  return isSince('7.12') ? 'elasticsearch' : 'scroll';
}

export interface Search {
  /** For the whole range, or for what is left of it from a hit's time on. */
  queryFrom: (time?: number) => object;
  sort: object;
  /** Whether to go on without the shards that fail. */
  allowsPartial: boolean;
}

interface Cursor {
  /** What it lacked from the start. */
  gaps: FailureData[];
  send(size: number, after: Hit | undefined, signal: AbortSignal): Promise<ApiAnswer>;
  /** Takes the id that a page gives for the next, and gives the hits that no earlier page had. */
  follow(page: Page): Hit[];
  /** Lets a page that was lost be asked for again, in another size. */
  rewind?(): Promise<void>;
  closing(): ApiRequest | null;
}

/** If this fails, the view expires by itself. */
async function close(api: SearchApi, closing: ApiRequest | null): Promise<void> {
  const once = { retries: 0, timeoutMillis: CLOSE_MILLIS };
  if (closing) await api.send({ ...closing, ...once }).catch(() => undefined);
}

async function pointInTime(
  api: SearchApi,
  isOpenSearch: boolean,
  { queryFrom, sort, allowsPartial }: Search,
): Promise<Cursor> {
  const path = isOpenSearch ? '/_search/point_in_time' : '/_pit';
  // Not cancelled, since only its answer has the id with which to close it.
  const opened = await api.ask(
    {
      method: 'POST',
      path: api.indexPath + path,
      // Elasticsearch refuses the other parameter here.
      query: { keep_alive: KEEP_ALIVE, ...(isOpenSearch && MUST_MATCH) },
    },
    openedSchema,
  );
  let id = opened.pit_id ?? opened.id;
  return {
    gaps: api.gapsOf(opened),
    send: (size, after, signal) =>
      api.send({
        method: 'POST',
        path: '/_search',
        query: { allow_partial_search_results: String(allowsPartial) },
        json: {
          size,
          query: queryFrom(),
          sort: [sort, { _shard_doc: 'asc' }],
          search_after: after?.sort,
          pit: { id, keep_alive: KEEP_ALIVE },
          track_total_hits: false,
        },
        signal,
      }),
    follow(page) {
      id = page.pit_id ?? id;
      return page.hits.hits;
    },
    closing: () => ({ method: 'DELETE', path, json: isOpenSearch ? { pit_id: [id] } : { id } }),
  };
}

function scroll(api: SearchApi, { queryFrom, sort, allowsPartial }: Search): Cursor {
  let id: string | undefined;
  const path = '/_search/scroll';
  const partial = { allow_partial_search_results: String(allowsPartial) };
  const closing = (): ApiRequest | null =>
    id === undefined ? null : { method: 'DELETE', path, json: { scroll_id: id } };
  let isReopened = false;
  /** The time of the last hit so far, and the hits that have it. */
  let latest = { time: -Infinity, keys: new Set<string>() };

  function isNew({ _index: index, _id: name = '', sort: [time] }: Hit): boolean {
    const key = `${index}/${name}`;
    if (time > latest.time) latest = { time, keys: new Set() };
    else if (isReopened && (time < latest.time || latest.keys.has(key))) return false;
    latest.keys.add(key);
    return true;
  }

  return {
    gaps: [],
    send: (size, after, signal) =>
      id === undefined
        ? api.send({
            method: 'POST',
            path: `${api.indexPath}/_search`,
            query: { ...MUST_MATCH, ...partial, scroll: KEEP_ALIVE },
            json: { size, query: queryFrom(after && latest.time), sort: [sort] },
          })
        : api.send({
            method: 'POST',
            path,
            json: { scroll_id: id, scroll: KEEP_ALIVE },
            // Each request moves the scroll on, so a second try would skip a page.
            isRead: false,
            signal,
          }),
    follow(page) {
      id = page._scroll_id ?? id;
      return page.hits.hits.filter(isNew);
    },
    // A scroll keeps its size and cannot go back, so another one takes over.
    async rewind() {
      await close(api, closing());
      id = undefined;
      isReopened = true;
    },
    closing,
  };
}

/** The next page is on its way while the reader has this one. */
export async function* pagesOf(
  api: SearchApi,
  paging: Paging,
  search: Search,
  reportGap: ReportGap,
  signal?: AbortSignal,
): AsyncGenerator<Hit[]> {
  const ending = new AbortController();
  const either = AbortSignal.any([ending.signal, ...(signal ? [signal] : [])]);
  const cursor =
    paging === 'scroll'
      ? scroll(api, search)
      : await pointInTime(api, paging === 'opensearch', search);
  let size = PAGE_SIZE;

  async function fetchPage(after?: Hit): Promise<Page> {
    try {
      const answer = await sendSized(size, (fitting) => {
        size = fitting;
        return cursor.send(size, after, either);
      });
      return api.parse(answer, pageSchema);
    } catch (error) {
      if (!hasCode(error, 'api-answer-too-large') || size === 1) throw error;
      size >>= 1;
      await cursor.rewind?.();
      if (either.aborted) throw new Failure('cancelled');
      return fetchPage(after);
    }
  }

  try {
    cursor.gaps.forEach(reportGap);
    for (let next: Promise<Page> | null = fetchPage(); next;) {
      const page: Page = await next;
      const { hits } = page.hits;
      const fresh = cursor.follow(page);
      api.gapsOf(page).forEach(reportGap);
      next = hits.length < size ? null : fetchPage(hits.at(-1));
      // Its failure is raised when its turn comes.
      next?.catch(() => undefined);
      yield fresh;
    }
  } finally {
    ending.abort();
    await close(api, cursor.closing());
  }
}
