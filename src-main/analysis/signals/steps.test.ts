import { expect, test } from 'vitest';
import { findChangedSteps } from './steps';

const START = 'INFO starting to price the ticket';
const LOOKUP = 'INFO looked up one of the fares';
const FAILED = 'ERROR no fare was found';

/** Twenty runs of one operation. A step in capitals and without spaces is a child span. */
const runs = (steps) =>
  Array.from({ length: 20 }, (_, run) => {
    const timed = steps.map((name, index) => ({ name, time: 100 * run + index }));
    const [calls, lines] = [false, true].map((isLine) =>
      timed.filter(({ name }) => name.includes(' ') === isLine),
    );
    return {
      traceId: `${steps} ${run}`,
      service: 'fares',
      operation: 'price',
      type: 'request',
      time: 100 * run,
      children: calls.map(({ name, time }) => ({ operation: name, time, type: 'external' })),
      logs: lines.map(({ name, time }) => ({
        pattern: name,
        time,
        level: name.split(' ')[0].toLowerCase(),
      })),
    };
  });

function changes(before, during) {
  const spans = { before: runs(before), during: runs(during), after: [] };
  return findChangedSteps({ spans, window: {} }, () => null).map(({ facts }) => [
    facts.kind,
    facts.step,
    facts.after,
  ]);
}

test('a swallowed exception shows as a missing line or call', () => {
  expect(changes([START, LOOKUP], [START])).toEqual([['step-missing', LOOKUP, undefined]]);
  expect(changes([START, 'QUERY'], [START])).toEqual([['step-missing', 'QUERY', undefined]]);
});

test('a line that is written once and not twice is missing after itself', () => {
  expect(changes([START, LOOKUP, LOOKUP], [START, LOOKUP])).toEqual([
    ['step-missing', LOOKUP, LOOKUP],
  ]);
});

test('a new error is an added step', () => {
  expect(changes([START], [START, FAILED])).toEqual([['step-added', FAILED, undefined]]);
});

test('neither errors that stop nor lines that the archive lacks are missing steps', () => {
  expect(changes([START, FAILED, 'ERROR_PAGE'], [START])).toEqual([]);
  expect(changes([START, 'QUERY'], ['QUERY'])).toEqual([]);
});
