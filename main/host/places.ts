import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where Tidemark keeps drafts, recent files, settings and uploads. */
export function homeFolder(): string {
  const { TIDEMARK_HOME, APPDATA, XDG_CONFIG_HOME } = process.env;
  if (TIDEMARK_HOME) return resolve(TIDEMARK_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Tidemark');
  if (process.platform === 'win32') return join(APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Tidemark');
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'tidemark');
}

// Once built, this code is in some chunk directly under dist/main.
const dist = dirname(dirname(fileURLToPath(import.meta.url)));
// A packaged app keeps its child processes beside its archive, where plain Node can load them.
const unpacked = dist.replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked');

/** The parts of the build that are started or served by their paths. */
export const built = {
  app: join(dist, 'main', 'app.js'),
  worker: join(unpacked, 'main', 'worker.js'),
  thread: join(unpacked, 'main', 'thread.js'),
  mavenKeeper: join(unpacked, 'main', 'maven-keeper.js'),
  preload: join(dist, 'preload', 'preload.cjs'),
  renderer: join(dist, 'renderer'),
};
