import { Failure } from '@contract/failure';
import type { TimeRange } from '@contract/time';
import { z } from 'zod';
import type { TimedSpan } from '../../formats/rows';
import { parseTrace } from '../../formats/traces/jaeger';
import { itemsOf, listSchema, objectSchema, parseJson, textOf } from '../../store/jsonShapes';
import type { Call } from '../../store/model';
import { answerOf, type Api, type ApiAnswer } from '../http/api';
import { parseAnswer, sendJson, wrongKind } from '../http/json';
import type { ReceiveBuffer } from '../http/ReceiveBuffer';
import { quote } from '../http/statusFailure';
import { paddedId, toTrace, type Trace } from '../traces/traceRows';

const PRODUCT = 'Jaeger';
const MAX_ANSWER_BYTES = 128 * 2 ** 20;

interface Answer<Item> {
  data: Item[];
  errors: { msg: string }[];
}

const answerSchema = <Item>(item: z.ZodType<Item>): z.ZodType<Answer<Item>> =>
  z.object({
    data: listSchema(item),
    total: z.number(),
    errors: listSchema(z.object({ msg: z.string() })),
  });
const tracesSchema = answerSchema(objectSchema);

/** How Jaeger writes the start of its list, the start of a trace, and the end of the list. */
const LIST_START = Buffer.from('{"data":[');
const SPANS_START = Buffer.from('","spans":[');
const TRACE_START = /\{"traceID":"([\da-f]{1,32})$/;
const MAX_TRACE_START_BYTES = 44;
const LIST_END = '],"total":';
const IN_EACH_SPAN = Buffer.from('operationName"');

/** A trace is decoded only when it is asked for, since each of its services' searches repeats it. */
export interface FoundTrace {
  id: string;
  /** In bytes, or 0 where the answer could not be cut into traces. */
  size: number;
  /** At least the number of its spans. */
  maxSpans: () => number;
  parse: () => Trace;
}

export interface Page {
  traces: FoundTrace[];
  /** In bytes. */
  size: number;
  errors: Failure[];
}

function* placesOf(part: Buffer, bytes: Buffer): Generator<number> {
  for (let at = bytes.indexOf(part); at >= 0; at = bytes.indexOf(part, at + part.length)) yield at;
}

/** Searched as bytes, since most traces of an answer are known and need not be decoded. */
const traceStarts = (bytes: Buffer): { id: string; index: number }[] =>
  [...placesOf(SPANS_START, bytes)].flatMap((end) => {
    const before = bytes.toString('latin1', Math.max(0, end - MAX_TRACE_START_BYTES), end);
    const [start, id] = TRACE_START.exec(before) ?? [];
    return start && id ? { id, index: end - start.length } : [];
  });

function traceOf(api: Api, value: unknown): Trace {
  const spans: (TimedSpan | null)[] | null = parseTrace(value);
  if (!spans) throw wrongKind(api, PRODUCT);
  return toTrace(spans);
}

function toPage(api: Api, answer: ApiAnswer): Page {
  const { bytes } = answer;
  const starts = traceStarts(bytes);
  const end = bytes.lastIndexOf(LIST_END);
  const head = bytes.subarray(0, starts[0]?.index ?? 0);
  // A gateway may have written the JSON in another way, and then all of it is parsed.
  const isCut = head.equals(LIST_START) && end > 0;
  const rest = isCut ? answerOf(answer, Buffer.concat([head, bytes.subarray(end)])) : answer;
  const { data, errors } = parseAnswer(api, rest, tracesSchema, PRODUCT);
  const traces = isCut
    ? starts.map(({ index, id }, at): FoundTrace => {
        const next = starts[at + 1];
        const last = next ? next.index - 1 : end;
        return {
          id: paddedId(id),
          size: last - index,
          maxSpans: () => [...placesOf(IN_EACH_SPAN, bytes.subarray(index, last))].length,
          parse: () => traceOf(api, parseJson(bytes.toString('utf8', index, last))),
        };
      })
    : data.map((trace): FoundTrace => ({
        id: paddedId(textOf(trace.traceID)),
        size: 0,
        maxSpans: () => itemsOf(trace.spans).length,
        parse: () => traceOf(api, trace),
      }));
  return {
    traces,
    size: bytes.length,
    errors: errors.map(
      ({ msg }) => new Failure('traces-partial', { address: api.address, reason: quote(api, msg) }),
    ),
  };
}

export interface Search {
  service: string;
  window: TimeRange;
  limit: number;
  /** The page can be read until this takes the next one. */
  into?: ReceiveBuffer;
}

/** The API behind Jaeger's own pages. */
export class JaegerClient {
  constructor(private readonly api: Api) {}

  async services(signal?: AbortSignal): Promise<string[]> {
    return (
      await sendJson(this.api, { path: 'api/services', signal }, answerSchema(z.string()), PRODUCT)
    ).data;
  }

  async calls({ start, end }: TimeRange, signal?: AbortSignal): Promise<Call[]> {
    const request = {
      path: 'api/dependencies',
      query: { endTs: end, lookback: end - start },
      signal,
      retries: 0,
    };
    const schema = answerSchema(z.object({ parent: z.string(), child: z.string() }));
    const { data } = await sendJson(this.api, request, schema, PRODUCT);
    return data.map(({ parent, child }) => ({ caller: parent, callee: child }));
  }

  /** Whole traces, in which a span of the service starts in the window. */
  async search({ service, window, limit, into }: Search, signal?: AbortSignal): Promise<Page> {
    // Both ends are included, and a start of 0 would stand for two days ago.
    const query = {
      service,
      limit,
      start: Math.max(1, Math.floor(window.start) * 1000),
      end: Math.floor(window.end) * 1000 + 999,
    };
    return toPage(
      this.api,
      await this.api.send({ path: 'api/traces', query, signal, into, maxBytes: MAX_ANSWER_BYTES }),
    );
  }

  async trace(id: string): Promise<TimedSpan[]> {
    const answer = await this.api.send({ path: `api/traces/${paddedId(id)}`, allow: [404] });
    const { traces, errors } = toPage(this.api, answer);
    if (answer.status !== 404 && errors[0]) throw errors[0];
    return traces.flatMap(({ parse }) => parse().spans);
  }
}
