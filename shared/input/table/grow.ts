type Numbers = Uint8Array | Uint32Array | Float64Array;

/** In bytes. A smaller array is quick to copy to another thread. */
const WORTH_SHARING = 2 ** 20;

/**
 * V8 does not count shared memory, and would let dropped tables pile up. So each block has a twin that it does
 * count, which is never written to and so takes no memory.
 */
const twins = new WeakMap<SharedArrayBuffer, ArrayBuffer>();

function sharedMemory(bytes: number): SharedArrayBuffer {
  const memory = new SharedArrayBuffer(bytes);
  twins.set(memory, new ArrayBuffer(bytes));
  return memory;
}

/** A copy of `array` with room for `length` items. A large one lies where other threads can read it, if there are any. */
export function grown<T extends Numbers>(array: T, length: number): T {
  const bytes = length * array.BYTES_PER_ELEMENT;
  const isShared = bytes >= WORTH_SHARING && typeof SharedArrayBuffer === 'function';
  const buffer = isShared ? sharedMemory(bytes) : new ArrayBuffer(bytes);
  const larger = new (array.constructor as new (buffer: ArrayBufferLike) => T)(buffer);
  larger.set(array);
  return larger;
}
