import { ALGORITHM_TYPE_KEYS } from '@contract/evaluation/scores';
import { expect, test } from 'vitest';
import { BUILT_IN_ALGORITHMS } from '.';
import { T0 } from '../../library/testing/exports';
import { storeOf, storeOfPaths } from '../../library/testing/stores';
import { blindCases } from '../scoring';
import { sharedFile } from '../../testing/files';
import { PUBLISHED_RANKERS } from './published';
import { evaluate } from './testing/labData';

const SAMPLE = sharedFile('data/arena-sample.zip');
const named = (name) => BUILT_IN_ALGORITHMS.find((algorithm) => algorithm.name === name);

// Ten minutes of a ticket shop, in which the seat service is at fault from minute 4 to minute 6.
const range = { start: T0 * 1000, end: (T0 + 600) * 1000 };
const faultOf = (type) => ({
  start: (T0 + 240) * 1000,
  duration: 120,
  service: 'seats',
  type,
  pods: ['seats-0'],
});
const isFaulty = (second, service) => service === 'seats' && second >= 240 && second < 360;
const everySeconds = (step, rowsAt) =>
  Array.from({ length: 600 / step + 1 }, (_, index) => index * step).flatMap((second) =>
    ['fares', 'seats'].flatMap((service) => rowsAt(second, service)),
  );

/** CPU counters, a minute apart. That of the fare service is reset at minute 8. */
const busyMetrics = everySeconds(60, (second, service) => ({
  time: T0 + second,
  pod: `${service}-0`,
  name: 'container_cpu_usage_seconds_total',
  value:
    service === 'seats'
      ? 0.05 * second + Math.min(120, Math.max(0, second - 240))
      : 0.05 * (second % 480),
}));

/** Calls from a gateway. Unserved ones carry no error status, as on AIOpsArena. */
const unservedSpans = everySeconds(5, (second, service) => {
  const shared = { time: (T0 + second) * 1e6, trace: `${service}-${second}`, operation: service };
  return [
    { ...shared, id: 'call', service: 'gateway', type: 'external', duration: 3000 },
    ...(isFaulty(second, service) ? [] : [{ ...shared, id: 'serve', parent: 'call', service }]),
  ];
});

const errorLogs = everySeconds(5, (second, service) => ({
  time: T0 + second,
  pod: `${service}-0`,
  message: `severity:${isFaulty(second, service) ? 'error' : 'info'},message:booking`,
}));

async function ticketShop(rows, type = 'cpu') {
  return { store: await storeOf(rows), range, faults: [faultOf(type)] };
}

test.each(ALGORITHM_TYPE_KEYS)('%s has three algorithms that need no training', (type) => {
  const ready = BUILT_IN_ALGORITHMS.filter((one) => one.type === type && !one.isSplit);
  expect(ready.length).toBeGreaterThanOrEqual(3);
});

test.each([
  ['metric-detector', { metrics: busyMetrics }],
  ['trace-detector', { spans: unservedSpans }],
  ['log-detector', { logs: errorLogs }],
])('%s marks exactly the fault in another shop', async (name, rows) => {
  const { scores } = await evaluate(named(name), await ticketShop(rows));
  expect(scores.textbook.point_based_f1.f1_score).toBe(1);
});

test.each([
  ['metric-ranker', 'metrics', busyMetrics, 'cpu', 'seats'],
  ['trace-ranker', 'spans', unservedSpans, 'pod-failure', 'seats'],
  ['combined-ranker', 'metrics', busyMetrics, 'cpu', 'seats'],
  ['combined-ranker', 'spans', unservedSpans, 'pod-failure', 'seats'],
  ['combined-ranker', 'logs', errorLogs, 'exception', 'seats'],
  ['diagnosis', 'metrics', busyMetrics, 'cpu', 'seats'],
  ['diagnosis', 'spans', unservedSpans, 'pod-failure', 'seats'],
  ['diagnosis', 'logs', errorLogs, 'exception', 'seats'],
  ['median-shift', 'metrics', busyMetrics, 'cpu', 'seats'],
  ['baro-style', 'metrics', busyMetrics, 'cpu', 'seats'],
  ['metric-rules', 'metrics', busyMetrics, 'cpu', 'cpu'],
  ['trace-rules', 'spans', unservedSpans, 'pod-failure', 'pod-failure'],
])('%s is right in another shop from %s alone', async (name, signal, rows, type, answer) => {
  const { cases } = await evaluate(named(name), await ticketShop({ [signal]: rows }, type));
  expect(cases[0].answer[0]).toBe(answer);
});

