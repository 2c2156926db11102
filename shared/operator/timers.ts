import { Heap } from '../base/heap';

/** Timers by time, then in order of creation. None is ever deleted: its owner ignores one that no longer matters. */
export class Timers<Owner> {
  private readonly owners = new Map<number, Owner[]>();
  private readonly times = new Heap<number>((a, b) => a < b);

  get next(): number | undefined {
    return this.times.peek();
  }

  set(time: number, owner: Owner): void {
    const due = this.owners.get(time);
    if (due) return void due.push(owner);
    this.owners.set(time, [owner]);
    this.times.push(time);
  }

  fireUpTo(limit: number, fire: (owner: Owner, time: number) => void): void {
    for (let time = this.next; time !== undefined && time <= limit; time = this.next) {
      const due = this.owners.get(time)!;
      this.owners.delete(time);
      this.times.pop();
      for (const owner of due) fire(owner, time);
    }
  }

  all(): [time: number, owner: Owner][] {
    return [...this.owners].flatMap(([time, due]) => due.map((owner): [number, Owner] => [time, owner]));
  }
}
