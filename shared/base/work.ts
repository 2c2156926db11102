export interface Progress {
  /** What is being done, such as "Reading payments.csv". */
  doing: string;
  /** From 0 to 1. */
  done: number;
}

/**
 * Long work that pauses every few milliseconds to report progress. Whoever drives it can answer
 * queries between pauses, and cancels it by not resuming.
 */
export type Work<Result> = Generator<Progress, Result, void>;

export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Work that is done already. */
// oxlint-disable-next-line require-yield
export function* ready<Result>(result: Result): Work<Result> {
  return result;
}

/** Runs `work` as part `index` of `parts` equal parts of a larger job. With no `doing`, it says that itself. */
export function* asPart<Result>(
  work: Work<Result>,
  doing: string | undefined,
  index: number,
  parts: number,
): Work<Result> {
  try {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
      yield { doing: doing ?? step.value.doing, done: (index + step.value.done) / parts };
    }
  } finally {
    // If the larger job is cancelled, so is the part.
    work.return(undefined as Result);
  }
}

/** Work that says so before it starts, and all the while. */
export function* saying<Result>(doing: string, work: Work<Result>): Work<Result> {
  yield { doing, done: 0 };
  return yield* asPart(work, doing, 0, 1);
}
