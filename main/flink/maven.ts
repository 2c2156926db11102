import { fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import { BadInput } from '../../shared/base/problem';
import { built } from '../host/places';

const HOW_TO_GET =
  'This needs Java 17 and Maven on the PATH. Get them with "sudo apt install openjdk-17-jdk maven", "brew install openjdk@17 maven" or from adoptium.net and maven.apache.org. Nothing else in Tidemark needs them.';

/** Runs Maven to its end, and gives its last lines. The signal ends it, and all that it started. */
export function maven(
  folder: string,
  args: readonly string[],
  onLine: (line: string) => void,
  signal?: AbortSignal,
): Promise<{ ok: boolean; lines: string[] }> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve({ ok: false, lines: [] });
    const child = fork(built.mavenKeeper, ['--batch-mode', ...args], {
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

export async function requireJava(signal?: AbortSignal): Promise<void> {
  const { ok, lines } = await maven('.', ['--version'], () => {}, signal);
  const version = /Java version: (?:1\.)?(\d+)/.exec(lines.join('\n'))?.[1];
  if (!ok) throw new BadInput({ message: `Maven could not be started. ${HOW_TO_GET}` });
  if (Number(version) < 17) throw new BadInput({ message: `Maven runs on Java ${version}. ${HOW_TO_GET}` });
}
