// Browsers and Node both have these, and the shared code is compiled with the types of neither.
declare const TextEncoder: new () => { encode(text: string): Uint8Array };
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };
declare const btoa: (binary: string) => string;
declare const atob: (base64: string) => string;

export const utf8Bytes = (text: string): Uint8Array => new TextEncoder().encode(text);
export const utf8Text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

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
