import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { MINUTE, SECOND } from '../../../shared/base/duration';
import { built } from '../../host/places';
import { complain } from '../output';

/** A failure later than this is the app's own end, not a launch that did not work. */
const LAUNCH_TIME = 15 * SECOND;

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return process.platform === 'darwin' || process.platform === 'win32' || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/** Runs the desktop app until it is closed. If it cannot start, gives the reason as a sentence. */
export async function openDesktop(
  file: string | undefined,
  tables: readonly string[] = [],
): Promise<string | undefined> {
  if (!hasDisplay()) return 'There is no display for a desktop window.';
  const folder = electronPackage();
  if (folder === undefined) return 'Electron is not installed.';
  const binary = binaryIn(folder) ?? download(folder);
  if (binary === undefined) return "Electron's binary could not be downloaded.";

  // Terminals inside Electron-based editors set this, and it would turn the binary into plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const started = performance.now();
  const app = spawn(
    binary,
    [built.app, ...(file ? [file] : []), ...tables.map((table) => `--table=${table}`)],
    {
      env,
      stdio: ['ignore', 'inherit', 'pipe'],
    },
  );
  let log = '';
  app.stderr.on('data', (text: Buffer) => (log = (log + text.toString()).slice(-4000)));
  const [code, signal] = await once(app, 'close').catch((error: Error) => [1, (log = error.message)]);
  if (code === 0 || signal === 'SIGINT' || signal === 'SIGTERM') return undefined;
  const lastWords = log.trim().split('\n').at(-1) || `exit ${code ?? signal}`;
  if (performance.now() - started > LAUNCH_TIME) {
    complain(`The desktop app ended unexpectedly (${lastWords}). Unsaved work comes back at the next start.`);
    process.exitCode = 1;
    return undefined;
  }
  return /sandbox/i.test(log)
    ? 'This system does not let an unpackaged Electron set up its sandbox.'
    : `Electron did not start (${lastWords}).`;
}

function electronPackage(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return undefined;
  }
}

function binaryIn(folder: string): string | undefined {
  const pointer = join(folder, 'path.txt');
  const binary = existsSync(pointer) ? join(folder, 'dist', readFileSync(pointer, 'utf8').trim()) : undefined;
  return binary !== undefined && existsSync(binary) ? binary : undefined;
}

/** The installer says only "fetch failed". Loaded ahead of it, this tells why. */
const TELL_CAUSE = `
  import { subscribe } from 'node:diagnostics_channel';
  subscribe('undici:client:connectError', ({ error }) => console.error('No connection:', error.message || error.code));`;

/** The installer shows its own progress and errors. */
function download(folder: string): string | undefined {
  complain('Downloading Electron for the desktop window. This happens once; --browser does without it.');
  const given = process.env;
  const env = {
    ...given,
    HTTPS_PROXY: given.HTTPS_PROXY || given.npm_config_https_proxy || given.npm_config_proxy,
    HTTP_PROXY: given.HTTP_PROXY || given.npm_config_proxy,
    NO_PROXY: given.NO_PROXY || given.npm_config_noproxy,
    // Without this it ignores the three above.
    ELECTRON_GET_USE_PROXY: 'true',
  };
  const { error } = spawnSync(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(TELL_CAUSE)}`, join(folder, 'install.js')],
    { env, stdio: ['ignore', process.stderr, 'inherit'], timeout: 10 * MINUTE },
  );
  if (error) complain(`The download was given up (${error.message}).`);
  return binaryIn(folder);
}
