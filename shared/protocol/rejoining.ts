// What a page and a restarted server agree on. main/server/rejoining.ts says why.

/** Under the token: the key. */
export const KEY_PATH = '/rejoin-key';
/** Open to all: a nonce, then the token under AES-GCM with the port as its additional data. */
export const SEALED_PATH = '/rejoin';
export const NONCE_BYTES = 12;
