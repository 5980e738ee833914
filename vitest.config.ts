import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Each takes about a minute. A first run goes by file size, and would leave them until last. */
const LONG = /(server\/load|analysis\/accuracy)\.test\.ts$/;
/** A file that mocks a module needs the modules loaded afresh. */
const MOCKING = [
  'src-main/library/library.test.ts',
  'src-main/desktop/**/{ipc,Dialogs,menu,WorkerHost,Sessions,Labs,Keychain}.test.ts',
];

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification): number => Number(LONG.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  resolve: { alias: { '@contract': resolve('src-preload/contract') } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{src-main,src-preload,src-renderer,scripts}/**/*.test.{ts,tsx,mjs}'],
          exclude: MOCKING,
          // Loading the modules again for each file takes longer than most files' tests.
          isolate: false,
          globalSetup: [
            'src-main/evaluation/jobs/testing/buildJobScript.ts',
            'src-main/backends/testing/realStackSetup.ts',
          ],
          setupFiles: 'src-main/server/testing/quickHashes.ts',
        },
      },
      { extends: true, test: { name: 'isolated', include: MOCKING } },
    ],
    restoreMocks: true,
    unstubEnvs: true,
    sequence: { sequencer: LongFirst },
    // One more than the cores, since many tests wait for a process or a time limit.
    maxWorkers: availableParallelism() + 1,
    // These only end a hung test. Speed is not asserted.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    // Far from UTC, so that a time read as local by mistake fails a test.
    env: { TZ: 'America/Los_Angeles' },
  },
});
