// Loki's HTTP API, and the limits that a server states only when it refuses a request.
import { Failure, hasCode } from '@contract/failure';
import { sum } from '@contract/sum';
import { z } from 'zod';
import { metadataOf } from '../../formats/logs/loki';
import { listSchema, type JsonObject } from '../../store/jsonShapes';
import type { Api, ApiRequest } from '../http/api';
import { parseAnswer, wrongKind } from '../http/json';
import { quote, statusFailure } from '../http/statusFailure';
import type { ReportGap } from '../gaps';

const PRODUCT = 'Loki';
/** The default of `max_entries_limit_per_query`. */
const PAGE_SIZE = 5000;
/** A page of one entry could not show where its nanosecond ends. */
const MIN_PAGE_SIZE = 2;
const NANOS_PER_MILLI = 1_000_000n;
const MIN_WINDOW = 1000n * NANOS_PER_MILLI;
const PAGE_TOO_LARGE = /max entries limit per query exceeded.*\(\d+ > ([1-9]\d*)\)/;
const WINDOW_TOO_LONG =
  /query time range exceeds the limit|query would read too many bytes|query too large to execute/;

/** In nanoseconds, from `start` until just before `end`. */
export interface Window {
  start: bigint;
  end: bigint;
}

export interface Entry {
  nanos: bigint;
  text: string;
  labels: JsonObject;
}

export interface Page {
  /** In time order. */
  entries: Entry[];
  /** More may follow. */
  isFull: boolean;
}

const labelsSchema = z.record(z.string(), z.string());
const valueSchema = z.tuple([z.string().regex(/^\d{1,19}$/), z.string()], z.unknown());
const streamsSchema = z.object({
  warnings: listSchema(z.string()),
  data: z.object({
    resultType: z.literal('streams'),
    result: listSchema(z.object({ stream: labelsSchema, values: listSchema(valueSchema) })),
  }),
});
const vectorSchema = z.object({
  warnings: listSchema(z.string()),
  data: z.object({
    result: listSchema(z.object({ value: z.tuple([z.unknown(), z.coerce.number<string>()]) })),
  }),
});
const listAnswer = <Item>(item: z.ZodType<Item>): z.ZodType<{ data: Item[] }> =>
  z.object({ status: z.literal('success'), data: listSchema(item) });

/** Loki takes ten digits or fewer for seconds. */
const timeText = (nanos: bigint): string => String(nanos).padStart(19, '0');
const edgesOf = ({ start, end }: Window): { start: string; end: string } => ({
  start: timeText(start),
  end: timeText(end),
});

const entriesIn = ({ result }: z.infer<typeof streamsSchema>['data']): Entry[] =>
  result.flatMap(({ stream, values }) =>
    values.map(([time, text, metadata]) => ({
      nanos: BigInt(time),
      text,
      labels: metadata ? { ...stream, ...metadataOf(metadata) } : stream,
    })),
  );

/** The size to try once a page of `size` has failed, or no less if its size was not at fault. */
function pageSizeAfter(error: unknown, size: number): number {
  if (hasCode(error, 'api-answer-too-large')) return Math.max(size >> 1, MIN_PAGE_SIZE);
  const allowed = error instanceof Failure && PAGE_TOO_LARGE.exec(error.message)?.[1];
  return allowed ? Number(allowed) : size;
}

export class LokiApi {
  pageSize = PAGE_SIZE;

  constructor(
    readonly http: Api,
    private readonly tenant: string | undefined,
  ) {}

  /** The first entries of the window. A page that is not full ends at `end`, which may be earlier. */
  async page(
    logql: string,
    window: Window,
    reportGap: ReportGap,
    signal?: AbortSignal,
  ): Promise<Page & { end: bigint }> {
    const [{ data, warnings, limit }, end] = await this.shortened(window, async (part) => {
      for (;;) {
        const limit = this.pageSize;
        const query = { query: logql, ...edgesOf(part), limit, direction: 'forward' };
        try {
          return { ...(await this.get('query_range', { query, signal }, streamsSchema)), limit };
        } catch (error) {
          const smaller = pageSizeAfter(error, limit);
          if (smaller >= limit) throw error;
          this.pageSize = smaller;
        }
      }
    });
    this.reportWarnings(warnings, reportGap);
    const entries = entriesIn(data);
    entries.sort((a, b) => Number(a.nanos - b.nanos));
    return { entries, isFull: entries.length >= limit, end };
  }

