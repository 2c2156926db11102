import { gunzipSync } from 'node:zlib';
import { badFile, inMemory, type ByteSource } from '../../shared/input/formats/format';
import { LIMITS, MEGABYTE } from '../../shared/input/limits';

/** The files inside a packed one, told by its content. Undefined for any other. */
export function unpack(source: ByteSource): ByteSource[] | undefined {
  const [first, second] = source.slice(0, 2);
  if (first !== 0x1f || second !== 0x8b) return undefined;
  const { unpackedBytes, smallUnpackedBytes, expansion } = LIMITS;
  const maxOutputLength = Math.min(unpackedBytes, Math.max(smallUnpackedBytes, source.size * expansion));
  try {
    return [inMemory(source.name, gunzipSync(source.slice(0, source.size), { maxOutputLength }))];
  } catch (error) {
    const isLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    const cause = isLarge
      ? `unpacks to more than ${Math.ceil(maxOutputLength / MEGABYTE)} MB`
      : 'is cut short or damaged';
    throw badFile(source, `This gzip file ${cause}.`);
  }
}
