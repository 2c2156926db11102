import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { BadInput } from '../../shared/base/problem';
import type { Ending } from '../../shared/export/verify/judge';
import type { ChangeWrite } from '../../shared/export/compare/results';
import type { ScriptCheck } from '../../shared/export/verify/script';
import type { Agreement } from '../../shared/export/verify/verdict';
import { onDisk } from '../host/disk';
import { harness } from './harness';
import { causeIn, following, runProgram, type Watching } from './maven';

const JAVA_OPTIONS = [
  // Most of a run is its start, and after that its threads take turns.
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-XX:+ExitOnOutOfMemoryError',
  '-Dfile.encoding=UTF-8',
  ...['lang', 'util'].map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`),
];

async function writesIn(file: string): Promise<ChangeWrite[]> {
  const writes: ChangeWrite[] = [];
  let rest = '';
  for await (const piece of createReadStream(file, 'utf8')) {
    const lines = (rest + (piece as string)).split('\n');
    rest = lines.pop()!;
    for (const line of lines) writes.push(JSON.parse(line) as ChangeWrite);
  }
  return writes;
}

/** Runs scripts in turn on one local Flink cluster. */
export async function verifyScripts(
  checks: readonly ScriptCheck[],
  watching: Watching,
): Promise<Agreement[]> {
  const { java, classpath } = await harness(watching);
  const folder = await onDisk('The folder could not be written.', tmpdir(), () =>
    mkdtemp(join(tmpdir(), 'tidemark-flink-')),
  );
  try {
    // In a file, since they are too long for a command on Windows. Flink's own files go where they are removed too.
    const args = [
      ...JAVA_OPTIONS,
      `-Djava.io.tmpdir=${folder}`,
      '-cp',
      classpath.join(delimiter),
      'job.replay.ScriptMain',
      ...checks.keys(),
    ];
    await onDisk('The rows could not be written for Flink.', folder, async () => {
      await writeFile(join(folder, 'arguments'), args.map((arg) => JSON.stringify(String(arg))).join('\n'));
      for (const [job, { files }] of checks.entries()) {
        await mkdir(join(folder, `${job}`));
        for (const [name, pieces] of Object.entries(files))
          await writeFile(join(folder, `${job}`, name), pieces);
      }
    });
    watching.onProgress({ doing: 'Starting Flink', done: 0 });
    const { lines } = await runProgram(
      folder,
      [java, '@arguments'],
      following(watching.onProgress),
      watching.signal,
    );
    const agreements: Agreement[] = [];
    for (const [job, check] of checks.entries()) {
      const ending = await readFile(join(folder, `${job}`, 'ending.json'), 'utf8').catch(() =>
        Promise.reject(
          new BadInput({
            message: `Flink did not run to its end, so nothing was checked: ${causeIn(lines)}`,
          }),
        ),
      );
      agreements.push(
        check.judge(JSON.parse(ending) as Ending, await writesIn(join(folder, `${job}`, 'writes.jsonl'))),
      );
    }
    return agreements;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
