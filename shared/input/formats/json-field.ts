import type { Value } from '../../base/values';
import { NULL, type Column } from '../table/column';
import type { Literal } from './literal';

/** The kind of a cell whose value is in `parsed`. */
export const PARSED = -1;

/** The way from one value of an object to the next, or from its start to the first. */
interface Step {
  literal: Literal;
  isFirst: boolean;
  field: Field;
}

/** A place in the objects of a file, and the cell that the latest of them had there. */
export class Field {
  /** The scan that last met it. */
  met = 0;
  kind = NULL;
  number = NaN;
  start = 0;
  end = 0;
  parsed: Value = null;
  readonly fields = new Map<string, Field>();
  /** All that its objects have had. */
  readonly steps: Step[] = [];
  /** Which of them its latest object began with, and which of its parent's came after it. */
  first = 0;
  next = 0;
  /** For a field whose value may be JSON within a string: the place of that. */
  within: Field | undefined = undefined;

  constructor(
    /** Undefined if its value is not kept. */
    readonly column: Column | undefined,
    /** Makes the field of a name, unless a row with that name is for `JSON.parse`. */
    readonly find = (name: string): Field | undefined => fieldFor(column, name),
  ) {}
}

export function fieldFor(parent: Column | undefined, name: string): Field | undefined {
  const column = parent?.children.get(name);
  return parent && !column ? undefined : new Field(column);
}
