import { readFileSync } from 'node:fs';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { memory } from '../../shared/engine/memory';

const MEGABYTE = 2 ** 20;
/** The heap's limit includes the space for young objects, which what lasts cannot use. */
const YOUNG = 48 * MEGABYTE;
/** What the process may take between two looks, and to print its result. */
const RESERVE = 160 * MEGABYTE;

const sizeText = (bytes: number): string =>
  bytes < 2 ** 30 ? `${Math.round(bytes / MEGABYTE)} MB` : `${Number((bytes / 2 ** 30).toFixed(1))} GB`;

/** A number from what Linux says of this process; infinity if it says none. */
function fromProc(file: string, pattern: RegExp): number {
  try {
    return Number(pattern.exec(readFileSync(`/proc/self/${file}`, 'latin1'))?.[1] ?? Infinity);
  } catch {
    return Infinity;
  }
}

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}

function heapShortage(): string | undefined {
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  const room = limit - YOUNG;
  if (used < 0.88 * room) return undefined;
  collectGarbage();
  if (getHeapStatistics().used_heap_size < 0.78 * room) return undefined;
  return `a heap of ${sizeText(room)}, which NODE_OPTIONS=--max-old-space-size sets for the command line`;
}

/** In bytes, as `ulimit -v` sets it. */
export const addressLimit = (): number => fromProc('limits', /^Max address space +(\d+)/m);

/** Has runs refused while there is still room to say so. Past either limit, Node dies with a stack trace. */
export function watchMemory(): void {
  let addresses: number | undefined;
  memory.shortage = () => {
    addresses ??= addressLimit();
    const isNear =
      addresses < Infinity && 1024 * fromProc('status', /^VmSize:\s+(\d+)/m) > addresses - RESERVE;
    return isNear ? `${sizeText(addresses)}, which ulimit -v sets` : heapShortage();
  };
}
