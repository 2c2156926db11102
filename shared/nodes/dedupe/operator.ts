import type { OperatorContext } from '../../operator/context';
import type { KeyedState } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import {
  afterUpdates,
  sparkTimeOf,
  type Operators,
  type Plan,
  type Planning,
  type Refusal,
} from '../../operator/plan';
import type { GraphNode } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { dedupe } from './type';

type DedupeSettings = (typeof dedupe)['settings'];

interface Rules {
  /** The watermark at which a record's own time is over. Its time to live counts from there. */
  limitOf(records: OperatorContext['records'], record: number): number;
  /** Whether a record that comes after that is dropped, known key or not. */
  dropsLate: boolean;
}

const TAKES_ALL: Rules = { limitOf: (records, record) => records.time(record) + 1, dropsLate: false };
/** `dropDuplicates`, or with a time to live `dropDuplicatesWithinWatermark`. Both drop late rows. */
const SPARK: Rules = { limitOf: sparkTimeOf, dropsLate: true };

class Dedupe implements Operator {
  /** A key's first record, from when that passes until its time to live is over. */
  private readonly seen: KeyedState<Entry>;

  constructor(
    private readonly ttl: number,
    private readonly rules: Rules,
    private readonly context: OperatorContext,
  ) {
    this.seen = context.state('seen', (first, { entry }) => entry(first));
  }

  onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const limit = this.rules.limitOf(context.records, record);
    if (this.rules.dropsLate && limit <= context.watermark) return context.dropLate(record, { limit });
    if (this.seen.has(key)) return context.reject(Fate.Duplicate);
    const expires = limit + this.ttl;
    if (expires > context.watermark) {
      const time = context.records.time(record);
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
  rules = TAKES_ALL,
): Plan<OperatorContext> {
  return { create: (context) => new Dedupe(ttl, rules, context) };
}

function sparkRefusal(node: GraphNode<DedupeSettings>, job: Planning): Refusal | undefined {
  if (node.settings.ttl === undefined) return undefined;
  if (node.stream.watermarked) return afterUpdates(node, job);
  return {
    message:
      'Spark needs a watermark to forget a key, and refuses dropDuplicatesWithinWatermark without one. Put a watermark node upstream, or remove the time to live.',
    setting: ['ttl'],
  };
}

export const dedupeOperators: Operators<DedupeSettings> = {
  flink: (node) => plan(node),
  spark: (node, job) => sparkRefusal(node, job) ?? plan(node, SPARK),
  'kafka-streams': (node) => plan(node),
  // With no watermark, a time to live works by taking the rows in order.
  batch: (node) => ({
    ...plan(node),
    ...(node.settings.ttl === undefined ? { carriesOver: 'live' } : { sortsByTime: true }),
  }),
};
