import { libraries } from '../libraries';

// Browsers and Node both have these, and the shared code is compiled with the types of neither.
declare const TextEncoder: new () => { encode(text: string): Uint8Array };
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };
declare const btoa: (binary: string) => string;
declare const atob: (base64: string) => string;

export const utf8Bytes = (text: string): Uint8Array => new TextEncoder().encode(text);
const utf8Text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export const toHex = (text: string): string => libraries().bytesToHex(utf8Bytes(text)).toUpperCase();
export const fromHex = (digits: string): string => utf8Text(libraries().hexToBytes(digits));

export type Hash = 'md5' | 'sha1' | `sha${224 | 256 | 384 | 512}`;

/** In hexadecimal digits. */
export function hashOf(hash: Hash, text: string): string {
  return libraries().bytesToHex(libraries()[hash](utf8Bytes(text)));
}

export function toBase64(text: string): string {
  return btoa(Array.from(utf8Bytes(text), (byte) => String.fromCharCode(byte)).join(''));
}

/** Undefined if it is no Base64. */
export function fromBase64(base64: string): string | undefined {
  if (/\s/.test(base64)) return undefined;
  try {
    return utf8Text(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  } catch {
    return undefined;
  }
}
