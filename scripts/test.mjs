// "npm test": installs what the checks need, then runs them, the quickest first.

import { ensureChromium, ensurePackages, npm } from './setup.mjs';

ensurePackages();
await ensureChromium();
for (const step of ['format:check', 'lint', 'typecheck', 'build', 'test:unit', 'test:e2e'])
  npm(['run', step]);
