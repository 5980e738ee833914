import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzDocument, jsonLines, readDocument, spellings } from '../testing/jsonDocuments';

const hit = (_id, _source = { message: 'paid' }) => ({
  _index: 'logs',
  _id,
  _score: null,
  _source,
});
const answer = (hits, total = hits.length, more = {}) => ({
  took: 1,
  timed_out: false,
  _shards: { total: 2, successful: 2, failed: 0 },
  hits: { total: { value: total, relation: 'eq' }, hits },
  ...more,
});
const error = {
  error: { root_cause: [{ type: 'index_not_found_exception', reason: 'no such index' }] },
  status: 404,
};
const computed = {
  ...hit('a', { timestamp: '2024-06-17T18:46:40', user: { id: 1 } }),
  fields: { timestamp: ['2024-06-17T18:46:40.000Z'], 'user.id': [1], day: ['Monday'] },
};
const problemsOf = async (saved) =>
  (await readDocument(saved)).problems.map(({ code, params }) => [code, params]);

test('keeps the source exact, with the id and the index', async () => {
  const source = '{"n":9007199254740993,"__proto__":{"a":[1]}}';
  expect((await readDocument(`[{"_index":"logs","_id":"a","_source":${source}}]`)).logs).toEqual([
    { id: 'a', fields: source, attributes: { _index: 'logs' } },
  ]);
});

test('takes the ids from a line that the shipper did not parse, unless a field has them', async () => {
  const sources = [
    { log: '{"msg":"paid","trace_id":"abc1","span_id":"d2"}\n' },
    { message: 'retry of trace_id=abc2', dd: { trace_id: 'own1' } },
  ];
  const { logs } = await readDocument(answer(sources.map((one, id) => hit(`${id}`, one))));
  expect(logs.map(({ traceId, spanId }) => [traceId, spanId])).toEqual([
    ['abc1', 'd2'],
    [undefined, undefined],
  ]);
});

test('reads `fields` beside the source or in its place, and rejects a hit with neither', async () => {
  const fields = { message: ['paid'], 'message.keyword': ['paid'], tags: ['a', 'b'] };
  const found = await readDocument(
    answer([computed, { _index: 'logs', _id: 'b', fields }, { _index: 'logs', _id: 'c' }]),
  );
  expect(found.logs[0].time).toBe(1_718_650_000_000_000);
  expect(found.logs[0].attributes).toEqual({ _index: 'logs', day: 'Monday' });
  expect(found.logs[1].fields).toBe('{"message":"paid","tags":["a","b"]}');
  expect(found).toMatchObject({
    rejected: 1,
    problems: [{ params: { path: '.hits.hits[2]._source' } }],
  });
});

test('says when the file holds only some of the hits', async () => {
  const pages = [answer([hit('a'), hit('b')], 3), answer([hit('c')], 3), answer([], 3)];
  const short = [['more-hits', { count: 2, total: 3 }]];
  expect(await problemsOf(jsonLines(...pages))).toEqual([]);
  expect(await problemsOf(pages)).toEqual([]);
  expect(await problemsOf(pages[0])).toEqual(short);
  expect(await problemsOf(pages[0].hits)).toEqual(short);
  expect(await problemsOf({ hits: { total: 3, hits: pages[0].hits.hits } })).toEqual(short);
  expect(await problemsOf({ responses: [pages[0], answer([hit('c')])] })).toEqual(short);
  expect(
    await problemsOf({ hits: { total: { value: 1, relation: 'gte' }, hits: [hit('a')] } }),
  ).toEqual([['more-hits', { count: 1, total: '1+' }]]);
});

test('reports a time-out, failed shards and errors', async () => {
  const _shards = {
    total: 2,
    successful: 1,
    failed: 1,
    failures: [{ reason: { type: 'io', reason: 'disk' } }],
  };
  const message = 'index_not_found_exception: no such index';
  expect(
    await problemsOf({ responses: [answer([hit('a')], 1, { timed_out: true, _shards }), error] }),
  ).toEqual([
    ['answer-partial', undefined],
    ['failed-shards', { count: '1', total: '2' }],
    ['answer-error', { message: 'io: disk' }],
    ['answer-error', { message }],
  ]);
  expect((await readDocument(error)).failure).toMatchObject({
    code: 'archive-error-answer',
    params: { message },
  });
  expect((await readDocument(answer([]))).failure.code).toBe('archive-empty-answer');
});

test('reads back any sources, in each wrapping', async () => {
  const sources = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })), {
    minLength: 1,
  });
  const wrappings = fc.constantFrom(
    (hits, spell) => spell(answer(hits)),
    (hits, spell) => spell({ responses: hits.map((each) => answer([each])) }),
    (hits, spell) => spell(hits),
    (hits, spell) => hits.map(spell).join('\n'),
  );
  await fc.assert(
    fc.asyncProperty(sources, wrappings, spellings, async (written, wrap, spell) => {
      const found = await readDocument(
        wrap(
          written.map((source, id) => hit(`${id}`, source)),
          spell,
        ),
      );
      expect(found).toMatchObject({ formats: ['elasticsearch'], problems: [] });
      expect(found.logs.map(({ fields }) => JSON.parse(fields))).toEqual(
        JSON.parse(JSON.stringify(written)),
      );
    }),
    { seed: 1 },
  );
});

test('survives damage', () =>
  fuzzDocument({ responses: [answer([computed, hit('b')], 9), error] }));
