import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BadInput } from '../../shared/base/problem';
import type { Write } from '../../shared/export/flink';
import type { ProjectCheck } from '../../shared/export/verify/project';
import type { Agreement } from '../../shared/export/verify/verdict';
import { writeFolder } from '../host/writing';
import { causeIn, following, maven, requireJava, type Watching } from './maven';

async function requireProject(folder: string): Promise<void> {
  for (const [path, message] of [
    ['pom.xml', 'This is no exported project: it has no pom.xml.'],
    [
      'src/test/resources/plan.json',
      'The project lacks its rows, which git ignores. Copy data/ and src/test/resources/ from an export.',
    ],
  ] as const)
    await readFile(join(folder, path)).catch(() => Promise.reject(new BadInput({ file: folder, message })));
}

/** Runs a project's test on a local Flink cluster. `given` is the folder of one that was exported earlier, and may have been changed. */
export async function verifyProject(
  check: ProjectCheck,
  { onProgress, signal }: Watching,
  given?: string,
): Promise<Agreement> {
  await requireJava(signal);
  const folder = given ?? (await mkdtemp(join(tmpdir(), 'tidemark-flink-')));
  const report = join(folder, 'target', 'replay.jsonl');
  try {
    if (given === undefined) await writeFolder(folder, check.files);
    else await requireProject(given);
    await rm(report, { force: true });
    onProgress({ doing: 'Building the job', done: 0 });
    const { lines } = await maven(folder, ['test', '-Dtest=ReplayTest'], following(onProgress), signal);
    const text = await readFile(report, 'utf8').catch(() =>
      Promise.reject(new BadInput({ message: `The job did not run to its end: ${causeIn(lines)}` })),
    );
    const [head, ...writes] = text
      .trim()
      .split('\n')
      .map((line): unknown => JSON.parse(line));
    return check.judge((head as { flink: string }).flink, writes as Write[]);
  } finally {
    if (given === undefined) await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
