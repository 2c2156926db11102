// Takes screenshots of the built app in both themes, at 1280×720 and 1600×1000.
// Usage: node scripts/look.mjs [FILE] [--out FOLDER] [--steps MODULE]
// MODULE's default export gets the Playwright page, and may click and type before the pictures are taken.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { startServer } from './built.mjs';
import { launchOptions } from './chromium.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: 'test-results/look' }, steps: { type: 'string' } },
});
const steps = values.steps && (await import(pathToFileURL(values.steps).href)).default;

async function look(browser, viewport) {
  const home = mkdtempSync(join(tmpdir(), 'tidemark-'));
  const server = await startServer(['serve', ...positionals], { home });
  const page = await browser.newPage({ viewport });
  try {
    page.on('pageerror', (error) => console.error(error));
    page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
    await page.goto(server.url);
    // A pipeline that cannot run has no frames, and is worth a picture too.
    const scrubber = page.getByRole('slider', { name: 'Frame' });
    await scrubber.waitFor({ timeout: 10_000 }).catch(() => console.error('No replay has appeared.'));
    await steps?.(page);
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      await page.waitForTimeout(700);
      const path = join(values.out, `${colorScheme}-${viewport.width}.png`);
      await page.screenshot({ path });
      console.log(path);
    }
  } finally {
    await server.stop();
    await page.close();
    rmSync(home, { recursive: true });
  }
}

const browser = await chromium.launch(launchOptions());
try {
  await look(browser, { width: 1280, height: 720 });
  await look(browser, { width: 1600, height: 1000 });
} finally {
  await browser.close();
}
