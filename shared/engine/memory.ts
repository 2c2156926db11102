import { BadInput } from '../base/problem';

/** Only the host can tell how much memory is left. It says which limit is all but reached, as in "its heap of 2 GB". */
export const memory: { shortage: () => string | undefined } = { shortage: () => undefined };

/** A refusal that says nothing of the job itself. */
export class Shortage extends BadInput {
  constructor(limit: string) {
    super({ message: outOfMemory(limit) });
  }
}

export const outOfMemory = (limit: string): string =>
  `This needs more memory than Tidemark has here: ${limit}. Use fewer rows or keys, or give it more.`;

/** The refusal for an allocation that the system did not grant. Any other error is given back as it is. */
export function orShortage(error: unknown): unknown {
  const isDenied = error instanceof RangeError && /allocation failed/i.test(error.message);
  return isDenied ? new Shortage('the system would give no more') : error;
}
