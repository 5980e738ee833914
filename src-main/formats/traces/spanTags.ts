import { SPAN_KINDS, type Attributes, type SpanKind, type SpanRow } from '../../store/model';
import {
  GRPC_ATTRIBUTE,
  grpcCodeOfName,
  HTTP_ATTRIBUTES,
  isGrpcFailure,
  OLDER_GRPC_ATTRIBUTES,
  SERVER_ERROR,
} from '../../store/spanStatus';
import { textOf } from '../../store/jsonShapes';

export function kindOf(word: unknown): SpanKind | undefined {
  const stated = textOf(word ?? '').toLowerCase();
  return SPAN_KINDS.find((kind) => kind === stated);
}

const GRPC_ATTRIBUTES = [GRPC_ATTRIBUTE, ...OLDER_GRPC_ATTRIBUTES];
const CODE = /^\d{1,3}$/;

function grpcCodeOf(tags: Attributes): number | undefined {
  const name = GRPC_ATTRIBUTES.find((one) => tags[one] !== undefined);
  if (name === undefined) return undefined;
  const text = textOf(tags[name]);
  return CODE.test(text) ? Number(text) : grpcCodeOfName(text);
}

/** Jaeger's `error` tag is true. Zipkin's holds a message, which may be empty. */
export function outcomeOf(
  tags: Attributes,
  kind: SpanKind | undefined,
): Pick<SpanRow, 'status' | 'failed'> {
  // Spring names the HTTP status so, beside its `outcome`.
  const names = 'outcome' in tags ? [...HTTP_ATTRIBUTES, 'status'] : HTTP_ATTRIBUTES;
  const codes = names
    .map((name) => textOf(tags[name] ?? ''))
    .filter((code) => CODE.test(code))
    .map(Number);
  const grpc = grpcCodeOf(tags);
  const hasFailingCode =
    codes.some((code) => code >= SERVER_ERROR) ||
    (grpc !== undefined && isGrpcFailure(grpc, kind === 'client'));
  const stated = textOf(tags['otel.status_code'] ?? '').toUpperCase();
  const isMarked = stated === 'ERROR' || textOf(tags.error ?? 'false').toLowerCase() !== 'false';
  return { status: grpc ?? codes[0], failed: isMarked || (stated !== 'OK' && hasFailingCode) };
}
