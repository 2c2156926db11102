import type { Work } from '../base/work';
import type { Detail } from '../engine/run';
import { NotRecorded } from '../trace/column';

/** Does each piece of work on runs of some detail, until one asks for more. That one and the rest get it all. */
export function atLeast(detail: Detail): <Result>(work: (detail: Detail) => Work<Result>) => Work<Result> {
  return function* (work) {
    try {
      return yield* work(detail);
    } catch (error) {
      if (!(error instanceof NotRecorded) || detail === 'all') throw error;
      return yield* work((detail = 'all'));
    }
  };
}
