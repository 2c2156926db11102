import type { OperatorContext } from '../../operator/context';
import { FiredBy } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import { assignerFor } from './assigners';
import type { Window } from './stores';
import { closeTrigger, everyRecordTrigger } from './triggers';
import type { WindowNode } from './type';
import { WindowOperator, type WindowRules } from './window-operator';

/** A windowed aggregation with no cache, suppressed until its windows close unless it emits `updates`. */
export class StreamsWindows extends WindowOperator {
  /** Undefined unless its windows are sessions. */
  private readonly gap?: number;

  constructor(node: WindowNode, updates: boolean, context: OperatorContext) {
    const shape = node.settings.window;
    const assign = assignerFor(shape);
    const sessions = shape.kind === 'session';
    const rules: WindowRules = {
      // No window starts before 1970, and the earliest comes first.
      assign:
        shape.kind === 'hopping'
          ? (time) =>
              assign(time)
                .filter(({ start }) => start >= 0)
                .reverse()
          : assign,
      trigger: updates ? everyRecordTrigger : closeTrigger('event', FiredBy.Watermark),
      // A session's update begins with a tombstone for each session that it replaces.
      mode: updates && sessions ? 'retracting' : 'accumulating',
      domain: 'event',
      completeAt: 0,
      lateness: 0,
      // A session that closes at this very instant is still taken, and leaves at once.
      limitAt: sessions ? 1 : 0,
    };
    super(node, rules, context);
    this.gap = sessions ? shape.gap : undefined;
  }

  /** The suppression buffer is ordered by key within an end, which decides what is late downstream. */
  timerOrder(a: Entry, b: Entry): number {
    const { keys } = this.context;
    return keys.text(a.key) < keys.text(b.key) ? -1 : 1;
  }

  protected override add(window: Window, record: number): void {
    const time = this.context.records.time(record);
    window.newest =
      this.gap === undefined ? Math.max(window.newest ?? time, time) : window.entry.end - this.gap;
    // The one case with no tombstone: the session is a single instant, before the record and after it.
    if (window.shown && window.newest === window.start) window.shown = [];
    super.add(window, record);
  }
}
