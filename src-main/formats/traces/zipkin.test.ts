import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzDocument, readDocument, spellings } from '../testing/jsonDocuments';

const START = 1_718_650_000_000_000;
const span = (id, more = {}) => ({
  traceId: 'T',
  id,
  name: 'get',
  timestamp: START,
  duration: 9,
  localEndpoint: { serviceName: 'web' },
  ...more,
});
const call = [
  span('A', {
    parentId: 'R',
    kind: 'CLIENT',
    localEndpoint: { serviceName: 'web', ipv4: '10.0.0.1' },
    remoteEndpoint: { serviceName: 'cart', port: 80 },
    tags: { error: '', 'http.status_code': '404' },
    annotations: [{ timestamp: START + 2, value: 'ws' }],
  }),
  span('A', { parentId: 'R', shared: true, localEndpoint: { serviceName: 'cart' } }),
];

test("Spring's status counts beside its outcome, and no other `status` does", async () => {
  const tags = [{ status: '500', outcome: 'SERVER_ERROR' }, { status: '500' }];
  const { spans } = await readDocument(tags.map((own, id) => span(`S${id}`, { tags: own })));
  expect(spans.map(({ status, failed }) => [status, failed])).toEqual([
    [500, true],
    [undefined, false],
  ]);
});

test('keeps both halves of a call, and every part of each', async () => {
  const { spans } = await readDocument(call);
  expect(spans[0]).toEqual({
    traceId: 'T',
    spanId: 'A',
    parentId: 'R',
    start: START,
    duration: 9,
    operation: 'get',
    kind: 'client',
    service: 'web',
    status: 404,
    failed: true,
    resource: { ipv4: '10.0.0.1' },
    attributes: { 'peer.service': 'cart', 'peer.port': 80, error: '', 'http.status_code': '404' },
    events: [{ name: 'ws', time: START + 2, attributes: {} }],
  });
  expect(spans[1]).toMatchObject({ spanId: 'A', kind: 'server', service: 'cart', failed: false });
});

test('places spans that lack a time, and says so', async () => {
  const found = await readDocument([
    span('a', { timestamp: undefined, duration: undefined }),
    span('b', {
      timestamp: 0,
      annotations: [7, 3].map((at) => ({ timestamp: START + at, value: 'x' })),
    }),
    span('c', { timestamp: START + 1 }),
    span('d', { traceId: 'other', timestamp: undefined }),
  ]);
  expect(
    found.spans.map(({ spanId, start, duration }) => [spanId, start - START, duration]),
  ).toEqual([
    ['b', 3, 9],
    ['c', 1, 9],
    ['a', 1, 0],
  ]);
  expect(found.problems).toMatchObject([
    { code: 'bad-member', params: { path: '[3].timestamp' } },
    { code: 'span-without-start', params: { count: 1 } },
    { code: 'span-without-duration', params: { count: 1 } },
  ]);
});

test('names Zipkin v1, and an empty answer', async () => {
  const annotations = [{ timestamp: START, value: 'sr', endpoint: { serviceName: 'web' } }];
  for (const more of [{ annotations }, { binaryAnnotations: [] }]) {
    const { failure } = await readDocument([[{ traceId: 'T', id: 'a', ...more }]]);
    expect(failure.code).toBe('archive-zipkin-v1');
  }
  expect((await readDocument('[]\n')).failure.code).toBe('archive-empty-answer');
});

test('reads back any spans, in each wrapping', async () => {
  const rows = fc.array(
    fc.record(
      {
        spanId: fc.string(),
        operation: fc.string({ unit: 'binary' }),
        duration: fc.nat(),
        attributes: fc.dictionary(fc.string(), fc.string()),
      },
      { noNullPrototype: true },
    ),
    { minLength: 1 },
  );
  const wrappings = fc.constantFrom(
    (spans, spell) => spell(spans),
    (spans, spell) => spell(spans.map((each) => [each])),
    (spans, spell) => spans.map(spell).join('\n'),
  );
  await fc.assert(
    fc.asyncProperty(rows, wrappings, spellings, async (written, wrap, spell) => {
      const spans = written.map(({ spanId, operation, duration, attributes }) =>
        span(spanId, { name: operation, duration, tags: attributes }),
      );
      const found = await readDocument(wrap(spans, spell));
      expect(found).toMatchObject({ formats: ['zipkin'], spans: written, problems: [] });
    }),
    { seed: 1 },
  );
});

test('survives damage', () => fuzzDocument([call]));
