import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import type { Parts, Spread, Task } from '../../shared/base/threads';
import { asPart, type Progress, type Work } from '../../shared/base/work';
import { Claims, type Answer, type Invitation } from './claims';
import { addressLimit } from './memory';
import { built } from './places';

/** In milliseconds: how long threads with no task keep their memory, and one wait for an answer. */
const [IDLE, WAIT] = [10_000, 2];

export interface ThreadOptions {
  script?: string;
  /** Besides the thread that asks. */
  most?: number;
  /**
   * For how many milliseconds of a task the last of them stays out. At first V8 keeps a core busy compiling, and
   * each new thread brings that work again, so a brief task is over sooner without it.
   */
  lastWaits?: number;
  /** How many milliseconds without a sign of life make it do a claimed part itself. */
  patience?: number;
}

/**
 * Lends other threads to work that cannot await. The thread that asks does parts too, and any that another
 * fails at or dies over, so threads change nothing but the time that a task takes.
 */
export class Threads {
  private readonly workers = new Set<Worker>();
  private readonly options: Required<ThreadOptions>;
  private tasks = 0;
  private idle?: NodeJS.Timeout;

  constructor({
    script = built.thread,
    // Each thread reserves hundreds of megabytes of addresses, and Node dies if it gets none.
    most = addressLimit() < Infinity ? 0 : availableParallelism() - 1,
    lastWaits = 2500,
    patience = 3000,
  }: ThreadOptions = {}) {
    this.options = { script, most, lastWaits, patience };
  }

  readonly spread: Spread = (task) => this.share(task);

  private start(wanted: number): Worker[] {
    while (this.workers.size < wanted) {
      const worker = new Worker(this.options.script, { execArgv: [] });
      const forget = (): void => void this.workers.delete(worker);
      this.workers.add(worker.on('error', forget).on('exit', forget));
      worker.unref();
    }
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.tasks === 0 && this.stop(), IDLE).unref();
    return [...this.workers].slice(0, wanted);
  }

  stop(): void {
    for (const worker of this.workers) void worker.terminate();
    this.workers.clear();
  }

  private *share<Result>({ name, params, parts, helpers }: Task<unknown, Result>): Work<Result[]> {
    const claims = new Claims();
    const { most, lastWaits, patience } = this.options;
    const ports: MessagePort[] = [];
    const invite = (wanted: number): void => {
      for (const worker of this.start(wanted).slice(ports.length)) {
        const { port1, port2: port } = new MessageChannel();
        worker.postMessage({ name, params, claims: claims.memory, port } satisfies Invitation, [port]);
        ports.push(port1);
      }
    };
    const began = performance.now();
    let total = Infinity;
    const inviteMore = (): void => {
      const mayJoin = performance.now() - began >= lastWaits && total - claims.claimed > 1;
      const wanted = Math.min(helpers, mayJoin ? most : most - 1);
      if (wanted > ports.length) invite(wanted);
    };
    this.tasks++;
    try {
      const listed = yield* watching(parts, inviteMore);
      total = listed.length;
      return yield* watching(gather(listed, claims, ports, patience), inviteMore);
    } finally {
      claims.end();
      for (const port of ports) port.close();
      this.tasks--;
      this.idle?.refresh();
    }
  }
}

/** Calls `look` before the work begins, and with its progress at each pause. */
function* watching<Result>(work: Work<Result>, look: (progress?: Progress) => void): Work<Result> {
  look();
  try {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
      look(step.value);
      yield step.value;
    }
  } finally {
    work.return(undefined as Result);
  }
}

function* gather<Result>(
  parts: Parts<Result>,
  claims: Claims,
  ports: readonly MessagePort[],
  patience: number,
): Work<Result[]> {
  const answers = new Map<number, Answer & { error?: unknown }>();
  const receive = (): void => {
    for (const port of ports)
      for (let got; (got = receiveMessageOnPort(port));)
        answers.set((got.message as Answer).part, got.message as Answer);
  };
  let latest: Progress = { doing: 'Working', done: 0 };
  function* doHere(part: number): Work<Result> {
    receive();
    const work = asPart(parts[part]!(), undefined, Math.min(answers.size, parts.length - 1), parts.length);
    return yield* watching(work, (progress) => (latest = progress ?? latest));
  }

  for (let part = claims.claim(); part < parts.length; part = claims.claim()) {
    try {
      answers.set(part, { part, result: yield* doHere(part) });
    } catch (error) {
      // An earlier part may yet fail too, and that comes first.
      answers.set(part, { part, error });
      break;
    }
  }

  const results: Result[] = [];
  let [pulse, heard] = [claims.pulse, performance.now()];
  for (const part of parts.keys()) {
    for (receive(); !answers.has(part) && performance.now() - heard < patience; receive()) {
      claims.awaitAnswer(WAIT);
      if (claims.pulse !== pulse) [pulse, heard] = [claims.pulse, performance.now()];
      yield latest;
    }
    const answer = answers.get(part) ?? { part };
    if ('error' in answer) throw answer.error;
    results.push('result' in answer ? (answer.result as Result) : yield* doHere(part));
  }
  return results;
}

export const threads = new Threads();
