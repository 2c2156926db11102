import { BadInput } from '../base/problem';
import { madeUpTable } from './declared/made-up';
import { generateTable } from './generate';
import type { Loader } from './loader';
import { originOf, readEvents } from './read-events';
import { inlineTable } from './table/inline-table';

/** Loads the sources that need no disk: inline and generated rows. It keeps nothing. */
export const inlineLoader: Loader = {
  *table(source) {
    const origin = originOf(source);
    if ('events' in origin) return inlineTable(origin.events);
    if ('generate' in origin) return yield* generateTable(origin.generate);
    if ('madeUp' in origin) return madeUpTable(source);
    const message = 'Files cannot be read here. Use inline or generated rows.';
    throw new BadInput({ file: origin.file, setting: ['file'], message });
  },
  *events(source) {
    return yield* readEvents(yield* inlineLoader.table(source), source);
  },
};
