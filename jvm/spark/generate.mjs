// Runs seeded pipelines through real Spark and writes them as cases. Needs Java 17, and a Python with PySpark 4.1.
// Usage: [PYTHON=python3] npm run cases:spark [-- COUNT [FILE]]

import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { casesFor } from './pipelines.mjs';

const here = fileURLToPath(new URL('.', import.meta.url));
const [count = '45', file = join(here, '../../cases/spark-boundaries.jsonl')] = process.argv.slice(2);
const cases = casesFor(Number(count));

const { status, error } = spawnSync(process.env.PYTHON ?? 'python3', [join(here, 'harness.py'), file], {
  input: cases.map((each) => JSON.stringify(each)).join('\n'),
  stdio: ['pipe', 'inherit', 'inherit'],
  env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' },
});
if (error)
  console.error(`Python could not be started (${error.message}). Set PYTHON to one that has PySpark.`);
else if (status === 0) console.log(`Wrote ${cases.length} cases to ${resolve(file)}.`);
process.exitCode = status ?? 1;
