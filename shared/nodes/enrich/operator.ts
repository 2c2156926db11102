import {
  emptyList,
  indexAfter,
  insert,
  latestAt,
  mapList,
  sizeOf,
  takeBefore,
  type SortedList,
} from '../../base/sorted-list';
import type { OperatorContext } from '../../operator/context';
import type { Codec } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import type { BatchedPlan, Operators } from '../../operator/plan';
import { delayAt, type GraphNode } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { SIDES } from '../../schema/stream';
import { Closing, Fate, FiredBy } from '../../trace/decisions';
import { NO_KEY } from '../../trace/keys';
import type { Entry } from '../../trace/recorder/entry-recorder';
import { NO_RECORD } from '../../trace/records';
import type { enrich } from './type';

type EnrichNode = GraphNode<(typeof enrich)['settings']>;

/** What both ways of looking up share. */
abstract class Enrichment {
  private readonly shape: number;

  constructor(
    private readonly node: EnrichNode,
    protected readonly context: OperatorContext,
  ) {
    this.shape = context.shape('nests', SIDES);
  }

  /** Undefined if the record has no version, and must go without one. */
  protected pair(left: number, version: Entry | undefined): number | undefined {
    const { records } = this.context;
    if (!version && this.node.settings.unmatched === 'drop') return undefined;
    return records.make(this.shape, records.time(left), [left, version?.record ?? NO_RECORD]);
  }
}

/** By processing time: a left record leaves at once, with the right record that came last. */
class LatestJoin extends Enrichment implements Operator {
  private readonly latest = this.context.state<Entry>('latest', (version, { entry }) => entry(version));

  onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const latest = this.latest.get(key);
    if (input === 0) {
      const pair = this.pair(record, latest);
      return pair === undefined ? context.reject(Fate.Unmatched) : context.emit(pair, NO_KEY);
    }
    this.latest.set(
      key,
      context.entries.keep(record, key, input, context.records.time(record), { expires: Infinity }),
    );
    if (latest) context.entries.close(latest, Closing.Replaced);
  }
}

interface Table {
  /** Right records. All but the latest at or below the watermark are discarded when the timer fires. */
  versions: SortedList<Entry>;
  /** Left records that wait for the watermark. */
  waiting: SortedList<Entry>;
  /** The key's one timer; infinity with none. */
  timer: number;
}

const copyTable: Codec<Table> = ({ versions, waiting, timer }, { entry }) => ({
  versions: mapList(versions, entry),
  waiting: mapList(waiting, entry),
  timer,
});

interface TemporalRules {
  /** What lets a record leave. */
  cause: FiredBy;
  /** Whether old versions stay for good. */
  keepsHistory?: boolean;
  /** How far past a record's time the watermark is when that counts as behind it. */
  slack?: number;
}

/** Flink SQL's temporal join. */
class TemporalJoin extends Enrichment implements Operator {
  private readonly tables = this.context.state('tables', copyTable);

  constructor(
    node: EnrichNode,
    private readonly rules: TemporalRules,
    context: OperatorContext,
  ) {
    super(node, context);
  }

  onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const time = context.records.time(record);
    if (!this.tables.has(key))
      this.tables.set(key, { versions: emptyList(), waiting: emptyList(), timer: Infinity });
    const table = this.tables.get(key)!;
    if (input === 0)
      insert(table.waiting, context.entries.keep(record, key, input, time, { due: time, expires: time }));
    else this.addVersion(table, context.entries.keep(record, key, input, time, { expires: Infinity }));
    const limit = time + (this.rules.slack ?? 0);
    if (limit <= context.watermark) context.acceptLate(Fate.Late, { limit });
    if (time < table.timer) this.setTimer(key, table, time);
  }

  onTimer(_domain: TimeDomain, _time: number, key: number): void {
    const { context } = this;
    const table = this.tables.get(key)!;
    const { versions, waiting } = table;
    const due = takeBefore(waiting, indexAfter(waiting, context.watermark));
    for (const left of due.sort((a, b) => a.order - b.order)) {
      const pair = this.pair(left.record, latestAt(versions, left.start));
      if (pair === undefined) context.entries.close(left, Closing.Unmatched);
      else context.fire(pair, left, this.rules.cause, Closing.Emitted);
    }
    const outdated = this.rules.keepsHistory ? 0 : indexAfter(versions, context.watermark) - 1;
    for (const version of takeBefore(versions, Math.max(versions.head, outdated)))
      context.entries.close(version, Closing.Expired);
    this.setTimer(key, table, waiting.items[waiting.head]?.start ?? Infinity);
    if (sizeOf(waiting) + sizeOf(versions) === 0) this.tables.delete(key);
  }

  private setTimer(key: number, table: Table, time: number): void {
    const { timers } = this.context;
    timers.delete('event', table.timer, key);
    table.timer = time;
    if (time !== Infinity) timers.set('event', time, key);
  }

  private addVersion({ versions }: Table, version: Entry): void {
    const same = latestAt(versions, version.start);
    if (same?.start !== version.start) return insert(versions, version);
    this.context.entries.close(same, Closing.Replaced);
    versions.items[indexAfter(versions, version.start) - 1] = version;
  }
}

function plan(node: EnrichNode, rules: TemporalRules): BatchedPlan {
  return node.settings.time === 'event'
    ? { create: (context) => new TemporalJoin(node, rules, context) }
    : // In a batch, a lookup sees the table as it stands for the whole batch.
      { create: (context) => new LatestJoin(node, context), defersLeft: true };
}

export const enrichOperators: Operators<(typeof enrich)['settings']> = {
  flink: (node) => plan(node, { cause: FiredBy.Watermark }),
  spark: (node) =>
    node.settings.time === 'event'
      ? {
          message:
            'Spark has no temporal join, which enrich by event time is. By processing time, each batch looks up the table as it then stands.',
          setting: ['time'],
        }
      : plan(node, { cause: FiredBy.Watermark }),
  // A stream-table join on a versioned store whose history is long enough for any record.
  'kafka-streams': (node) => ({
    // With no grace, the record that moves stream time is level with it, and not behind.
    ...plan(node, { cause: FiredBy.Watermark, keepsHistory: true, slack: 1 }),
    joinsTable: true,
    grace: delayAt(node.inputs[0]!.from),
    // A left join lets a null key through.
    skipsNullKeysAt: node.settings.unmatched === 'drop' ? [0, 1] : [1],
  }),
  batch: (node) => plan(node, { cause: FiredBy.EndOfBatch }),
};
