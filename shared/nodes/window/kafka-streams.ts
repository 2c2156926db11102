import type { Accumulator } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import { assignerFor } from '../../operator/windows/assigners';
import { overlapOf } from '../../operator/windows/overlap';
import { windowOperator } from '../../operator/windows/overlapping-windows';
import type { WindowRules } from '../../operator/windows/rules';
import type { Window } from '../../operator/windows/stores';
import { closeTrigger, everyRecordTrigger } from '../../operator/windows/triggers';
import { FiredBy } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import { PaneBacklog, Panes } from './panes';
import type { WindowNode } from './type';

class StreamsBacklog extends PaneBacklog {
  override foldInto(window: Window<Accumulator>, from: number): void {
    let newest = window.newest!;
    for (let row = from; row < this.times.length; row++) newest = Math.max(newest, this.times[row]!);
    window.newest = newest;
    super.foldInto(window, from);
  }
}

/** Panes at the time of their newest record. */
class StreamsPanes extends Panes {
  /** Undefined unless its windows are sessions. */
  private readonly gap?: number;

  constructor(node: WindowNode, context: OperatorContext) {
    super(node, context);
    const shape = node.settings.window;
    this.gap = shape.kind === 'session' ? shape.gap : undefined;
  }

  override add(window: Window<Accumulator>, record: number, order: number): void {
    const time = this.context.records.time(record);
    window.newest = this.gap === undefined ? Math.max(window.newest ?? time, time) : window.end - this.gap;
    // The one case with no tombstone: the session is a single instant, before the record and after it.
    if (window.shown && window.newest === window.start) window.shown = [];
    super.add(window, record, order);
  }

  override backlog(): PaneBacklog {
    return new StreamsBacklog(this.aggregator, this.context);
  }
}

/** A windowed aggregation with no cache, suppressed until its windows close unless it emits `updates`. */
export function streamsWindows(node: WindowNode, updates: boolean, context: OperatorContext): Operator {
  const shape = node.settings.window;
  const assign = assignerFor(shape);
  const overlap = overlapOf(shape);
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
    overlap: overlap && { ...overlap, first: (time) => Math.max(0, overlap.first(time)) },
    merges: sessions,
    trigger: updates ? everyRecordTrigger : closeTrigger('event', FiredBy.Watermark),
    // A session's update begins with a tombstone for each session that it replaces.
    retracts: updates && sessions,
    domain: 'event',
    completeAt: 0,
    lateness: 0,
    // A session that closes at this very instant is still taken, and leaves at once.
    limitAt: sessions ? 1 : 0,
  };
  const operator: Operator = windowOperator(rules, new StreamsPanes(node, context), context);
  // The suppression buffer is ordered by key within an end, which decides what is late downstream.
  const { keys } = context;
  operator.timerOrder = (a: Entry, b: Entry) => (keys.text(a.key) < keys.text(b.key) ? -1 : 1);
  return operator;
}
