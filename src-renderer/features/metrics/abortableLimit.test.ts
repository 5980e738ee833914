import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { abortableLimit } from './abortableLimit';

test('work waits its turn, also after a failure, and is dropped when called off', async () => {
  const limited = abortableLimit(2);
  const started = [];
  const jobs = [0, 1, 2, 3, 4].map((index) => {
    const [cancel, work] = [new AbortController(), Promise.withResolvers()];
    limited(cancel.signal, () => {
      started.push(index);
      return work.promise;
    }).catch(() => undefined);
    return { cancel, ...work };
  });
  await setImmediate();
  expect(started).toEqual([0, 1]);
  jobs[2].cancel.abort();
  jobs[0].reject(new Error('refused'));
  await setImmediate();
  expect(started).toEqual([0, 1, 3]);
  jobs[1].resolve();
  await setImmediate();
  expect(started).toEqual([0, 1, 3, 4]);
});
