import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzDocument, jsonLines, readDocument, spellings } from '../testing/jsonDocuments';
import { parseTrace } from './jaeger';

const START = 1_718_650_000_000_000;
const tags = (values) => Object.entries(values).map(([key, value]) => ({ key, value }));
const reference = (refType, spanID, traceID = 't') => ({ refType, traceID, spanID });
const span = (spanID, more = {}) => ({
  traceID: 't',
  spanID,
  operationName: 'pay',
  references: null,
  startTime: START,
  duration: 5,
  processID: 'p1',
  ...more,
});
const processes = { p1: { serviceName: 'cart', tags: tags({ 'k8s.pod.name': 'cart-0' }) } };
const trace = (...spans) => ({ traceID: 't', spans, processes, warnings: null });
const answer = (data, errors = null) => ({ data, total: 0, limit: 0, offset: 0, errors });

const full = span('b', {
  references: [reference('FOLLOWS_FROM', 'x'), { ...reference('CHILD_OF', 'a'), span: span('a') }],
  tags: [
    ...tags({ 'span.kind': 'client', 'http.status_code': '503', try: 1 }),
    ...tags({ try: 2 }),
  ],
  logs: [{ timestamp: START + 1, fields: tags({ event: 'retry', attempt: 2 }) }],
  warnings: ['clock skew'],
});

test('a trace is known without the names of its operations and the tags of its process', async () => {
  const bare = {
    spans: [span('a', { operationName: undefined })],
    processes: { p1: { serviceName: 'cart' } },
  };
  expect((await readDocument(answer([bare]))).spans).toMatchObject([
    { service: 'cart', operation: '' },
  ]);
});

test('keeps every part of a span', async () => {
  expect((await readDocument(answer([trace(full)]))).spans).toEqual([
    {
      traceId: 't',
      spanId: 'b',
      parentId: 'a',
      start: START,
      duration: 5,
      operation: 'pay',
      kind: 'client',
      status: 503,
      failed: true,
      service: 'cart',
      pod: 'cart-0',
      resource: { 'k8s.pod.name': 'cart-0' },
      attributes: {
        'span.kind': 'client',
        'http.status_code': '503',
        try: 1,
        'try (2)': 2,
        'jaeger.references': [reference('FOLLOWS_FROM', 'x')],
        'jaeger.warnings': ['clock skew'],
      },
      events: [{ name: 'retry', time: START + 1, attributes: { attempt: 2 } }],
    },
  ]);
});

test('takes a parent only from the same trace', async () => {
  const { spans } = await readDocument(
    trace(
      span('a', { references: [reference('CHILD_OF', 'x', 'other')] }),
      span('b', { references: [reference('FOLLOWS_FROM', 'a')] }),
    ),
  );
  expect(spans.map(({ parentId }) => parentId)).toEqual([undefined, 'a']);
});

test.each([
  [{}, undefined, false],
  [{ error: true, 'http.status_code': 200 }, 200, true],
  [{ error: 'true' }, undefined, true],
  [{ error: false, 'http.status_code': 404 }, 404, false],
  [{ 'otel.status_code': 'ERROR' }, undefined, true],
  [{ 'otel.status_code': 'OK', 'http.response.status_code': 500 }, 500, false],
  [{ 'rpc.grpc.status_code': 5 }, 5, false],
  [{ 'otel.status_code': 'OK', 'rpc.grpc.status_code': 14 }, 14, false],
  [{ 'rpc.grpc.status_code': 0, 'http.status_code': 502 }, 0, true],
])('the tags %j give the status %s, and failed is %s', async (values, status, failed) => {
  const { spans } = await readDocument(trace(span('a', { tags: tags(values) })));
  expect(spans).toMatchObject([{ status, failed }]);
});

test('rejects each broken span or trace, and reports errors and warnings', async () => {
  const broken = trace(span('a', { startTime: 'noon' }), span('b'), span('c', { processID: 'p9' }));
  const errors = [{ msg: 'trace not found', traceID: 'u' }];
  const found = await readDocument(answer([{ ...broken, warnings: ['too large'] }, 7], errors));
  expect(found).toMatchObject({ spans: [{ spanId: 'b' }], rejected: 3, failure: null });
  expect(found.problems.map(({ params }) => params.path ?? params.message)).toEqual([
    'too large',
    '.data[0].spans[0].startTime',
    '.data[0].spans[2].processID',
    '.data[1].spans',
    'trace not found (u)',
  ]);
});

test('says why an answer holds no traces', async () => {
  expect((await readDocument(answer([]))).failure.code).toBe('archive-empty-answer');
  const { failure } = await readDocument(answer(null, [{ code: 404, msg: 'trace not found' }]));
  expect(failure).toMatchObject({
    code: 'archive-error-answer',
    params: { message: 'trace not found' },
  });
});

test('reads back any spans, in each wrapping', async () => {
  const rows = fc.array(
    fc.record(
      {
        spanId: fc.string(),
        operation: fc.string({ unit: 'binary' }),
        duration: fc.nat(),
        attributes: fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.integer(), fc.boolean())),
      },
      { noNullPrototype: true },
    ),
    { minLength: 1 },
  );
  const wrappings = fc.constantFrom(
    (one) => answer([one]),
    (one) => ({ data: [one] }),
    (one) => [one],
    (one) => one,
    (one) => [answer([]), answer([one])],
  );
  await fc.assert(
    fc.asyncProperty(rows, wrappings, spellings, async (written, wrap, spell) => {
      const spans = written.map(({ spanId, operation, duration, attributes }) =>
        span(spanId, { operationName: operation, duration, tags: tags(attributes) }),
      );
      const found = await readDocument(spell(wrap(trace(...spans))));
      expect(found).toMatchObject({ formats: ['jaeger'], spans: written, problems: [] });
    }),
    { seed: 1 },
  );
});

test('reads appended pages, and reports a document of another kind among them', async () => {
  const pages = [answer([]), answer([trace(span('a'))]), [1], answer([trace(span('b'))])];
  expect(await readDocument(jsonLines(...pages))).toMatchObject({
    spans: [{ spanId: 'a' }, { spanId: 'b' }],
    problems: [{ code: 'other-document', line: 3 }],
  });
});

test('survives damage', () => fuzzDocument(answer([trace(full, span('a'))], [{ msg: 'late' }])));

test.each(['__proto__', 'constructor'])('a tag named %s is kept like any other', (key) => {
  const span = { traceID: 'a', spanID: 'b', startTime: 1, duration: 1, process: {} };
  const [row] = parseTrace({ spans: [{ ...span, tags: [{ key, value: 'x' }] }] });
  expect(Object.entries(row.attributes)).toEqual([[key, 'x']]);
});
