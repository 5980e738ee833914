import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // One display holds one focused window and one clipboard.
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
