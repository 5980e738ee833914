import { defineConfig } from '@playwright/test';
import tests from '../../playwright.config';

export default defineConfig(tests, {
  testDir: '.',
  testMatch: 'screenshots.ts',
  outputDir: '../../test-results',
  timeout: 1_200_000,
  expect: { timeout: 300_000 },
});
