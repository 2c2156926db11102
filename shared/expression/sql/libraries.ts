import * as bundled from './bundled-libraries';

/**
 * The libraries that only some functions need. Call it at the last moment: in the build for Node,
 * main/host/sql-libraries.ts takes this file's place, and loads them only then.
 */
export function libraries(): typeof bundled {
  return bundled;
}
