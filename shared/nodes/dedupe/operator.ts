import type { OperatorContext } from '../../operator/context';
import type { KeyedState } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import { afterUpdates, type Operators, type Plan } from '../../operator/plan';
import type { GraphNode } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { dedupe } from './type';

type DedupeSettings = (typeof dedupe)['settings'];

class Dedupe implements Operator {
  /** A key's first record, from when that passes until its time to live is over. */
  private readonly seen: KeyedState<Entry>;

  constructor(
    private readonly ttl: number,
    private readonly dropsLate: boolean,
    private readonly context: OperatorContext,
  ) {
    this.seen = context.state('seen', (first, { entry }) => entry(first));
  }

  onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const time = context.records.time(record);
    if (this.dropsLate && time <= context.watermark) return context.dropLate(record, { limit: time });
    if (this.seen.has(key)) return context.reject(Fate.Duplicate);
    const expires = time + this.ttl + 1;
    if (expires > context.watermark) {
      this.seen.set(key, context.entries.keep(record, key, input, time, { expires }));
      context.timers.set('event', expires, key);
    }
    context.emit(record, key);
  }

  onTimer(_domain: TimeDomain, _time: number, key: number): void {
    this.context.entries.close(this.seen.get(key)!, Closing.Expired);
    this.seen.delete(key);
  }
}

function plan(
  { settings: { ttl = Infinity } }: GraphNode<DedupeSettings>,
  dropsLate = false,
): Plan<OperatorContext> {
  return { create: (context) => new Dedupe(ttl, dropsLate, context) };
}

export const dedupeOperators: Operators<DedupeSettings> = {
  flink: (node) => plan(node),
  // With a time to live it is `dropDuplicatesWithinWatermark`.
  spark: (node, job) =>
    node.settings.ttl === undefined ? plan(node) : (afterUpdates(node, job) ?? plan(node, true)),
  'kafka-streams': (node) => plan(node),
  // With no watermark, a time to live works by taking the rows in order.
  batch: (node) => ({ ...plan(node), sortsByTime: node.settings.ttl !== undefined }),
};
