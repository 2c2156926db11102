import { spawnSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { cli, startServer } from '../../scripts/built.mjs';

/** Runs the built command to its end, in a scratch folder. */
export function tidemark(files: { folder: string }, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], {
    cwd: files.folder,
    env: { ...process.env, TIDEMARK_HOME: `${files.folder}/home` },
    encoding: 'utf8',
    maxBuffer: Infinity,
    timeout: 300_000,
  });
  return { status, stdout, stderr };
}

/** Starts a command that serves the app, for as long as the running test lasts. */
export async function serving(files: { folder: string }, args = ['serve'], options = {}) {
  const server = await startServer(args, { home: `${files.folder}/home`, cwd: files.folder, ...options });
  onTestFinished(() => server.stop());
  return server;
}
