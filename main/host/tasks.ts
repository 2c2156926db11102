import { setImmediate as nextTurn } from 'node:timers/promises';
import { BadInput } from '../../shared/base/problem';
import type { Progress, Work } from '../../shared/base/work';
import { orShortage } from '../../shared/engine/memory';
import { refusal, type Outcome, type Ticket } from '../../shared/protocol/host';

/** About the longest that a query waits behind one task, in milliseconds. */
const SLICE = 8;
/** Also how long work goes unreported, so that a quick rerun shows no progress bar. */
const REPORT_EVERY = 100;

/** Drives any number of `Work`s by turns, and lets messages in between. */
export class Tasks {
  readonly #active = new Map<Ticket, Work<unknown>>();

  constructor(private readonly report: (ticket: Ticket, progress: Progress) => void) {}

  async drive<Result>(ticket: Ticket, begin: () => Work<Result>): Promise<Outcome<Result>> {
    let work: Work<Result> | undefined;
    try {
      work = begin();
      this.#active.set(ticket, work);
      let reported = performance.now();
      while (this.#active.get(ticket) === work) {
        const pause = performance.now() + SLICE;
        let step = work.next();
        while (!step.done && performance.now() < pause) step = work.next();
        if (step.done) return { status: 'done', value: step.value };
        if (performance.now() - reported >= REPORT_EVERY) {
          reported = performance.now();
          this.report(ticket, step.value);
        }
        await nextTurn();
      }
      // Runs its `finally` blocks, which close files.
      work.return(undefined as Result);
      return { status: 'cancelled' };
    } catch (thrown) {
      const error = orShortage(thrown);
      if (error instanceof BadInput) return refusal(error.problem);
      throw error;
    } finally {
      if (this.#active.get(ticket) === work) this.#active.delete(ticket);
    }
  }

  cancel(ticket: Ticket): void {
    this.#active.delete(ticket);
  }
}