  /** The newest entries, as many as the server gives unasked. */
  async latest(logql: string, window: Window, signal?: AbortSignal): Promise<Entry[]> {
    const [{ data }] = await this.shortened(window, (part) => {
      const query = { query: logql, ...edgesOf(part) };
      return this.get('query_range', { query, signal }, streamsSchema);
    });
    return entriesIn(data);
  }

  async count(
    logql: string,
    window: Window,
    reportGap: ReportGap,
    signal?: AbortSignal,
  ): Promise<number> {
    const counts = await this.inParts(window, async ({ start, end }) => {
      // A range vector leaves out its start, and takes in its end.
      const length = (end - start + NANOS_PER_MILLI - 1n) / NANOS_PER_MILLI;
      const query = {
        query: `sum(count_over_time(${logql} [${length}ms]))`,
        time: timeText(end - 1n),
      };
      const { data, warnings } = await this.get('query', { query, signal }, vectorSchema);
      this.reportWarnings(warnings, reportGap);
      return data.result.map(({ value }) => value[1]);
    });
    return sum(counts);
  }

  labelNames(window: Window, signal?: AbortSignal): Promise<string[]> {
    return this.inParts(window, async (part) => {
      const request = { query: edgesOf(part), signal };
      return (await this.get('labels', request, listAnswer(z.string()))).data;
    });
  }

  /** The labels of each stream that any of the selectors matches. */
  series(selectors: string[], window: Window, signal?: AbortSignal): Promise<JsonObject[]> {
    return this.inParts(window, async (part) => {
      const request = { query: { 'match[]': selectors, ...edgesOf(part) }, signal };
      return (await this.get('series', request, listAnswer(labelsSchema))).data;
    });
  }

  private reportWarnings(warnings: string[], reportGap: ReportGap): void {
    for (const warning of warnings) {
      reportGap({ code: 'loki-warning', params: { reason: quote(this.http, warning) } });
    }
  }

  /** Halves the window until the server takes it, and tells where it then ends. */
  private async shortened<T>(
    { start, end }: Window,
    ask: (window: Window) => Promise<T>,
  ): Promise<[T, bigint]> {
    try {
      return [await ask({ start, end }), end];
    } catch (error) {
      const isTooLong = error instanceof Failure && WINDOW_TOO_LONG.test(error.message);
      if (!isTooLong || end - start <= MIN_WINDOW) throw error;
      const half = ((end - start) / NANOS_PER_MILLI / 2n) * NANOS_PER_MILLI;
      return this.shortened({ start, end: start + half }, ask);
    }
  }

  private async inParts<T>(window: Window, ask: (window: Window) => Promise<T[]>): Promise<T[]> {
    let found: T[] = [];
    for (let part = window; part.start < part.end;) {
      const [items, end] = await this.shortened(part, ask);
      found = found.concat(items);
      part = nextWindow(window, end, end - part.start);
    }
    return found;
  }

  private async get<T>(
    route: string,
    request: Pick<ApiRequest, 'query' | 'signal'>,
    schema: z.ZodType<T>,
  ): Promise<T> {
    const { http, tenant } = this;
    const headers = tenant === undefined ? undefined : { 'x-scope-orgid': tenant };
    const path = `/loki/api/v1/${route}`;
    const answer = await http.send({ ...request, path, headers, allow: [401, 404] });
    if (answer.status === 404) throw wrongKind(http, PRODUCT);
    if (answer.status !== 401) return parseAnswer(http, answer, schema, PRODUCT);
    if (!answer.body.includes('no org id')) throw statusFailure(http, answer);
    throw new Failure('loki-needs-tenant', { address: http.address });
  }
}

/** What is left of `whole` from `start` on, but no more than `length`. */
export const nextWindow = (whole: Window, start: bigint, length: bigint): Window => ({
  start,
  end: start + length < whole.end ? start + length : whole.end,
});
