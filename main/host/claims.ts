import type { MessagePort } from 'node:worker_threads';

/** What a thread is sent to join in a task. */
export interface Invitation {
  name: string;
  params: unknown;
  claims: SharedArrayBuffer;
  port: MessagePort;
}

/** What it sends back for each part that it has claimed. One that it gave up has no `result`. */
export interface Answer {
  part: number;
  result?: unknown;
}

const [NEXT, OVER, PULSE, ANSWERS] = [0, 1, 2, 3];

/** How the threads of a task share out its parts, with no message and no event loop. */
export class Claims {
  private readonly cells: Int32Array;

  constructor(readonly memory = new SharedArrayBuffer(16)) {
    this.cells = new Int32Array(memory);
  }

  /** The first part that nobody has taken. It may lie past the last. */
  claim(): number {
    return Atomics.add(this.cells, NEXT, 1);
  }

  get claimed(): number {
    return Atomics.load(this.cells, NEXT);
  }

  end(): void {
    Atomics.store(this.cells, OVER, 1);
  }

  get isOver(): boolean {
    return Atomics.load(this.cells, OVER) === 1;
  }

  beat(): void {
    Atomics.add(this.cells, PULSE, 1);
  }

  /** Changes for as long as some other thread gets on with a part. */
  get pulse(): number {
    return Atomics.load(this.cells, PULSE);
  }

  answered(): void {
    Atomics.notify(this.cells, ANSWERS);
  }

  awaitAnswer(milliseconds: number): void {
    Atomics.wait(this.cells, ANSWERS, 0, milliseconds);
  }
}
