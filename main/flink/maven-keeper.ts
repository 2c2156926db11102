// Runs the program in this script's arguments, Maven or Java, and ends it with all its JVMs when standard input closes.
// So a cancellation ends them, and so does the death of the caller, who then can do nothing.
// It must be started detached: to outlive the caller, and to lead a process group.

import { spawn, spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { shellEnv } from 'shell-env';

const windows = process.platform === 'win32';

/** An app started from the Dock or a desktop's menu lacks what the user's profile sets: PATH, JAVA_HOME. */
async function asInTerminal(): Promise<NodeJS.ProcessEnv> {
  const env = await shellEnv();
  return { ...env, PATH: [env.PATH, process.env.PATH].join(delimiter) };
}

process.stdin.resume();
if (!windows) process.stdin.on('close', () => process.kill(-process.pid, 'SIGKILL'));

const env = process.versions.electron ? await asInTerminal() : process.env;
const [program, ...args] = process.argv.slice(2);
const child = spawn(program!, args, {
  env,
  stdio: ['ignore', 'inherit', 'inherit'],
  // There Maven is a batch file. No user's text is among the arguments.
  shell: windows && program === 'mvn',
  windowsHide: true,
})
  .on('error', () => process.exit(1))
  .on('exit', (status) => process.exit(status ?? 1));

// Windows has no process groups.
if (windows) {
  process.stdin.on('close', () =>
    spawnSync('taskkill', ['/pid', `${child.pid}`, '/t', '/f'], { windowsHide: true }),
  );
}
