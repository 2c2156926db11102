import { totalmem } from 'node:os';
import { parentPort } from 'node:worker_threads';
import type { Parts } from '../../shared/base/threads';
import type { Work } from '../../shared/base/work';
import { Claims, type Answer, type Invitation } from './claims';

type Listing = Work<Parts<unknown>>;

/** By the name of a task, what lists its parts. It may load its code first. */
export type TaskTable = Readonly<Record<string, (params: never) => Listing | Promise<Listing>>>;

/** Each thread holds a run of its own, so once the process has this many bytes, the others leave it to the first. */
const MOST_MEMORY = Math.min(2 ** 31, totalmem() / 4, (process.constrainedMemory() || Infinity) / 4);
const STEPS_PER_MEMORY_CHECK = 64;

class GivenUp extends Error {}

/** Makes this thread help with each task that it is invited to. */
export function help(tasks: TaskTable): void {
  parentPort!.on('message', (invitation: Invitation) => void join(tasks, invitation));
}

async function join(tasks: TaskTable, { name, params, claims: memory, port }: Invitation): Promise<void> {
  const claims = new Claims(memory);
  const send = (answer: Answer): void => {
    port.postMessage(answer);
    claims.answered();
  };
  let part: number | undefined;
  try {
    const parts = drive(await tasks[name]!(params as never), claims);
    while ((part = claims.claim()) < parts.length) send({ part, result: drive(parts[part]!(), claims) });
  } catch {
    // The thread that asked does the part again, and meets any error itself.
    if (part !== undefined) send({ part });
  }
}

function drive<Result>(work: Work<Result>, claims: Claims): Result {
  for (let steps = 0; ; steps++) {
    const isFull = steps % STEPS_PER_MEMORY_CHECK === 0 && process.memoryUsage.rss() > MOST_MEMORY;
    if (claims.isOver || isFull) {
      work.return(undefined as Result);
      throw new GivenUp();
    }
    const step = work.next();
    if (step.done) return step.value;
    claims.beat();
  }
}
