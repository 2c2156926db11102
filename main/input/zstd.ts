import { LIMITS } from '../../shared/input/limits';
import { libraries } from './libraries';

interface Libzstd {
  memory: { buffer: ArrayBuffer };
  malloc(size: number): number;
  free(at: number): void;
  /** Gives the unpacked size, or an error's number made negative. */
  ZSTD_decompress(to: number, room: number, from: number, size: number): number;
}

/** Why bytes cannot be unpacked, besides damage. The first two are zlib's codes for "cut short" and "past the limit". */
export type Fault = 'Z_BUF_ERROR' | 'ERR_BUFFER_TOO_LARGE' | 'DICTIONARY' | 'WINDOW';

/** By libzstd's numbers. */
const FAULTS: Record<number, Fault> = {
  72: 'Z_BUF_ERROR',
  70: 'ERR_BUFFER_TOO_LARGE',
  32: 'DICTIONARY',
  16: 'WINDOW',
};

export function fault(code: Fault | undefined): Error {
  return Object.assign(new Error(`the bytes cannot be unpacked (${code ?? 'damaged'})`), { code });
}

let spare: Libzstd | undefined;

/** Like zlib's functions: it gives at most `limit` bytes, and an error may have a `Fault` as its code. */
export function unzstd(packed: Uint8Array, limit: number): Uint8Array {
  const imports = { env: { emscripten_notify_memory_growth: (): void => {} } };
  const zstd = spare ?? (new WebAssembly.Instance(libraries().libzstd, imports).exports as Libzstd);
  spare = undefined;
  // Room that is never written to takes no memory.
  const from = zstd.malloc(packed.length + limit);
  if (from === 0) throw fault('ERR_BUFFER_TOO_LARGE');
  new Uint8Array(zstd.memory.buffer).set(packed, from);
  const size = zstd.ZSTD_decompress(from + packed.length, limit, from, packed.length);
  const unpacked = new Uint8Array(zstd.memory.buffer, from + packed.length, Math.max(0, size));
  // An instance never gives memory back, so one that may have used much goes with its result.
  if ((size < 0 ? limit : size) <= LIMITS.smallUnpackedBytes) spare = zstd;
  const result = spare ? unpacked.slice() : unpacked;
  spare?.free(from);
  if (size < 0) throw fault(FAULTS[-size]);
  return result;
}
