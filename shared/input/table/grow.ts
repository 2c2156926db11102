type Numbers = Uint8Array | Uint32Array | Float64Array;

/** In bytes. A smaller array is quick to copy to another thread. */
const WORTH_SHARING = 2 ** 20;

/** A copy of `array` with room for `length` items. A large one lies where other threads can read it, if there are any. */
export function grown<T extends Numbers>(array: T, length: number): T {
  const bytes = length * array.BYTES_PER_ELEMENT;
  const isShared = bytes >= WORTH_SHARING && typeof SharedArrayBuffer === 'function';
  const buffer = isShared ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
  const larger = new (array.constructor as new (buffer: ArrayBufferLike) => T)(buffer);
  larger.set(array);
  return larger;
}
