import { spawn } from 'node:child_process';
import { BadInput } from '../../../shared/base/problem';
import { errorCode } from '../../host/disk';
import { built, homeFolder } from '../../host/places';
import { Workspace } from '../../host/workspace';
import { serve } from '../../server/server';
import { print } from '../output';
import { hasDisplay } from './desktop';

const PORT_CAUSES: Record<string, string> = { EADDRINUSE: 'is in use', EACCES: 'is not open to this user' };

/** Prints the app's address and gives it. The server then runs until the process is told to stop. */
export async function serveUntilStopped(
  file: string | undefined,
  port: number,
  tables?: string[],
): Promise<string> {
  const server = await serve(new Workspace(homeFolder(), file, tables), built.renderer, port).catch(
    (error: unknown) => {
      const cause = PORT_CAUSES[errorCode(error) ?? ''];
      if (cause === undefined) throw error;
      throw new BadInput({ message: `Port ${port} ${cause}. Choose another, or leave --port out.` });
    },
  );
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => void server.close().then(() => process.exit()));
  }
  await print([server.url, 'Tidemark is at this address, on this machine only. Ctrl+C stops it.']);
  return server.url;
}

/** A failure needs no words: the address has been printed. */
export function openInBrowser(url: string): void {
  if (!hasDisplay()) return;
  const openers: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };
  spawn(openers[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
