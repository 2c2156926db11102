// Node and browsers both have these.
declare const TextDecoder: new (
  encoding: string,
  options?: { ignoreBOM?: boolean },
) => { decode(bytes?: Uint8Array, options?: { stream: boolean }): string };
declare const TextEncoder: new () => { encode(text: string): Uint8Array };

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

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

/** UTF-8 as text. Accents are composed, so that equal words are equal keys. */
export function decode(bytes: Uint8Array, start = 0, end = bytes.length): string {
  const part = bytes.subarray(start, end);
  const text = utf8.decode(part);
  return text.length === part.length ? text : text.normalize();
}

/** Turns successive chunks in an encoding into UTF-8. */
export function toUtf8(encoding: string): (chunk: Uint8Array) => Uint8Array {
  if (encoding === 'utf-8') return (chunk) => chunk;
  const decoder = new TextDecoder(encoding);
  return (chunk) => encode(decoder.decode(chunk, { stream: true }));
}

/** Bytes are read several at a time, so a view must go on for this many past the last that counts. */
export const SLACK = 8;

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
