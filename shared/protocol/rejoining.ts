// What a page and a restarted server agree on. main/server/rejoining.ts says why.

/** Under the token: the key. */
export const KEY_PATH = '/rejoin-key';
/** Open to all, with a challenge as its query: a nonce, then the token under AES-GCM. */
export const SEALED_PATH = '/rejoin';
export const NONCE_BYTES = 12;

/** The seal's additional data. An answer that is replayed, or passed on from another port, does not open. */
export function sealedFor(port: number, challenge: string): string {
  return `${port} ${challenge}`;
}
