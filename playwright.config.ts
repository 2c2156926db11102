import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/chromium.mjs';

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir:
    process.env.TIDEMARK_RESULTS ??
    (process.env.TIDEMARK_DIST ? `${process.env.TIDEMARK_DIST}/test-results` : 'test-results'),
  // Each test runs a browser, a server and the server's worker.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    {
      name: 'browser',
      testDir: 'e2e/browser',
      use: {
        viewport: { width: 1600, height: 1000 },
        permissions: ['clipboard-read', 'clipboard-write'],
        screenshot: 'only-on-failure',
        actionTimeout: 15_000,
        launchOptions: launchOptions(),
      },
    },
    { name: 'electron', testDir: 'e2e/electron' },
  ],
});
