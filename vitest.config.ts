import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@contract': resolve('src-preload/contract') } },
  test: {
    include: ['{src-main,src-preload,src-renderer,scripts}/**/*.test.{ts,tsx,mjs}'],
    // One more than the cores, since many tests wait for a process or a time limit.
    maxWorkers: availableParallelism() + 1,
    // These only end a hung test. Speed is not asserted.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Far from UTC, so that a time read as local by mistake fails a test.
    env: { TZ: 'America/Los_Angeles' },
  },
});
