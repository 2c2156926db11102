// The built product, as tests and scripts start it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const dist = resolve(process.env.TIDEMARK_DIST || join(root, 'dist'));
export const cli = join(dist, 'main', 'cli.js');

/** Runs a command that serves the app, such as `['serve', file]`, until `stop` is called. */
export async function startServer(args, { home, cwd, script = cli, env = {} }) {
  const child = spawn(process.execPath, [script, ...args], {
    cwd,
    env: { ...process.env, TIDEMARK_HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const ended = once(child, 'close');
  const [url] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    ended.then(() => Promise.reject(new Error(`The server did not start. Is it built?\n${stderr}`))),
  ]);
  return {
    url,
    pid: child.pid,
    stderr: () => stderr,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await ended;
    },
  };
}
