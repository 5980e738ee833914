import { expect, test } from 'vitest';
import { importFile } from '../../library/testing/results';
import { pairs, span, spansMessage } from '../otlp/testing/messages';

const START = 1_718_650_000_000_000;
const CODE = 'rpc.grpc.status_code';
const SERVER_ERRORS = [2, 4, 12, 13, 14, 15];
const OTLP_KINDS = { server: 2, client: 3 };

/** A span's kind and tags, and its status and whether it failed. */
const CASES = [
  ...Array.from({ length: 17 }, (_, code) => [
    ['client', { [CODE]: code }, code, code !== 0],
    ['server', { [CODE]: code }, code, SERVER_ERRORS.includes(code)],
  ]).flat(),
  [undefined, { [CODE]: 14 }, 14, true],
  [undefined, { [CODE]: 5 }, 5, false],
  ['server', { 'grpc.status_code': '14', 'http.status_code': '200' }, 14, true],
  ['server', { 'grpc.status_code': 'DEADLINE_EXCEEDED' }, 4, true],
  ['server', { 'grpc.code': 'NotFound' }, 5, false],
  ['client', { 'grpc.code': 'Canceled' }, 1, true],
  ['client', { 'grpc.status': 'UNAUTHENTICATED' }, 16, true],
  ['client', { 'grpc.status': 'OK' }, 0, false],
  ['client', { 'grpc.status': 'sent', 'http.status_code': 200 }, 200, false],
  ['client', { [CODE]: 0, 'grpc.code': 'Unknown' }, 0, false],
];
const idOf = (index) => (index + 1).toString(16).padStart(16, '0');

const DOCUMENTS = {
  otlp: spansMessage(
    CASES.map(([kind, tags], index) =>
      span(index + 1, { spanId: idOf(index), kind: OTLP_KINDS[kind], attributes: pairs(tags) }),
    ),
  ),
  jaeger: {
    spans: CASES.map(([kind, tags], index) => ({
      traceID: 'a1',
      spanID: idOf(index),
      operationName: 'get',
      startTime: START,
      duration: 1,
      tags: Object.entries({ 'span.kind': kind, ...tags }).map(([key, value]) => ({ key, value })),
      process: { serviceName: 'cart' },
    })),
  },
  zipkin: CASES.map(([kind, tags], index) => ({
    traceId: 'a1',
    id: idOf(index),
    kind: kind?.toUpperCase(),
    timestamp: START,
    duration: 1,
    tags: Object.fromEntries(Object.entries(tags).map(([key, value]) => [key, String(value)])),
  })),
};

test.each(Object.keys(DOCUMENTS))('a gRPC code fails a span of %s by its kind', async (format) => {
  const { spans } = await importFile(JSON.stringify(DOCUMENTS[format]), 'spans.json');
  const sorted = spans.toSorted((a, b) => a.span_id.localeCompare(b.span_id));
  expect(sorted.map(({ status, is_error }) => [status, is_error])).toEqual(
    CASES.map((one) => one.slice(2)),
  );
});
