// The files that a write fills before it renames them. A killed writer cannot remove its own, so the next one does.

import { createHash, randomBytes } from 'node:crypto';
import { lstat, readdir, unlink } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { DAY } from '../../shared/base/duration';
import { isDead } from './processes';

/** A process id means nothing to another machine that shares the folder. */
const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
/** Earlier versions named no writer. */
const NAME = /^\.tidemark-(?:([\da-f]{8})-(\d+)-)?[\da-f]{12}\.tmp$/;

export function temporaryIn(folder: string): string {
  return join(folder, `.tidemark-${MACHINE}-${process.pid}-${randomBytes(6).toString('hex')}.tmp`);
}

/** Removes those whose writer is dead, or has not touched them for a day. What it may not remove, it leaves. */
export async function sweepTemporaries(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(
    names
      .filter((name) => NAME.test(name))
      .map(async (name) => {
        const [, machine, writer] = NAME.exec(name)!;
        const path = join(folder, name);
        const orphaned = machine === MACHINE && isDead(Number(writer));
        if (orphaned || Date.now() - (await lstat(path)).mtimeMs > DAY) await unlink(path);
      }),
  );
}
