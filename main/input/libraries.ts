import * as bundled from './bundled-libraries';

/** The libraries that only some files need. Call it at the last moment: the build loads them only then. See vite.config.ts. */
export function libraries(): typeof bundled {
  return bundled;
}
