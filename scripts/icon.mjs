// Draws build/icon.png, from which electron-builder makes each system's icon, out of build/icon.svg.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { root } from './built.mjs';
import { launchOptions } from './chromium.mjs';

const browser = await chromium.launch(launchOptions());
const page = await browser.newPage({ viewport: { width: 1024, height: 1024 } });
await page.setContent(`<body style="margin: 0">${readFileSync(join(root, 'build/icon.svg'), 'utf8')}`);
await page.screenshot({ path: join(root, 'build/icon.png'), omitBackground: true });
await browser.close();
