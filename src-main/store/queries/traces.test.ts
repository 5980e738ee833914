import { unpackSpans } from '@contract/telemetry/packedSpans';
import { expect, test } from 'vitest';
import { T0 } from '../../library/testing/exports';
import { storeOf } from '../../library/testing/stores';
import { findTrace, indexTraces } from './findTrace';
import { traceQueries } from './traces';

const { searchTraces, traceScatter, traceOperations, traceSpans, packedSpans } = traceQueries;
const at = (seconds) => (T0 + seconds) * 1e6;
const range = { start: T0 * 1000, end: (T0 + 100) * 1000 };
const ALL = {
  range,
  service: null,
  operation: null,
  errorsOnly: false,
  minMicros: null,
  maxMicros: null,
};

const spans = [
  { trace: 'before', time: at(0) - 1, service: 'early' },
  { trace: 'a', id: 'a', time: at(0), duration: 5000 },
  { trace: 'a', parent: 'a', time: at(0), service: 'cart', operation: "it's 100%", status: 500 },
  { trace: 'b', time: at(50), duration: 9000, operation: "it's 100%" },
  { trace: 'c', id: 'c', time: at(100) + 999, duration: 2000 },
  { trace: 'c', parent: 'c', time: at(100) + 1500, service: 'cart' },
  { trace: 'c', parent: 'c', time: at(100) + 1600, service: 'cart' },
  { trace: 'after', time: at(100) + 1000 },
];

test('filters, sorts and pages the traces that start in the range', async () => {
  const store = await storeOf({ spans });
  const search = (filter, rest) =>
    searchTraces(store, {
      filter: { ...ALL, ...filter },
      sort: 'oldest',
      page: 1,
      pageSize: 10,
      ...rest,
    });
  const ids = async (...args) => (await search(...args)).traces.map(({ id }) => id).join('');

  expect(await ids({})).toBe('abc');
  expect(await ids({ service: 'cart' })).toBe('ac');
  expect(await ids({ operation: "it's 100%" })).toBe('ab');
  expect(await ids({ service: 'frontend', operation: "it's 100%" })).toBe('b');
  expect(await ids({ errorsOnly: true })).toBe('a');
  expect(await ids({ minMicros: 5000 })).toBe('ab');
  expect(await ids({ minMicros: 2001, maxMicros: 5000 })).toBe('a');
  const orders = { newest: 'cba', longest: 'bac', shortest: 'cab', spans: 'cab' };
  for (const [sort, order] of Object.entries(orders)) expect(await ids({}, { sort })).toBe(order);

  expect(await search({}, { page: 9, pageSize: 2 })).toEqual({
    total: 3,
    page: 2,
    traces: [
      {
        id: 'c',
        service: 'frontend',
        operation: '/home',
        start: at(100) + 999,
        duration: 2000,
        spans: 3,
        errors: 0,
      },
    ],
  });
  expect(await search({ service: '%' })).toEqual({ total: 0, page: 1, traces: [] });
});

test('offers the operations of the range, and gives a trace whole', async () => {
  const store = await storeOf({ spans });
  expect(await traceOperations(store, range)).toEqual([
    { service: 'cart', operation: "it's 100%" },
    { service: 'frontend', operation: '/home' },
    { service: 'frontend', operation: "it's 100%" },
  ]);
  expect(await traceSpans(store, 'c')).toHaveLength(3);
  expect(unpackSpans(await packedSpans(store, 'c'))).toEqual(await traceSpans(store, 'c'));
  await expect(traceSpans(store, '%')).rejects.toMatchObject({ code: 'trace-not-found' });
});

test('the scatter thins a crowd, and keeps its outliers and errors', async () => {
  const crowd = Array.from({ length: 6000 }, (_, n) => ({
    trace: `t${n}`,
    time: at(0) + n * 16_000,
    duration: 10_000 + (n % 50),
  }));
  const odd = [
    { trace: 'slow', time: at(20), duration: 3e6 },
    { trace: 'fast', time: at(30), duration: 0 },
    { trace: 'failed', time: at(40), duration: 10_000, status: 503 },
  ];
  const store = await storeOf({ spans: [...crowd, ...odd] });

  const { total, traces } = await traceScatter(store, ALL);
  expect(total).toBe(6003);
  expect(traces.length).toBeLessThan(210);
  expect(traces.map(({ id }) => id)).toEqual(expect.arrayContaining(['slow', 'fast', 'failed']));

  const few = await traceScatter(store, { ...ALL, maxMicros: 10_000 });
  expect([few.total, few.traces.length]).toEqual([122, 122]);
});

test('the index finds a trace as the table does, also by another spelling', async () => {
  const store = await storeOf({ spans });
  const findAll = () => Promise.all(['a', 'c', '0x0C'].map((id) => findTrace(store, id)));
  const before = await findAll();
  expect(before[2]).toEqual({ id: 'c', from: at(100) + 999, to: at(100) + 2999 });
  await indexTraces(store, 0);
  expect(await findAll()).toEqual(before);
  await expect(findTrace(store, 'd')).rejects.toMatchObject({ code: 'trace-not-found' });
});
