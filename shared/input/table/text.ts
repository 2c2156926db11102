// Node and browsers both have these.
declare const TextDecoder: new (
  encoding: string,
  options?: { ignoreBOM?: boolean },
) => { decode(bytes?: Uint8Array, options?: { stream: boolean }): string };
declare const TextEncoder: new () => { encode(text: string): Uint8Array };

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/** Windows-1252 from 0x80 to 0x9f. Some versions of Node decode it as Latin-1, which lacks these. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function encode(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Writes `text` at `start`, and gives where it ends. For short ASCII a loop is faster than the encoder. */
export function encodeInto(text: string, bytes: Uint8Array, start: number): number {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f) {
      const encoded = encode(text);
      bytes.set(encoded, start);
      return start + encoded.length;
    }
    bytes[start + i] = code;
  }
  return start + text.length;
}

/** UTF-8 where the bytes are that, else Windows-1252. Accents are composed, so that equal words are equal keys. */
export function decode(bytes: Uint8Array, start = 0, end = bytes.length): string {
  const part = bytes.subarray(start, end);
  const text = utf8.decode(part);
  const broken = text.includes('\ufffd') && !part.some((_, i) => isReplacementCharacter(part, i));
  if (!broken) return text.length === part.length ? text : text.normalize();
  return Array.from(part, (byte) => WINDOWS_1252[byte - 0x80] ?? String.fromCharCode(byte)).join('');
}

function isReplacementCharacter(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === 0xef && bytes[at + 1] === 0xbf && bytes[at + 2] === 0xbd;
}

/** Turns successive chunks of UTF-16 into UTF-8. */
export function fromUtf16(encoding: 'utf-16le' | 'utf-16be'): (chunk: Uint8Array) => Uint8Array {
  const decoder = new TextDecoder(encoding);
  return (chunk) => encode(decoder.decode(chunk, { stream: true }));
}
