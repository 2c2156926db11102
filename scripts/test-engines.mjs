// "npm run test:engines": exported jobs and captures, on real Flink and Kafka. It needs Java 17 and Maven.

import { spawnSync } from 'node:child_process';
import { ensureChromium, ensurePackages, npm } from './setup.mjs';

if (spawnSync('mvn', ['--version'], { shell: process.platform === 'win32' }).status !== 0) {
  console.error('These tests need Java 17 and Maven, as from "sudo apt install openjdk-17-jdk maven".');
  process.exit(1);
}
ensurePackages();
await ensureChromium();
npm(['run', 'build']);
npm([
  'exec',
  '--',
  'vitest',
  'run',
  '--root',
  '.',
  '--config',
  'e2e/real-engines/vitest.config.ts',
  ...process.argv.slice(2),
]);
