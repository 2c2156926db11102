/** Runs tasks one after another, in the order in which they were given. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(task);
    // Its failure is its caller's to report.
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves when all that was given so far is over. */
  async settled(): Promise<void> {
    await this.#last;
  }
}
