import { micros } from '@contract/time';
import { z } from 'zod';
import type { Attributes, SpanEvent } from '../../store/model';
import { originOf } from '../../store/origin';
import type { TimedSpan } from '../rows';
import { answerFormat, type AnswerOutput } from '../text/answerFormat';
import {
  compiled,
  isList,
  isObject,
  itemsOf,
  listSchema,
  membersOf,
  textOf,
} from '../../store/jsonShapes';
import type { JsonPlace } from '../text/jsonValues';
import { kindOf, outcomeOf } from './spanTags';

interface Tag {
  key: string;
  value?: unknown;
}

function toAttributes(tags: Tag[]): Attributes {
  const attributes: Attributes = {};
  for (const { key, value = null } of tags) {
    // Also true for a key such as `__proto__`, which cannot be assigned.
    if (key in attributes) return numberRepeats(tags);
    attributes[key] = value;
  }
  return attributes;
}

/** A key may repeat. Its further values are kept as `key (2)` and so on. */
function numberRepeats(tags: Tag[]): Attributes {
  const counts = new Map<string, number>();
  return Object.fromEntries(
    tags.map(({ key, value = null }) => {
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      return [count === 1 ? key : `${key} (${count})`, value];
    }),
  );
}

const tagsSchema = listSchema(
  z.object({ key: z.string(), value: z.unknown().optional() }),
).transform(toAttributes);

const processSchema = compiled(
  z
    .object({ serviceName: z.string().nullish(), tags: tagsSchema })
    .transform(({ serviceName, tags }) => ({
      ...originOf(tags),
      ...(serviceName && { service: serviceName }),
      resource: tags,
    })),
);

const eventSchema = z
  .object({ timestamp: z.number(), fields: tagsSchema })
  .transform(({ timestamp, fields: { event, ...attributes } }): SpanEvent => ({
    name: textOf(event ?? attributes.message ?? 'log'),
    time: micros(timestamp),
    attributes,
  }));

const spanSchema = compiled(
  z.object({
    traceID: z.string(),
    spanID: z.string(),
    parentSpanID: z.string().nullish(),
    operationName: z.string().nullish(),
    // This drops the whole span that the UI's download nests in a reference.
    references: listSchema(
      z.object({ refType: z.string(), traceID: z.string().optional(), spanID: z.string() }),
    ),
    startTime: z.number(),
    duration: z.number(),
    tags: tagsSchema,
    logs: listSchema(eventSchema),
    warnings: listSchema(z.string()),
  }),
);

function toRow(span: z.infer<typeof spanSchema>): TimedSpan {
  const { traceID, references, tags, warnings } = span;
  const inTrace = references.filter((reference) => (reference.traceID ?? traceID) === traceID);
  const childOf = inTrace.find(({ refType }) => refType === 'CHILD_OF');
  const others = references.filter((reference) => reference !== childOf);
  const kind = kindOf(tags['span.kind']);
  const { status, failed } = outcomeOf(tags, kind);
  const hasExtras = others.length + warnings.length > 0;
  return {
    traceId: traceID,
    spanId: span.spanID,
    parentId: (childOf ?? inTrace[0])?.spanID ?? span.parentSpanID ?? undefined,
    start: micros(span.startTime),
    duration: micros(span.duration),
    operation: span.operationName ?? '',
    kind,
    status,
    failed,
    attributes: !hasExtras
      ? tags
      : {
          ...(others.length > 0 && { 'jaeger.references': others }),
          ...(warnings.length > 0 && { 'jaeger.warnings': warnings }),
          ...tags,
        },
    events: span.logs,
  };
}

type Owner = z.infer<typeof processSchema>;

/** Finds the process of a span, which the span holds itself or its trace lists. */
function ownerFinder(processes: unknown): (span: unknown) => Owner | undefined {
  const parse = (process: unknown): Owner | undefined => processSchema.safeParse(process).data;
  const owners = new Map(
    Object.entries(membersOf(processes)).map(([id, each]) => [id, parse(each)]),
  );
  return (span) => {
    const { process, processID } = membersOf(span);
    return process ? parse(process) : owners.get(textOf(processID));
  };
}

/** The rows of a trace, with null for a span that cannot be read. Null for what is no trace. */
export function parseTrace(trace: unknown): (TimedSpan | null)[] | null {
  const { spans, processes } = membersOf(trace);
  if (!isList(spans)) return null;
  const ownerOf = ownerFinder(processes);
  return spans.map((value) => {
    const [span, owner] = [spanSchema.safeParse(value).data, ownerOf(value)];
    return span && owner ? Object.assign(toRow(span), owner) : null;
  });
}

function readTrace(output: AnswerOutput, trace: unknown, place: JsonPlace): void {
  const { spans, processes, warnings } = membersOf(trace);
  if (!isList(spans)) {
    output.reject(place, ['spans']);
    return;
  }
  for (const warning of itemsOf(warnings)) output.warn(textOf(warning), place.line);
  const ownerOf = ownerFinder(processes);
  spans.forEach((value, index) => {
    const here = { ...place, keys: [...place.keys, 'spans', index] };
    const span = output.parse(spanSchema, value, here);
    if (!span) return;
    const owner = ownerOf(value);
    if (owner?.resource['arena.simulated'] === true) output.into.markAsSimulated();
    if (owner) output.into.span({ ...toRow(span), ...owner }, place.line);
    else output.reject(here, [membersOf(value).process ? 'process' : 'processID']);
  });
}

function isTrace(value: unknown): boolean {
  const { spans, processes } = membersOf(value);
  const isSpan = (span: unknown): boolean =>
    isObject(span) &&
    ('operationName' in span || 'startTime' in span) &&
    ('spanID' in span || 'processID' in span);
  const isProcess = (process: unknown): boolean =>
    isObject(process) && 'serviceName' in process && 'tags' in process;
  return itemsOf(spans).some(isSpan) || Object.values(membersOf(processes)).some(isProcess);
}

/** What Jaeger's HTTP API answers and its UI downloads. */
export const jaeger = answerFormat({
  name: 'jaeger',
  signal: 'spans',
  itemPaths: ['.data.*'],
  notePaths: ['.errors.*'],
  isItem: isTrace,
  // The API's lists of services and operations come in the same wrapping.
  isAnswer: (answer) =>
    ['data', 'total', 'limit', 'offset', 'errors'].every((name) => name in answer) &&
    itemsOf(answer.data).length === 0,
  open: (output) => ({
    item: (trace, place) => readTrace(output, trace, place),
    note(_path, error, { line }) {
      const { msg = error, traceID } = membersOf(error);
      output.error(traceID ? `${textOf(msg)} (${textOf(traceID)})` : textOf(msg), line);
    },
  }),
});
