import { Failure, type FailureData } from '@contract/failure';
import { z } from 'zod';
import { parseExactly, type JsonObject } from '../../store/jsonShapes';
import type { Api, ApiAnswer, ApiRequest } from '../http/api';
import { wrongKind } from '../http/json';
import { quote, statusFailure } from '../http/statusFailure';

const PRODUCT = 'OpenSearch / Elasticsearch';
/** A pattern that matches nothing would otherwise give an empty success. */
export const MUST_MATCH = { allow_no_indices: 'false' };

const WINDOW_TOO_LARGE = /is too large, [\w +]+ less than or equal to: \[([1-9]\d*)\]/;

/** Asks for fewer hits where an index allows fewer. */
export async function sendSized(
  size: number,
  send: (size: number) => Promise<ApiAnswer>,
): Promise<ApiAnswer> {
  const answer = await send(size);
  const allowed = answer.status === 400 ? Number(WINDOW_TOO_LARGE.exec(answer.body)?.[1]) : NaN;
  return allowed < size ? sendSized(allowed, send) : answer;
}

export const progressSchema = z.object({
  timed_out: z.boolean().optional(),
  terminated_early: z.boolean().optional(),
  _shards: z
    .object({
      total: z.int(),
      successful: z.int(),
      failures: z.array(z.object({ reason: z.object({ reason: z.string().nullish() }) })).catch([]),
    })
    .optional(),
  _clusters: z.object({ skipped: z.int(), partial: z.int(), failed: z.int() }).partial().optional(),
});

/** The requests about one index pattern. */
export class SearchApi {
  /** The start of the pattern's paths. */
  readonly indexPath: string;

  constructor(
    readonly http: Api,
    readonly index: string,
  ) {
    this.indexPath = `/${encodeURIComponent(index)}`;
  }

  /** Leaves the statuses of a refusal to `parse`. */
  send(request: ApiRequest): Promise<ApiAnswer> {
    return this.http.send({ isRead: true, allow: [400, 404], ...request });
  }

  parse<T>(answer: ApiAnswer, schema: z.ZodType<T>): T {
    const { http, index } = this;
    if (answer.status === 404 && answer.body.includes('"index_not_found_exception"')) {
      throw new Failure('log-index-missing', { address: http.address, index });
    }
    if (answer.status === 404 && !answer.body.includes('"root_cause"')) {
      throw wrongKind(http, PRODUCT);
    }
    if (answer.status >= 300) throw statusFailure(http, answer);
    const parsed = schema.safeParse(parseExactly(answer.body));
    if (!parsed.success) throw wrongKind(http, PRODUCT);
    return parsed.data;
  }

  async ask<T>(request: ApiRequest, schema: z.ZodType<T>): Promise<T> {
    return this.parse(await this.send(request), schema);
  }

  /** One search without paging. */
  async search<T>(
    search: { size: number } & JsonObject,
    schema: z.ZodType<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const path = `${this.indexPath}/_search`;
    const answer = await sendSized(search.size, (size) =>
      this.send({ method: 'POST', path, query: MUST_MATCH, json: { ...search, size }, signal }),
    );
    return this.parse(answer, schema);
  }

  /** Why a successful answer is not whole. A shard without a node counts as neither good nor failed. */
  gapsOf(answer: z.infer<typeof progressSchema>): FailureData[] {
    const { http, index } = this;
    const { total = 0, successful = 0, failures = [] } = answer._shards ?? {};
    const gaps: FailureData[] = [];
    if (successful < total) {
      const reason = quote(http, failures[0]?.reason.reason ?? '');
      const params = { count: total - successful, total, index, reason };
      gaps.push({ code: 'log-shards-failed', params });
    }
    const lacksCluster = Object.values(answer._clusters ?? {}).some(Boolean);
    if (answer.timed_out || answer.terminated_early || lacksCluster) {
      gaps.push({ code: 'log-search-stopped', params: { address: http.address } });
    }
    return gaps;
  }
}
