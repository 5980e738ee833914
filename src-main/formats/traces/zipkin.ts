import { Failure } from '@contract/failure';
import { micros } from '@contract/time';
import { z } from 'zod';
import type { Attributes, SpanRow } from '../../store/model';
import { originOf } from '../../store/origin';
import { answerFormat, type AnswerOutput, type AnswerReader } from '../text/answerFormat';
import {
  hasOnly,
  isObject,
  itemsOf,
  listSchema,
  membersOf,
  objectSchema,
} from '../../store/jsonShapes';
import type { JsonPlace } from '../text/jsonValues';
import { kindOf, outcomeOf } from './spanTags';

const spanSchema = z.object({
  traceId: z.string(),
  id: z.string(),
  parentId: z.string().nullish(),
  name: z.string().nullish(),
  kind: z.string().nullish(),
  timestamp: z.number().nullish(),
  duration: z.number().nullish(),
  localEndpoint: objectSchema.nullish(),
  remoteEndpoint: objectSchema.nullish(),
  annotations: listSchema(z.object({ timestamp: z.number(), value: z.string() })),
  tags: objectSchema.nullish(),
  shared: z.boolean().nullish(),
  debug: z.boolean().nullish(),
});
type Span = z.infer<typeof spanSchema>;

const isVersion1 = (span: unknown): boolean =>
  isObject(span) &&
  ('binaryAnnotations' in span ||
    itemsOf(span.annotations).some((annotation) => 'endpoint' in membersOf(annotation)));

/** A log line may have a `traceId` and an `id` too, but then it has other members as well. */
const isSpan = (span: unknown): boolean =>
  isObject(span) &&
  typeof span.traceId === 'string' &&
  typeof span.id === 'string' &&
  (isObject(span.localEndpoint) ||
    isVersion1(span) ||
    (typeof span.timestamp !== 'string' && hasOnly(span, Object.keys(spanSchema.shape))));

const peerAttributes = (endpoint: Attributes): Attributes =>
  Object.fromEntries(
    Object.entries(endpoint).map(([name, value]) => [
      name === 'serviceName' ? 'peer.service' : `peer.${name}`,
      value,
    ]),
  );

function toRow(span: Span, start: number): SpanRow {
  const tags = span.tags ?? {};
  const { serviceName, ...resource } = span.localEndpoint ?? {};
  // Only the serving side of a call shares its caller's id.
  const kind = kindOf(span.kind) ?? (span.shared ? 'server' : undefined);
  return {
    ...originOf(tags),
    ...(typeof serviceName === 'string' && serviceName !== '' && { service: serviceName }),
    traceId: span.traceId,
    spanId: span.id,
    parentId: span.parentId ?? undefined,
    start: micros(start),
    duration: micros(span.duration ?? 0),
    operation: span.name ?? '',
    kind,
    ...outcomeOf(tags, kind),
    attributes: { ...peerAttributes(span.remoteEndpoint ?? {}), ...tags },
    resource,
    events: span.annotations.map(({ timestamp, value }) => ({
      name: value,
      time: micros(timestamp),
      attributes: {},
    })),
  };
}

/** Zipkin takes a time of 0 for none. */
function startOf({ timestamp, annotations }: Span): number {
  if (timestamp) return timestamp;
  return annotations.reduce((first, each) => Math.min(first, each.timestamp || Infinity), Infinity);
}

function open(output: AnswerOutput): AnswerReader {
  const { file, into } = output;
  const traceStarts = new Map<string, number>();
  const untimed: [Span, JsonPlace][] = [];
  let unfinished = 0;
  const add = (span: Span, start: number, line: number): void => {
    if (typeof span.duration !== 'number') unfinished++;
    into.span(toRow(span, start), line);
  };
  return {
    item(value, place) {
      if (isVersion1(value)) throw new Failure('archive-zipkin-v1', { file: file.name });
      const span = output.parse(spanSchema, value, place);
      if (!span) return;
      const start = startOf(span);
      if (start === Infinity) untimed.push([span, place]);
      else {
        traceStarts.set(span.traceId, Math.min(start, traceStarts.get(span.traceId) ?? start));
        add(span, start, place.line);
      }
    },
    end() {
      let count = 0;
      for (const [span, place] of untimed) {
        const start = traceStarts.get(span.traceId);
        if (start === undefined) output.reject(place, ['timestamp']);
        else {
          add(span, start, place.line);
          count++;
        }
      }
      if (count > 0) into.report({ code: 'span-without-start', params: { count } });
      if (unfinished > 0) {
        into.report({ code: 'span-without-duration', params: { count: unfinished } });
      }
    },
  };
}

/** Zipkin's v2 JSON: a list of spans, or a list of traces that are such lists. */
export const zipkin = answerFormat({
  name: 'zipkin',
  signal: 'spans',
  itemPaths: [],
  notePaths: [],
  isItem: isSpan,
  isAnswer: () => false,
  open,
});
