// "npm run screenshot": the README's picture, which is the app's first screen.

import { copyFileSync } from 'node:fs';
import { ensureChromium, npm } from './setup.mjs';

await ensureChromium();
npm(['run', 'build']);
npm(['exec', '--', 'node', 'scripts/look.mjs', '--out', 'test-results/look']);
copyFileSync('test-results/look/light-1600.png', 'docs/screenshot.png');
