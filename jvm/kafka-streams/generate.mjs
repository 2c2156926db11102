// Runs seeded pipelines through real Kafka Streams and writes them as cases. Needs Java 17 and Maven.
// Usage: npm run cases:kafka-streams [-- COUNT [FILE]]

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pipelineFor } from './pipelines.mjs';

const here = fileURLToPath(new URL('.', import.meta.url));
const [count = '120', file = join(here, '../../cases/kafka-streams.jsonl')] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'tidemark-kafka-'));
const pipelines = join(scratch, 'pipelines.jsonl');
const lines = Array.from({ length: Number(count) }, (_, index) => JSON.stringify(pipelineFor(index + 1)));
writeFileSync(pipelines, lines.join('\n'));

const { status, error } = spawnSync('mvn', ['--batch-mode', '--quiet', 'compile', 'exec:java'], {
  cwd: here,
  stdio: 'inherit',
  shell: process.platform === 'win32',
  env: { MAVEN_OPTS: '-Xmx1g', ...process.env, PIPELINES: pipelines, CASES: resolve(file), STATE: scratch },
});
rmSync(scratch, { recursive: true });
if (error)
  console.error(`Maven could not be started (${error.message}). Install Java 17 and Maven, and try again.`);
else if (status === 0) console.log(`Wrote ${count} cases to ${resolve(file)}.`);
process.exitCode = status ?? 1;
