import { parse, stringify } from 'devalue';
import { isRow } from '../base/values';

// JSON would mangle errors, typed arrays, undefined and an infinite watermark.

const reducers = {
  Error: (value: unknown) => value instanceof Error && [value.message, value.stack],
  // A user's column may have any name, and devalue refuses this one.
  Entries: (value: unknown) => isRow(value) && Object.hasOwn(value, '__proto__') && Object.entries(value),
};

const revivers = {
  Error: ([message, stack]: [string, string | undefined]) => Object.assign(new Error(message), { stack }),
  Entries: (entries: [string, unknown][]) => Object.fromEntries(entries),
};

/** How calls between renderer and host travel, as options of a birpc channel. */
export const codec = {
  serialize: (message: unknown): string => stringify(message, reducers),
  deserialize: (text: string): unknown => parse(text, revivers),
  /** None: a run may take minutes, and a dialog waits for a person. */
  timeout: -1,
};
