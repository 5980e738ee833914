// OTLP's spans as rows. Files take the same mapping in SQL: formats/otlp/spanQuery.ts.
import { micros } from '@contract/time';
import { z } from 'zod';
import { attributes, id, nanoTime, reporterSchema, type Reporter } from '../../formats/otlp/values';
import type { TimedSpan } from '../../formats/rows';
import { kindOf, outcomeOf } from '../../formats/traces/spanTags';
import { listSchema } from '../../store/jsonShapes';
import { SPAN_KINDS } from '../../store/model';
import { originOf } from '../../store/origin';

const STATUSES = ['UNSET', 'OK', 'ERROR'];

const enumSchema = z.union([z.number(), z.string()]).nullish();

const spanSchema = z.object({
  traceId: id,
  spanId: id,
  parentSpanId: id,
  name: z.string().nullish(),
  kind: enumSchema,
  startTimeUnixNano: nanoTime,
  endTimeUnixNano: nanoTime,
  status: z.object({ code: enumSchema, message: z.string().nullish() }).nullish(),
  attributes,
  events: listSchema(z.object({ name: z.string().nullish(), timeUnixNano: nanoTime, attributes })),
  links: listSchema(z.object({ traceId: id, spanId: id, attributes })),
});

function toRow(value: unknown, { resource, scope }: Reporter): TimedSpan | null {
  const { data: span } = spanSchema.safeParse(value);
  if (!span) return null;
  const { traceId, spanId, startTimeUnixNano: start, endTimeUnixNano: end, status } = span;
  if (!traceId || !spanId || !start || !end || end < start) return null;
  const code =
    typeof status?.code === 'number'
      ? STATUSES[status.code]
      : status?.code?.replace('STATUS_CODE_', '');
  const kind =
    typeof span.kind === 'number'
      ? SPAN_KINDS[span.kind - 1]
      : kindOf(span.kind?.replace('SPAN_KIND_', ''));
  const links = span.links.map(
    (link, at) =>
      [
        `link.${at + 1}`,
        { trace_id: link.traceId, span_id: link.spanId, ...link.attributes },
      ] as const,
  );
  return {
    ...originOf(resource),
    traceId,
    spanId,
    parentId: span.parentSpanId,
    start,
    duration: micros(end - start),
    operation: span.name ?? '',
    kind,
    ...outcomeOf({ ...span.attributes, error: false, 'otel.status_code': code }, kind),
    attributes: {
      ...span.attributes,
      ...scope,
      ...(status?.message && { 'otel.status_description': status.message }),
      ...Object.fromEntries(links),
    },
    resource,
    events: span.events.map((event) => ({
      name: event.name ?? '',
      time: event.timeUnixNano ?? start,
      attributes: event.attributes,
    })),
  };
}

const scopesSchema = listSchema(
  z.object({
    scope: z.unknown().optional(),
    instrumentationLibrary: z.unknown().optional(),
    spans: listSchema(z.unknown()),
  }),
);

/** A list of resources with their spans. A span that cannot be read is null. */
export const resourceSpansSchema = listSchema(
  z.object({
    resource: z.unknown().optional(),
    scopeSpans: scopesSchema,
    instrumentationLibrarySpans: scopesSchema,
  }),
).transform((resources) =>
  resources.flatMap(({ resource, scopeSpans, instrumentationLibrarySpans }) =>
    [...scopeSpans, ...instrumentationLibrarySpans].flatMap(
      ({ scope, instrumentationLibrary, spans }) => {
        const { data: reporter } = reporterSchema.safeParse({
          resource,
          scope: scope ?? instrumentationLibrary,
        });
        return spans.map((span) => (reporter ? toRow(span, reporter) : null));
      },
    ),
  ),
);