test('an algorithm with none of its signals says so, rather than guess', async () => {
  await expect(
    evaluate(named('trace-ranker'), await ticketShop({ logs: errorLogs })),
  ).rejects.toThrow('trace-ranker reads trace data, and the data set has none in its range.');
});

test('a case without telemetry is left unanswered', async () => {
  const data = await ticketShop({ metrics: busyMetrics });
  data.faults.push({ ...faultOf('cpu'), start: range.end + 3_600_000 });
  for (const name of ['metric-ranker', 'diagnosis', 'metric-rules']) {
    const { cases } = await evaluate(named(name), data);
    expect(cases.map(({ answer }) => answer.some(Boolean))).toEqual([true, false]);
  }
});

test('the diagnosis takes its baseline from outside its range, but not from a fault there', async () => {
  const { store, faults } = await ticketShop({ spans: unservedSpans });
  const during = { start: (T0 + 240) * 1000, end: (T0 + 360) * 1000 };
  const input = { store, range: during, cases: blindCases(faults), seed: 0 };
  expect(await named('diagnosis').test(input)).toMatchObject([{ top1: 'seats' }]);
  const otherFaults = [
    { ...range, end: during.start },
    { start: during.end, end: range.end },
  ];
  expect(await named('diagnosis').test({ ...input, otherFaults })).toMatchObject([{ top1: null }]);
});

test('the learner takes any type names, and uses the signals that it shares', async () => {
  const learner = named('nearest-neighbour');
  const training = await ticketShop({ metrics: busyMetrics, logs: errorLogs }, 'hot loop');
  training.faults.push({ ...faultOf('harmless'), start: (T0 + 60) * 1000, duration: 60 });
  const data = await ticketShop({ logs: errorLogs }, 'hot loop');
  expect((await evaluate(learner, data, { training })).cases[0].answer).toEqual(['hot loop']);
});

test('the learner refuses to train without faults, or to test without its model', async () => {
  const learner = named('nearest-neighbour');
  const input = { ...(await ticketShop({ logs: errorLogs })), seed: 1, cases: [] };
  await expect(learner.train({ ...input, faults: [] })).rejects.toThrow('no fault with telemetry');
  for (const model of [undefined, { version: 2, examples: [] }]) {
    await expect(learner.test({ ...input, model })).rejects.toThrow('Train it first');
  }
});

test.each(['chance-detector', 'chance-ranker', 'chance-classifier'])(
  '%s depends on its seed alone',
  async (name) => {
    const { store } = await ticketShop({ spans: unservedSpans });
    const cases = blindCases(Array.from({ length: 10 }, () => faultOf('cpu')));
    const run = (seed) => named(name).test({ store, range, cases, seed });
    expect(await run(1)).toEqual(await run(1));
    expect(await run(1)).not.toEqual(await run(2));
  },
);

test('a range of years is refused for detection, and does not hinder ranking', async () => {
  const data = await ticketShop({ metrics: busyMetrics });
  data.range = { start: range.start, end: range.start + 2000 * 86_400_000 };
  await expect(evaluate(named('metric-detector'), data)).rejects.toThrow('spans 2000 days');
  expect((await evaluate(named('metric-ranker'), data)).cases[0].hit).toBe(true);
});

test('a run can be interrupted', async () => {
  const input = { ...(await ticketShop({ logs: errorLogs })), seed: 1, cases: [] };
  await expect(
    named('log-detector').test({ ...input, signal: AbortSignal.abort() }),
  ).rejects.toMatchObject({ code: 'cancelled' });
});

test.skipIf(!SAMPLE)("the real sample's pod failure is detected, placed and named", async () => {
  const store = await storeOfPaths([SAMPLE]);
  const data = { store, range: store.summary.range, faults: store.summary.faults };
  // The published methods are kept as their papers have them, right or wrong.
  for (const algorithm of BUILT_IN_ALGORITHMS.filter((one) => !PUBLISHED_RANKERS.includes(one))) {
    if (algorithm.isSplit || algorithm.name.startsWith('chance-')) continue;
    expect.soft((await evaluate(algorithm, data)).cases[0].hit, algorithm.name).toBe(true);
  }
});
