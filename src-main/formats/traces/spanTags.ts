import { SPAN_KINDS, type Attributes, type SpanKind, type SpanRow } from '../../store/model';
import { SERVER_ERROR, STATUS_ATTRIBUTES } from '../../store/spanStatus';
import { textOf } from '../../store/jsonShapes';

export function kindOf(word: unknown): SpanKind | undefined {
  const stated = textOf(word ?? '').toLowerCase();
  return SPAN_KINDS.find((kind) => kind === stated);
}

/** Jaeger's `error` tag is true. Zipkin's holds a message, which may be empty. */
export function outcomeOf(tags: Attributes): Pick<SpanRow, 'status' | 'failed'> {
  // Spring names the HTTP status so, beside its `outcome`.
  const names = 'outcome' in tags ? [...STATUS_ATTRIBUTES, 'status'] : STATUS_ATTRIBUTES;
  const codes = names
    .map((name) => textOf(tags[name] ?? ''))
    .filter((code) => /^\d{1,3}$/.test(code))
    .map(Number);
  const stated = textOf(tags['otel.status_code'] ?? '').toUpperCase();
  const isMarked = stated === 'ERROR' || textOf(tags.error ?? 'false').toLowerCase() !== 'false';
  return {
    status: codes[0],
    failed: isMarked || (stated !== 'OK' && codes.some((code) => code >= SERVER_ERROR)),
  };
}
