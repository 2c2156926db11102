import type { TimeDomain } from '../../schema/node-type';
import { FiredBy } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { Fire, Trigger, TriggerContext } from '../trigger';

const ON_TIME: Fire = { timing: 'on-time', cause: FiredBy.Watermark };
const LATE: Fire = { timing: 'late', cause: FiredBy.LateRecord };

/** What a trigger with no state and no timers of its own has. */
const STATELESS = {
  onOpen: () => STATELESS,
  onElement: () => undefined,
  onTimer: () => undefined,
  clear() {},
};

/** Flink's `EventTimeTrigger`: on time when the watermark reaches the window's last millisecond, then late for each record. */
export const eventTimeTrigger: Trigger<{
  /** Whether its timer is set. After a restart, a record sets it again in a window that had fired. */
  armed: boolean;
}> = {
  firesWhenDue: true,
  onlyWaits: true,
  onOpen: () => ({ armed: false }),
  onElement(window, state, context) {
    if (window.due! <= context.watermark) return LATE;
    if (state.armed) return undefined;
    // The operator has set one at its expiry.
    if (window.due !== window.expires) context.timers.set('event', window.due!, window);
    state.armed = true;
    return undefined;
  },
  onTimer(window, state, domain, time) {
    if (!state.armed || domain !== 'event' || time !== window.due) return undefined;
    state.armed = false;
    return ON_TIME;
  },
  clear: (window, _state, { timers }) => timers.delete('event', window.due!, window),
};

/** Fires once, as the window is removed. */
export function closeTrigger(clock: TimeDomain, cause: FiredBy): Trigger {
  const fire: Fire = { timing: 'on-time', cause };
  return {
    ...STATELESS,
    firesWhenDue: true,
    onlyWaits: true,
    onTimer: (window, _state, domain, time) => (domain === clock && time === window.due ? fire : undefined),
  };
}

/** Kafka Streams with no cache and no suppression. */
export const everyRecordTrigger: Trigger = {
  ...STATELESS,
  firesWhenDue: false,
  onElement: () => ({ timing: 'early', cause: FiredBy.EachRecord }),
};

/** Spark's update mode. A timer that is always overdue fires when the batch ends, and gives the watermark. */
export const changedInBatchTrigger: Trigger = {
  ...STATELESS,
  firesWhenDue: false,
  onElement: (window, _state, { timers }) => {
    timers.set('event', -Infinity, window);
    return undefined;
  },
  onTimer: (window, _state, _domain, time, { watermark }) =>
    time === -Infinity
      ? { timing: window.end <= watermark ? 'on-time' : 'early', cause: FiredBy.ChangedInBatch }
      : undefined,
};

interface Early {
  /** Records that are in no pane yet. */
  fresh: number;
  /** When its early timer is due; infinity with none. Cleared by any pane. */
  earlyAt: number;
  /** Whether it has had an on-time or late pane, after which no early one comes. */
  fired: boolean;
}

/** Adds the early panes of the Dataflow model to a trigger, whose windows are timed by `clock`. */
export function withEarlyFirings(
  main: Trigger,
  clock: TimeDomain,
  { count: rows = Infinity, after = Infinity }: { count?: number; after?: number },
): Trigger<Early> {
  // A window has one timer at a time of a clock, and the one that removes it must not be deleted with this.
  const needsTimer = (window: Entry, at: number): boolean =>
    at < (clock === 'processing' ? window.expires : Infinity);

  function setTimer(window: Entry, state: Early, at: number, { timers }: TriggerContext): void {
    if (needsTimer(window, state.earlyAt)) timers.delete('processing', state.earlyAt, window);
    state.earlyAt = at;
    if (needsTimer(window, at)) timers.set('processing', at, window);
  }

  function fired(window: Entry, state: Early, fire: Fire, context: TriggerContext): Fire {
    setTimer(window, state, Infinity, context);
    state.fresh = 0;
    state.fired ||= fire.timing !== 'early';
    return fire;
  }

  return {
    firesWhenDue: main.firesWhenDue,
    onOpen(window, merged, context) {
      const fresh = merged.reduce((sum, part) => sum + part.fresh, 0);
      const state = { ...main.onOpen(window, merged, context), fresh, earlyAt: Infinity, fired: false };
      setTimer(window, state, Math.min(...merged.map((part) => part.earlyAt)), context);
      return state;
    },
    onElement(window, state, context) {
      const fire = main.onElement(window, state, context);
      if (fire) return fired(window, state, fire, context);
      state.fresh++;
      if (state.fired) return undefined;
      if (state.fresh >= rows)
        return fired(window, state, { timing: 'early', cause: FiredBy.EarlyCount }, context);
      if (state.earlyAt === Infinity) setTimer(window, state, context.now + after, context);
      return undefined;
    },
    onTimer(window, state, domain, time, context) {
      const early = domain === 'processing' && time === state.earlyAt;
      const fire =
        main.onTimer(window, state, domain, time, context) ??
        (early ? { timing: 'early', cause: FiredBy.EarlyTimer } : undefined);
      return fire && fired(window, state, fire, context);
    },
    clear(window, state, context) {
      main.clear(window, state, context);
      setTimer(window, state, Infinity, context);
    },
  };
}
