// npm runs this after "npm ci", before "npm pack", and when Tidemark is installed from git.

import { undoLinkToClone } from './global-git-install.mjs';
import { ensureBuilt, ensurePackages } from './setup.mjs';

ensurePackages();
ensureBuilt();
undoLinkToClone();
