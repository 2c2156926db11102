import { Phase, type Scheduled } from './clock';
import { Operator } from '../operator/operator';
import { Timers } from '../operator/timers';

export interface Snapshot<State> {
  held: State[];
  eventTimers: [number, State][];
  clockTimers: [number, State][];
}

/**
 * An operator with state and timers by key. `State` is plain data, one piece of it owning each
 * timer, so that snapshots and a restore at another parallelism need no code in a subclass.
 */
export abstract class KeyedOperator<State extends { key: number }> extends Operator {
  private eventTimers = new Timers<State>();
  private clockTimers = new Timers<State>();
  private alarm?: Scheduled;

  protected abstract held(): Iterable<State>;

  /** Takes back a piece of state from a snapshot, and reopens its entries in the log. */
  protected abstract adopt(state: State): void;

  protected abstract onEventTimer(state: State, time: number): void;

  protected onClockTimer(_state: State, _time: number): void {}

  /** As in Flink it fires when the watermark next moves, even if it is due already. */
  protected setEventTimer(time: number, state: State): void {
    this.eventTimers.set(time, state);
  }

  protected setClockTimer(time: number, state: State): void {
    this.clockTimers.set(time, state);
    this.setAlarm();
  }

  /** Gives restored state new entries in the log. */
  protected reopen(restored: readonly { entry: number }[]): void {
    for (const each of restored) each.entry = this.context.log.entries.reopen(this.context.frame, each.entry);
  }

  override onWatermark(watermark: number): void {
    this.eventTimers.fireUpTo(watermark, (state, time) => this.onEventTimer(state, time));
    if (watermark !== Infinity) return;
    // The job is ending, and does not wait for the clock.
    this.clockTimers = new Timers();
    if (this.alarm) this.alarm.cancelled = true;
  }

  override snapshot(): Snapshot<State> {
    return structuredClone({
      held: [...this.held()],
      eventTimers: this.eventTimers.all(),
      clockTimers: this.clockTimers.all(),
    });
  }

  override restore(snapshots: readonly unknown[]): void {
    const owned = ({ key }: State): boolean => this.context.owns(key);
    for (const saved of snapshots as Snapshot<State>[]) {
      const { held, eventTimers, clockTimers } = structuredClone({
        held: saved.held.filter(owned),
        eventTimers: saved.eventTimers.filter(([, state]) => owned(state)),
        clockTimers: saved.clockTimers.filter(([, state]) => owned(state)),
      });
      for (const state of held) this.adopt(state);
      for (const [time, state] of eventTimers) this.setEventTimer(time, state);
      for (const [time, state] of clockTimers) this.setClockTimer(time, state);
    }
  }

  private setAlarm(): void {
    const { clock, node } = this.context;
    const next = this.clockTimers.next;
    if (next === undefined || (this.alarm && this.alarm.at <= Math.max(next, clock.now))) return;
    if (this.alarm) this.alarm.cancelled = true;
    const ring = (): void => {
      this.alarm = undefined;
      this.clockTimers.fireUpTo(clock.now, (state, time) => this.onClockTimer(state, time));
      this.setAlarm();
    };
    this.alarm = clock.schedule(next, Phase.Timers, ring, node.index);
  }
}
