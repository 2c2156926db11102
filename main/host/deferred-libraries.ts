import { createRequire } from 'node:module';

/** Takes the place of each `libraries()` in the build, so that a command does not start by parsing what it may never use. */
export function deferred(file: string): () => unknown {
  let loaded: unknown;
  return () => (loaded ??= createRequire(import.meta.url)(`./${file}`) as unknown);
}
