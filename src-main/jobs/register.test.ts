import { once } from 'node:events';
import { Failure } from '@contract/failure';
import { expect, test } from 'vitest';
import { JobRegister } from './register';

function setUp() {
  const clock = { now: 0 };
  const snapshots = [];
  const jobs = new JobRegister(() => clock.now, {
    onChange: (list) => snapshots.push(list),
    onEnd: () => {},
  });
  return { clock, snapshots, jobs };
}

test('progress is published twice a second, then the outcome and the saved file', async () => {
  const { clock, snapshots, jobs } = setUp();
  await jobs.run(
    { kind: 'download', subject: 'a.zip', path: '/saved/a.zip' },
    async ({ onProgress }) => {
      for (const done of [200, 500, 600]) {
        clock.now = done;
        onProgress({ done, total: 600 });
      }
    },
  );
  expect(snapshots.map(([job]) => [job.state, job.progress.done])).toEqual([
    ['running', 0],
    ['running', 500],
    ['done', 600],
  ]);
  expect(jobs.savedPath(jobs.list()[0].id)).toBe('/saved/a.zip');
});

test('a failed job keeps its cause and offers no file', async () => {
  const { jobs } = setUp();
  const failing = jobs.run({ kind: 'save', subject: 'a', path: '/a' }, () =>
    Promise.reject(new Failure('disk-full')),
  );
  await expect(failing).rejects.toThrow('The disk is full.');
  expect(jobs.list()).toMatchObject([{ state: 'failed', failure: { code: 'disk-full' } }]);
  expect(() => jobs.savedPath(jobs.list()[0].id)).toThrow('no such saved file');
});

test('cancelling waits for the clean-up, and a fetch then leaves the list', async () => {
  const { jobs } = setUp();
  const cleaned = [];
  for (const kind of ['import', 'fetch']) {
    jobs.start({ kind, subject: kind }, async ({ signal }) => {
      if (!signal.aborted) await once(signal, 'abort');
      cleaned.push(kind);
      signal.throwIfAborted();
    });
  }
  await jobs.cancelAll();
  expect(cleaned.toSorted()).toEqual(['fetch', 'import']);
  expect(jobs.list()).toMatchObject([{ kind: 'import', state: 'cancelled' }]);
});
