import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BadInput } from '../../shared/base/problem';
import { shorten } from '../../shared/base/words';
import type { Progress } from '../../shared/base/work';
import type { FlinkProject, Write } from '../../shared/export/flink';
import { agreementOf } from '../../shared/export/flink/agreement';
import type { Agreement } from '../../shared/export/flink/verdict';
import type { Run } from '../../shared/trace/reader/run';
import { writeFolder } from '../host/disk';
import { maven, requireJava } from './maven';

export interface Verification {
  /** The folder of a project that was exported earlier, and may have been changed. By default a fresh one is used. */
  folder?: string;
  onProgress: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** Runs a project's test on a local Flink cluster, and holds its writes against the replay. */
export async function verify(
  { files, notes, replay }: FlinkProject & { replay: Run },
  { folder: given, onProgress, signal }: Verification,
): Promise<Agreement> {
  await requireJava(signal);
  const folder = given ?? (await mkdtemp(join(tmpdir(), 'tidemark-flink-')));
  const report = join(folder, 'target', 'replay.jsonl');
  try {
    if (given === undefined) await writeFolder(folder, files);
    else
      await readFile(join(folder, 'pom.xml')).catch(() =>
        Promise.reject(
          new BadInput({ file: folder, message: 'This is no exported project: it has no pom.xml.' }),
        ),
      );
    await rm(report, { force: true });
    onProgress({ doing: 'Building the job', done: 0 });
    const follow = (line: string): void => {
      const percent = /^Replayed (\d+)%/.exec(line)?.[1];
      if (percent) onProgress({ doing: 'Running on Flink', done: Number(percent) / 100 });
      else if (line.includes('Downloading from'))
        onProgress({ doing: 'Downloading Flink, which is needed once', done: 0 });
    };
    const { lines } = await maven(folder, ['test', '-Dtest=ReplayTest'], follow, signal);
    const text = await readFile(report, 'utf8').catch(() =>
      Promise.reject(new BadInput({ message: `The job did not run to its end: ${causeIn(lines)}` })),
    );
    const [head, ...writes] = text
      .trim()
      .split('\n')
      .map((line): unknown => JSON.parse(line));
    return { ...agreementOf(replay, (head as { flink: string }).flink, writes as Write[]), notes };
  } finally {
    if (given === undefined) await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function causeIn(lines: readonly string[]): string {
  const cause =
    lines.findLast((line) => line.startsWith('Caused by:')) ??
    lines.find((line) => /^\[ERROR\] (?!COMPILATION|Tests run|Errors)\S/.test(line));
  return shorten(cause?.replace(/^(Caused by:|\[ERROR\]) /, '') ?? 'Maven gave no reason.', 500);
}
