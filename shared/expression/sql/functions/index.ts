import { ARRAYS } from './arrays';
import { CLOCK } from './clock';
import { CONDITIONAL } from './conditional';
import { DATE_FORMATS } from './date-formats';
import { DATES } from './dates';
import { nameOf, type Definition } from './define';
import { ENCODINGS } from './encodings';
import { JSON_READERS } from './json';
import { JSON_BUILDERS } from './json-builders';
import { MAPS } from './maps';
import { NUMBERS } from './numbers';
import { PRINTF } from './printf';
import { RANDOM } from './random';
import { REGEXES } from './regexes';
import { TEXT } from './text';
import { TEXT_SEARCH } from './text-search';
import { URLS } from './urls';

export interface SqlFunction extends Definition {
  /** Its section of the reference. */
  group: string;
}

const GROUPS: Readonly<Record<string, readonly Definition[]>> = {
  Conditions: CONDITIONAL,
  Text: [...TEXT, PRINTF],
  'Searching and splitting text': TEXT_SEARCH,
  'Regular expressions': REGEXES,
  JSON: [...JSON_READERS, ...JSON_BUILDERS],
  URLs: URLS,
  'Codes and hashes': ENCODINGS,
  Numbers: NUMBERS,
  Chance: RANDOM,
  'Dates and times': [...DATES, ...DATE_FORMATS],
  'The clock': CLOCK,
  'Arrays and maps': [...ARRAYS, ...MAPS],
};

export const SQL_FUNCTIONS: Readonly<Record<string, SqlFunction>> = Object.fromEntries(
  Object.entries(GROUPS).flatMap(([group, definitions]) =>
    definitions.map((definition) => [nameOf(definition), { ...definition, group }]),
  ),
);
