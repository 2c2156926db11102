import { threadId } from 'node:worker_threads';
import { ready } from '../../shared/base/work';

/**
 * A task for tests: each part squares its number, and says whether a helper did. The thread that asks gets no further
 * than its first part until a helper has begun one, which then meets the `mishap`.
 */
export function squares({ count, asker, begun, failing = [], mishap }) {
  const isHelper = threadId !== asker;
  function* square(part) {
    if (isHelper) Atomics.add(begun, 0, 1);
    while (Atomics.load(begun, 0) === 0) yield { doing: 'Waiting', done: 0 };
    if (isHelper && mishap === 'dies') process.exit();
    if (isHelper && mishap === 'throws') throw new Error('Only a helper does this.');
    if (isHelper && mishap === 'runs on')
      for (;;) yield { doing: 'Going on', done: Atomics.add(begun, 1, 1) };
    if (failing.includes(part)) throw new RangeError(`Part ${part} fails.`);
    return { square: part * part, isHelper };
  }
  return ready(Array.from({ length: count }, (_, part) => () => square(part)));
}
