import { fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import { BadInput } from '../../shared/base/problem';
import { shorten } from '../../shared/base/words';
import type { Progress } from '../../shared/base/work';
import { built } from '../host/places';

const HOW_TO_GET =
  'This needs Java 17 and Maven on the PATH. Get them with "sudo apt install openjdk-17-jdk maven", "brew install openjdk@17 maven" or from adoptium.net and maven.apache.org. Nothing else in Tidemark needs them.';

export interface Watching {
  onProgress: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** Runs a program to its end, and gives its last lines. The signal ends it, and all that it started. */
export function runProgram(
  folder: string,
  command: readonly string[],
  onLine: (line: string) => void,
  signal?: AbortSignal,
): Promise<{ ok: boolean; lines: string[] }> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve({ ok: false, lines: [] });
    const child = fork(built.mavenKeeper, command, {
      cwd: folder,
      execArgv: [],
      silent: true,
      detached: true,
    });
    signal?.addEventListener('abort', () => child.stdin!.destroy());
    const lines: string[] = [];
    for (const input of [child.stdout!, child.stderr!]) {
      createInterface({ input }).on('line', (line) => {
        if (lines.push(line) > 400) lines.shift();
        onLine(line);
      });
    }
    child.on('error', () => resolve({ ok: false, lines }));
    child.on('close', (status) => resolve({ ok: status === 0, lines }));
  });
}

export function maven(
  folder: string,
  args: readonly string[],
  onLine: (line: string) => void,
  signal?: AbortSignal,
): ReturnType<typeof runProgram> {
  return runProgram(folder, ['mvn', '--batch-mode', ...args], onLine, signal);
}

/** Gives the home folder of the Java that Maven runs on. */
export async function requireJava(signal?: AbortSignal): Promise<string | undefined> {
  const { ok, lines } = await maven('.', ['--version'], () => {}, signal);
  const [, version, home] = /Java version: (?:1\.)?(\d+)(?:.*, runtime: (.+))?/.exec(lines.join('\n')) ?? [];
  if (!ok) throw new BadInput({ message: `Maven could not be started. ${HOW_TO_GET}` });
  if (Number(version) < 17) throw new BadInput({ message: `Maven runs on Java ${version}. ${HOW_TO_GET}` });
  return home;
}

/** Turns the lines of Maven and of a replay into progress. */
export function following(onProgress: Watching['onProgress']): (line: string) => void {
  return (line) => {
    const percent = /^Replayed (\d+)%/.exec(line)?.[1];
    if (percent) onProgress({ doing: 'Running on Flink', done: Number(percent) / 100 });
    else if (line.includes('Downloading from'))
      onProgress({ doing: 'Downloading Flink, which is needed once', done: 0 });
  };
}

export function causeIn(lines: readonly string[]): string {
  const cause =
    lines.findLast((line) => line.startsWith('Caused by:')) ??
    lines.find((line) => /^\[ERROR\] (?!COMPILATION|Tests run|Errors)\S|^Error\b|OutOfMemory/.test(line));
  return shorten(cause?.replace(/^(Caused by:|\[ERROR\]) /, '') ?? 'It gave no reason.', 500);
}
