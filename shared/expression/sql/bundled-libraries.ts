export { md5, sha1 } from '@noble/hashes/legacy.js';
export { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
export { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
export { RE2JS, RE2JSSyntaxException } from 're2js';
