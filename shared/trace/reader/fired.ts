import { memo } from '../../base/memo';
import { NEVER } from '../frames';
import { NO_ENTRY } from '../logs/entries';
import type { NodeReader } from './node-reader';

/** For each entry, the frame of its first result, or of one that it gave before it was saved and restored. */
export const firstFirings = memo((reader: NodeReader): Int32Array => {
  const { entries, firings } = reader;
  const frames = new Int32Array(entries.length).fill(NEVER);
  for (let firing = firings.length - 1; firing >= 0; firing--)
    frames[firings.entry.at(firing)] = firings.frame.at(firing);
  for (let entry = 0; entry < entries.length; entry++) {
    const saved = entries.restoredFrom.at(entry);
    if (saved !== NO_ENTRY && reader.undoneAt(frames[saved]!) === NEVER)
      frames[entry] = Math.min(frames[entry]!, frames[saved]!);
  }
  return frames;
});
