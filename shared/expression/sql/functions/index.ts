import { CLOCK } from './clock';
import { CONDITIONAL } from './conditional';
import { nameOf, type Definition } from './define';

export interface SqlFunction extends Definition {
  /** Its section of the reference. */
  group: string;
}

const GROUPS: Readonly<Record<string, readonly Definition[]>> = {
  Conditions: CONDITIONAL,
  'The clock': CLOCK,
};

export const SQL_FUNCTIONS: Readonly<Record<string, SqlFunction>> = Object.fromEntries(
  Object.entries(GROUPS).flatMap(([group, definitions]) =>
    definitions.map((definition) => [nameOf(definition), { ...definition, group }]),
  ),
);
