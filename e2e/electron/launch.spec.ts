import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { _electron as electron, expect, test } from '@playwright/test';
import { hasDisplay } from '../../main/cli/launch/desktop';
import { dist, root } from '../../scripts/built.mjs';

/** The release workflow names the packaged app here, and then nothing is skipped. */
const packaged = process.env.TIDEMARK_APP;

test('the desktop app starts, replays the example and answers its menu', async () => {
  const downloaded = existsSync(join(root, 'node_modules', 'electron', 'path.txt'));
  test.skip(!packaged && !downloaded, 'Electron\'s binary is not here. "npx install-electron" downloads it.');
  test.skip(!packaged && !hasDisplay(), 'There is no display. Run the tests under xvfb-run.');

  const home = mkdtempSync(join(tmpdir(), 'tidemark-'));
  const app = await electron.launch({
    ...(packaged ? { executablePath: resolve(packaged) } : { args: [join(dist, 'main', 'app.js')] }),
    env: { ...process.env, TIDEMARK_HOME: home },
  });
  try {
    const page = await app.firstWindow();
    // A frame can only be narrated once the worker has run the example.
    await page.getByRole('slider', { name: 'Frame' }).press('End');
    await expect(page.getByRole('status', { name: 'Narration' })).toHaveText(/\d/);
    expect(page.url()).toBe('tidemark://app/');
    expect(await page.evaluate(() => 'require' in window || 'process' in window)).toBe(false);

    await app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('export-mermaid').click());
    await expect(page.getByRole('dialog')).toContainText('Mermaid');
  } finally {
    await app.close();
    rmSync(home, { recursive: true, force: true });
  }
});
