import TinyQueue from 'tinyqueue';
import type { Scheduled } from '../operator/context';

/** The order of things within one instant. */
export const Phase = {
  Faults: 0,
  Expiries: 1,
  Records: 2,
  Ticks: 3,
  Timers: 4,
  Barriers: 5,
  Drain: 6,
} as const;
export type Phase = (typeof Phase)[keyof typeof Phase];

interface Action extends Scheduled {
  phase: Phase;
  rank: number;
  tie: number;
  run: () => void;
}

function inOrder(a: Action, b: Action): number {
  if (a.at !== b.at) return a.at - b.at;
  if (a.phase !== b.phase) return a.phase - b.phase;
  return a.rank !== b.rank ? a.rank - b.rank : a.tie - b.tie;
}

/** Simulated processing time. It jumps from one action to the next, so a silence costs nothing. */
export class Clock {
  private actions = new TinyQueue<Action>([], inOrder);
  private made = 0;
  private until = Infinity;

  constructor(public now: number) {}

  /** Within a phase, actions go by `rank`, then by `tie` or else as they were scheduled. An overdue one runs now. */
  schedule(at: number, phase: Phase, run: () => void, rank = -Infinity, tie = this.made++): Scheduled {
    const action = { at: Math.max(at, this.now), phase, rank, tie, run, cancelled: false };
    this.actions.push(action);
    return action;
  }

  /** When the next action is due; infinity when none is left. */
  get next(): number {
    while (this.actions.peek()?.cancelled) this.actions.pop();
    return this.actions.peek()?.at ?? Infinity;
  }

  /** Runs the next action; false when none is left by `until`. */
  step(until = Infinity): boolean {
    const { next } = this;
    if (next === Infinity || next > until) return false;
    const action = this.actions.pop()!;
    this.now = action.at;
    this.until = until;
    action.run();
    return true;
  }

  /** Whether the records of an instant would come before any action. */
  isFreeUntil(at: number): boolean {
    const first = this.actions.peek();
    return at <= this.until && (!first || first.at > at || (first.at === at && first.phase > Phase.Records));
  }

  /** Moves on to the records of an instant if no action would come first, which saves scheduling each. */
  skipTo(at: number): boolean {
    if (!this.isFreeUntil(at)) return false;
    this.now = at;
    return true;
  }

  clear(): void {
    this.actions = new TinyQueue<Action>([], inOrder);
  }
}
