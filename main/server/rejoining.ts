// How a page that outlived its server finds the next one. The token changes at each start, and the
// page must not hand a lasting secret to whatever listens on the port meanwhile. So the server
// publishes its token sealed, with a key that only pages which were once let in have.

import { createCipheriv, randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NONCE_BYTES } from '../../shared/protocol/rejoining';
import type { Workspace } from '../host/workspace';

const KEY_BYTES = 32;
const PORTS = 'ports';
const MOST_PORTS = 8;

/** The same for every server of this user. Where the home folder cannot keep it, it lasts for this one. */
export async function rejoinKey(home: string): Promise<Uint8Array> {
  const [path, fresh] = [join(home, 'rejoin.key'), randomBytes(KEY_BYTES)];
  const kept = await readFile(path).catch(() => undefined);
  if (kept?.length === KEY_BYTES) return kept;
  await mkdir(home, { recursive: true })
    .then(() => writeFile(path, fresh, { mode: 0o600 }))
    .catch(() => {});
  return fresh;
}

export function sealed(root: string, key: Uint8Array, additionalData: string): Uint8Array {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(additionalData));
  return Buffer.concat([nonce, cipher.update(root), cipher.final(), cipher.getAuthTag()]);
}

/** The ports that servers took by themselves, on which their pages may still wait. */
export async function usualPorts({ settings }: Workspace): Promise<number[]> {
  const kept = await settings.read(PORTS);
  return Array.isArray(kept) ? kept.filter((port) => typeof port === 'number') : [];
}

export async function notePort(workspace: Workspace, port: number): Promise<void> {
  const ports = [...new Set([port, ...(await usualPorts(workspace))])].slice(0, MOST_PORTS);
  // A home folder that cannot be written must not stop the server.
  await workspace.settings.write(PORTS, ports).catch(() => {});
}
