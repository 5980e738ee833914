import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test as base } from '@playwright/test';

export const test = base.extend({
  /** A display holds one focused window and one clipboard, so each worker gets its own. */
  display: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      if (!process.env.ARENA_VIRTUAL_DISPLAY) return use();
      const flags = ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp'];
      // By default it resets when its last client leaves, and refuses one that comes just then.
      const server = spawn('Xvfb', [...flags, '-noreset'], { stdio: ['ignore', 'pipe', 'ignore'] });
      const [number] = await once(server.stdout, 'data');
      process.env.DISPLAY = `:${String(number).trim()}`;
      await use();
      server.kill();
    },
    { scope: 'worker', auto: true },
  ],
});
