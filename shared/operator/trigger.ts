import type { TimeDomain } from '../schema/node-type';
import type { FiredBy } from '../trace/decisions';
import type { Entry } from '../trace/recorder/entry-recorder';
import type { Timing } from '../trace/records';
import type { OperatorContext } from './context';

/** A trigger's decision that a window gives a pane now. */
export interface Fire {
  readonly timing: Timing;
  readonly cause: FiredBy;
}

export type TriggerContext = Pick<OperatorContext, 'watermark' | 'now' | 'timers'>;

/**
 * Decides when a window fires, as Flink's does. It holds nothing itself: the operator keeps a `State` for each
 * window, which is flat plain data. The operator also has a timer of its own at `window.expires`.
 */
export interface Trigger<State extends object = object> {
  /** Whether a pane comes when the window's time is up. If not, the window has nothing to wait for. */
  readonly firesWhenDue: boolean;
  /** Whether, after a window's first record, it does nothing until that is due. */
  readonly onlyWaits?: boolean;
  /** The state of a new window, given those of the sessions that it was merged from. */
  onOpen(window: Entry, merged: readonly State[], context: TriggerContext): State;
  onElement(window: Entry, state: State, context: TriggerContext): Fire | undefined;
  onTimer(
    window: Entry,
    state: State,
    domain: TimeDomain,
    time: number,
    context: TriggerContext,
  ): Fire | undefined;
  /** Deletes its timers, when the window is removed or merged away. */
  clear(window: Entry, state: State, context: TriggerContext): void;
}
