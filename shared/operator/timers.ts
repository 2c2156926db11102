import TinyQueue from 'tinyqueue';
import type { Entry } from '../trace/recorder/entry-recorder';

/** Whose timer it is: a key's, or one window's. */
export type TimerOwner = number | Entry;

export function keyOfOwner(owner: TimerOwner): number {
  return typeof owner === 'number' ? owner : owner.key;
}

export type Timer = [time: number, owner: TimerOwner];

/** Timers by time, then in order of creation. An owner has at most one at each time. */
export class Timers {
  /** Many times have one timer, and a set would take several times its memory. */
  private readonly due = new Map<number, TimerOwner | Set<TimerOwner>>();
  /** It may still have a time whose timers were all deleted. */
  private readonly times = new TinyQueue<number>();

  get next(): number | undefined {
    while (this.times.length > 0 && !this.due.has(this.times.peek()!)) this.times.pop();
    return this.times.peek();
  }

  set(time: number, owner: TimerOwner): void {
    const due = this.due.get(time);
    if (due instanceof Set) due.add(owner);
    else if (due === undefined) {
      this.due.set(time, owner);
      this.times.push(time);
    } else if (due !== owner) this.due.set(time, new Set([due, owner]));
  }

  delete(time: number, owner: TimerOwner): void {
    const due = this.due.get(time);
    if (due instanceof Set ? due.delete(owner) && due.size === 0 : due === owner) this.due.delete(time);
  }

  /** Fires all that are due, those too that are set meanwhile. One that is deleted meanwhile does not fire. */
  fireUpTo(
    limit: number,
    fire: (time: number, owner: TimerOwner) => void,
    order?: (a: TimerOwner, b: TimerOwner) => number,
  ): void {
    for (let time = this.next; time !== undefined && time <= limit; time = this.next) {
      let due = this.due.get(time)!;
      if (order && due instanceof Set) this.due.set(time, (due = new Set([...due].sort(order))));
      for (const owner of due instanceof Set ? due : [due]) {
        this.delete(time, owner);
        fire(time, owner);
      }
    }
  }

  all(): Timer[] {
    return [...this.due].flatMap(([time, due]) =>
      Array.from(due instanceof Set ? due : [due], (owner): Timer => [time, owner]),
    );
  }
}
