import type { FlatAttributes } from '@contract/telemetry/attributes';
import type { Span, SpanDetail } from '@contract/telemetry/traces';
import { buildTraceTree } from '@contract/telemetry/traceTree';
import { originOf } from '../../store/origin';
import { kindOf, outcomeOf } from './spanTags';

const KINDS = new Map([
  ['request', 'server'],
  ['external', 'client'],
]);

function typeOf(value: FlatAttributes[string]): string {
  if (typeof value === 'number') return Number.isInteger(value) ? 'int64' : 'float64';
  return typeof value === 'boolean' ? 'bool' : 'string';
}

/** `leading` come first, so that they count where the attributes repeat a key. Unset ones are left out. */
function tags(leading: Partial<FlatAttributes>, attributes: FlatAttributes = {}): object[] {
  return [...Object.entries(leading), ...Object.entries(attributes)].flatMap(([key, value]) =>
    value === undefined ? [] : { key, type: typeOf(value), value },
  );
}

/** Adds only what a reader would not learn from the span's own attributes. */
function spanTags({ type, status, failed }: Span, attributes: FlatAttributes = {}): object[] {
  const kind = kindOf(KINDS.get(type ?? '') ?? type);
  const stated = outcomeOf(attributes, kind);
  const code = status !== 0 && status !== stated.status ? { 'http.status_code': status } : {};
  const mustClear = !failed && outcomeOf({ ...attributes, ...code }, kind).failed;
  return tags(
    {
      'span.kind': kindOf(attributes['span.kind']) === kind ? undefined : kind,
      ...code,
      ...(failed && !(stated.failed && 'error' in attributes) && { error: true }),
      ...(mustClear && {
        'otel.status_code': 'OK',
        ...('error' in attributes && { error: false }),
      }),
    },
    attributes,
  );
}

function processOf(
  { service, pod }: Span,
  simulated: boolean,
  resource: FlatAttributes = {},
): object {
  const added = {
    'k8s.pod.name': pod === null || pod === originOf(resource).pod ? undefined : pod,
    'arena.simulated': (simulated && !resource['arena.simulated']) || undefined,
  };
  return { serviceName: service, tags: tags(added, resource) };
}

/**
 * A trace in the format that Jaeger's "Upload JSON" reads. Ids and times are left as recorded.
 * `details` are in the order of `spans`, or empty.
 */
export function toJaeger(
  traceID: string,
  spans: Span[],
  details: SpanDetail[],
  simulated: boolean,
): object {
  const detailOf = new Map(spans.map((span, index) => [span, details[index]]));
  const processes = new Map<string, [id: string, process: object]>();
  const written = buildTraceTree(spans).map(({ span, flags }) => {
    const { attributes, resource, events = [] } = detailOf.get(span) ?? {};
    const process = processOf(span, simulated, resource);
    const key = JSON.stringify(process);
    const [processID] = processes.get(key) ?? [`p${processes.size + 1}`];
    processes.set(key, [processID, process]);
    return {
      traceID,
      spanID: span.id,
      operationName: span.operation,
      references:
        span.parent === null ? [] : [{ refType: 'CHILD_OF', traceID, spanID: span.parent }],
      startTime: span.start,
      duration: span.duration,
      tags: spanTags(span, attributes),
      logs: events.map((event) => ({
        timestamp: event.time ?? span.start,
        fields: tags({ event: event.name }, event.attributes),
      })),
      processID,
      warnings: flags.length > 0 ? flags : null,
    };
  });
  const warnings = simulated ? ['This trace is simulated.'] : null;
  return {
    data: [
      { traceID, spans: written, processes: Object.fromEntries(processes.values()), warnings },
    ],
  };
}
