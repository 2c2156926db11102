import { briefMemo } from '../base/memo';
import type { Scheduled, TimerService } from '../operator/context';
import type { Cell, Codec, References, StoredState } from '../operator/keyed-state';
import type { Operator } from '../operator/operator';
import { keyOfOwner, Timers, type Timer, type TimerOwner } from '../operator/timers';
import type { GraphNode } from '../schema/graph';
import type { TimeDomain } from '../schema/node-type';
import { copyOf } from '../trace/recorder/entry-recorder';
import { Phase, type Clock } from './clock';

/** A subtask's keyed state and timers. Nothing in it is shared with a running operator. */
export interface KeyedSnapshot {
  /** By name. */
  states: Map<string, { codec: Codec<unknown>; cells: Cell<unknown>[] }>;
  timers: Record<TimeDomain, Timer[]>;
}

/** A snapshot with its values copied, and its keys, entries and records renamed. */
export function translated(
  { states, timers }: KeyedSnapshot,
  references: References,
  keyOf: (key: number) => number = (key) => key,
): KeyedSnapshot {
  const copy = ([time, owner]: Timer): Timer => [
    time,
    typeof owner === 'number' ? keyOf(owner) : references.entry(owner),
  ];
  return {
    states: new Map(
      Array.from(states, ([name, { codec, cells }]) => [
        name,
        {
          codec,
          cells: cells.map(({ key, window, value }) => ({
            key: keyOf(key),
            window,
            value: codec(value, references),
          })),
        },
      ]),
    ),
    timers: { event: timers.event.map(copy), processing: timers.processing.map(copy) },
  };
}

/** Holds one subtask's keyed state, and fires its timers. */
export class StateBackend implements TimerService {
  private readonly states = new Map<string, { codec: Codec<unknown>; state: StoredState<unknown> }>();
  private readonly timers = { event: new Timers(), processing: new Timers() };
  /** Wakes it for its first processing-time timer. */
  private alarm: Scheduled | undefined = undefined;
  private phase: Phase = Phase.Timers;

  constructor(
    private readonly clock: Clock,
    private readonly node: GraphNode,
    private readonly operator: () => Operator,
  ) {}

  register<T, State extends StoredState<T>>(name: string, state: State, codec: Codec<T>): State {
    this.states.set(name, { state, codec: codec as Codec<unknown> });
    return state;
  }

  set(domain: TimeDomain, time: number, owner: TimerOwner): void {
    this.timers[domain].set(time, owner);
    if (domain === 'processing') this.setAlarm();
  }

  delete(domain: TimeDomain, time: number, owner: TimerOwner): void {
    this.timers[domain].delete(time, owner);
    if (domain === 'processing') this.setAlarm();
  }

  fireFirst(): void {
    this.phase = Phase.Expiries;
  }

  advance(watermark: number): void {
    this.fireUpTo('event', watermark);
    if (watermark !== Infinity) return;
    // The job is ending, and does not wait for the clock.
    this.timers.processing = new Timers();
    this.setAlarm();
  }

  snapshot(): KeyedSnapshot {
    const live: KeyedSnapshot = {
      states: new Map(
        Array.from(this.states, ([name, { codec, state }]) => [name, { codec, cells: [...state.cells()] }]),
      ),
      timers: { event: this.timers.event.all(), processing: this.timers.processing.all() },
    };
    return translated(live, { entry: briefMemo(copyOf), record: (record) => record });
  }

  restore({ states, timers }: KeyedSnapshot, references: References, owns: (key: number) => boolean): void {
    for (const [name, { codec, cells }] of states) {
      const { state } = this.states.get(name)!;
      for (const cell of cells)
        if (owns(cell.key))
          state.put({ key: cell.key, window: cell.window, value: codec(cell.value, references) });
    }
    for (const domain of ['event', 'processing'] as const) {
      for (const [time, owner] of timers[domain]) {
        if (owns(keyOfOwner(owner)))
          this.set(domain, time, typeof owner === 'number' ? owner : references.entry(owner));
      }
    }
  }

  private fireUpTo(domain: TimeDomain, limit: number): void {
    const { next } = this.timers[domain];
    if (next === undefined || next > limit) return;
    const operator = this.operator();
    this.timers[domain].fireUpTo(
      limit,
      (time, owner) => operator.onTimer!(domain, time, owner),
      operator.timerOrder?.bind(operator),
    );
  }

  private setAlarm(): void {
    const { clock, alarm } = this;
    const { next } = this.timers.processing;
    if (alarm && next !== undefined && alarm.at === Math.max(next, clock.now)) return;
    if (alarm) alarm.cancelled = true;
    const ring = (): void => {
      this.alarm = undefined;
      this.fireUpTo('processing', clock.now);
      this.setAlarm();
    };
    this.alarm = next === undefined ? undefined : clock.schedule(next, this.phase, ring, this.node.index);
  }
}
