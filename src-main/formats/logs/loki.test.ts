import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFile } from '../../library/testing/results';
import { fuzzDocument, jsonLines, readDocument, spellings } from '../testing/jsonDocuments';

const START = 1_718_650_000_000_000;
const at = (nanos) => `${BigInt(START) * 1000n + BigInt(nanos)}`;
const answer = (...result) => ({ status: 'success', data: { resultType: 'streams', result } });
const mixed = answer(
  {
    stream: {
      app: 'cart',
      pod: 'cart-0',
      service_name: 'unknown_service',
      detected_level: 'unknown',
    },
    values: [
      [at(1000), 'plain', { trace_id: 'abc', detected_level: 'warn' }],
      [at(2000), '{"msg":"paid","id":9007199254740993}'],
    ],
  },
  {
    stream: { level: 'error' },
    values: [[at(3000), 'x', { structuredMetadata: { a: '1' }, parsed: { b: '2' } }]],
  },
);

test('a container or job is the owner where neither labels nor line name one', async () => {
  const streams = [
    { stream: { job: 'shop/a', container: 'cart' }, values: [[at(1000), 'x']] },
    { stream: { job: 'shop/pay' }, values: [[at(2000), '{"msg":"x"}']] },
    { stream: { job: 'varlogs' }, values: [[at(3000), '{"kubernetes":{"pod_name":"mail-0"}}']] },
  ];
  const { logs } = await readDocument(answer(...streams));
  expect(logs.map(({ pod }) => pod)).toEqual(['cart', 'pay', undefined]);
});

test('takes origin, level and ids from labels and structured metadata', async () => {
  expect((await readDocument(mixed)).logs).toMatchObject([
    {
      time: START + 1,
      body: 'plain',
      service: 'cart',
      pod: 'cart-0',
      level: 'warn',
      traceId: 'abc',
    },
    { time: START + 2, fields: '{"msg":"paid","id":9007199254740993}', level: undefined },
    { level: 'error', attributes: { level: 'error', a: '1', b: '2' } },
  ]);
});

test('reads what a line itself states, but keeps the time that Loki gives', async () => {
  const values = [
    [at(0), 'E0310 10:00:00.000000  1 sync.go:88] full, trace_id=4bf9'],
    [at(1000), 'ts=2020-01-01T00:00:00Z level=warn msg=slow'],
  ];
  const { logs, messages } = await importFile(
    JSON.stringify(answer({ stream: {}, values })),
    'a.json',
  );
  expect(messages[1]).toBe('slow');
  expect(logs).toMatchObject([
    { time_ms: START / 1000, level: 'error', trace_id: '4bf9' },
    { time_ms: START / 1000, level: 'warning' },
  ]);
});

test('puts the rows of one millisecond in time order, across streams and among equals', async () => {
  const { logs } = await readDocument(
    answer(
      {
        stream: { pod: 'a' },
        values: [
          [at(9), 'e'],
          [at(5), 'd'],
          [at(5), 'c'],
          [at(1), 'a'],
        ],
      },
      { stream: { pod: 'b' }, values: [[at(2), 'b']] },
    ),
  );
  expect(logs.map(({ body }) => body).join('')).toBe('abcde');
});

test('reads what logcli prints', async () => {
  const entry = (fraction, line) => ({
    labels: { app: 'cart' },
    line,
    timestamp: `2024-06-18T02:46:40.${fraction}+08:00`,
  });
  const found = await readDocument(
    jsonLines(entry('0000012', 'b'), entry('000001199', 'a'), entry('x', 'c')),
  );
  expect(found).toMatchObject({
    logs: [{ body: 'a', time: START + 1, service: 'cart' }, { body: 'b' }],
    problems: [{ code: 'bad-member', line: 3, params: { path: '.timestamp' } }],
  });
});

test('rejects each broken entry, and names an empty answer', async () => {
  const found = await readDocument(
    answer({ stream: {}, values: [['soon', 'a'], [at(0)], [at(0), 'b']] }),
  );
  expect(found).toMatchObject({ logs: [{ body: 'b' }], rejected: 2 });
  expect(await readDocument(answer())).toMatchObject({
    formats: ['loki'],
    failure: { code: 'archive-empty-answer' },
  });
});

test('reads back any lines in time order, from either direction and each wrapping', async () => {
  const lines = fc.array(fc.tuple(fc.string({ unit: 'binary' }), fc.boolean()), { minLength: 1 });
  const wrappings = fc.constantFrom(
    (whole) => whole,
    (whole) => whole.data,
    (whole) => whole.data.result,
    (whole) => ({ streams: whole.data.result }),
  );
  await fc.assert(
    fc.asyncProperty(
      lines,
      fc.boolean(),
      wrappings,
      spellings,
      async (written, isForward, wrap, spell) => {
        const streams = [true, false].map((side) => {
          const values = written.flatMap(([text, isHere], index) =>
            isHere === side ? [[at(index), `> ${text}`]] : [],
          );
          return { stream: { side: `${side}` }, values: isForward ? values : values.reverse() };
        });
        const found = await readDocument(spell(wrap(answer(...streams))));
        expect(found.formats).toEqual(['loki']);
        expect(found.logs.map(({ body }) => body)).toEqual(written.map(([text]) => `> ${text}`));
      },
    ),
    { seed: 1 },
  );
});

test('survives damage', () => fuzzDocument(mixed));
