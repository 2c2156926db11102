import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './built.mjs';

/**
 * To install from git, npm runs a second "npm install" in a temporary clone. With --global, that one
 * sets the real destination aside and links the clone in its place, and the clone is then deleted.
 * This puts the destination back.
 */
export function undoLinkToClone() {
  const {
    _PACOTE_NO_PREPARE_: inClone,
    npm_config_global: global,
    npm_config_global_prefix: prefix,
  } = process.env;
  if (!inClone || global !== 'true' || !prefix) return;
  const modules = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const destination = join(modules, 'tidemark');
  if (!existsSync(destination) || realpathSync(destination) !== realpathSync(root)) return;
  unlinkSync(destination);
  const aside = readdirSync(modules).find((name) => name.startsWith('.tidemark-'));
  if (aside) renameSync(join(modules, aside), destination);
  else mkdirSync(destination);
}
