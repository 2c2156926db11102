// "npm run screenshot": the README's picture, of the script and the dump that it starts with.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root, startServer } from './built.mjs';
import { ensureChromium, npm } from './setup.mjs';

await ensureChromium();
npm(['run', 'build']);
// These may have been installed only now.
const { chromium } = await import('@playwright/test');
const { launchOptions } = await import('./chromium.mjs');

const home = mkdtempSync(join(tmpdir(), 'tidemark-'));
const job = ['sales.sql', '--table', 'orders=orders.jsonl'];
const server = await startServer(['serve', ...job], { home, cwd: join(root, 'examples') });
const browser = await chromium.launch(launchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1680, height: 1000 }, deviceScaleFactor: 1.5 });
  await page.goto(server.url);
  await page.getByRole('heading', { name: /was dropped as late/ }).waitFor();
  await page.getByRole('button', { name: 'Apply' }).first().waitFor();
  // The graph may still be moving into place.
  await page.waitForTimeout(1000);
  await page.screenshot({ path: join(root, 'docs', 'screenshot.png') });
} finally {
  await browser.close();
  await server.stop();
  rmSync(home, { recursive: true });
}
