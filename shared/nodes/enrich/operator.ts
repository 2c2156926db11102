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
import { onlyStream, onlyWholeChanges, tableOn } from '../../operator/kafka-streams';
import type { Codec } from '../../operator/keyed-state';
import type { Operator } from '../../operator/operator';
import { pairCondition } from '../../expression/pair-condition';
import type { Operators, Plans, Refusal } from '../../operator/plan';
import { delayAt, isStateful, type GraphEdge, type GraphNode } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { SIDES } from '../../schema/stream';
import { Closing, Fate, FiredBy } from '../../trace/decisions';
import { NO_KEY } from '../../trace/keys';
import type { Entry } from '../../trace/recorder/entry-recorder';
import { NO_RECORD } from '../../trace/records';
import { rowIdentity } from '../../trace/row-identity';
import type { enrich } from './type';

type EnrichNode = GraphNode<(typeof enrich)['settings']>;

/** What both ways of looking up share. */
abstract class Enrichment {
  private readonly shape: number;
  private readonly fits: (left: number, right: number) => boolean;

  constructor(
    protected readonly node: EnrichNode,
    protected readonly context: OperatorContext,
  ) {
    this.shape = context.shape('nests', SIDES);
    this.fits = pairCondition(context, node, node.settings.where);
  }

  /** Undefined if the record has no version, and must go without one. */
  protected pair(left: number, version: Entry | undefined): number | undefined {
    const { records } = this.context;
    const isMet = version && !records.isRetraction(version.record) && this.fits(left, version.record);
    if (!isMet && this.node.settings.unmatched === 'drop') return undefined;
    const sides = [left, isMet ? version.record : NO_RECORD];
    return records.make(this.shape, records.time(left), sides, [], records.change(left));
  }
}

/** By processing time: a left record leaves at once, with the right record that came last. */
class LatestJoin extends Enrichment implements Operator {
  private readonly latest = this.context.state<Entry>('latest', (version, { entry }) => entry(version));
  private readonly identityOf = rowIdentity(this.context.records, this.node.inputs[1]!.stream);

  onRecord(record: number, key: number, input: number): void {
    const { context } = this;
    const latest = this.latest.get(key);
    if (input === 0) {
      const pair = this.pair(record, latest);
      return pair === undefined ? context.reject(Fate.Unmatched) : context.emit(pair, NO_KEY);
    }
    if (context.records.isRetraction(record)) return this.takeBack(record, key, latest);
    this.latest.set(
      key,
      context.entries.keep(record, key, input, context.records.time(record), { expires: Infinity }),
    );
    if (latest) context.entries.close(latest, Closing.Replaced);
  }

  private takeBack(record: number, key: number, latest: Entry | undefined): void {
    const { context } = this;
    context.reject(Fate.Absorbed);
    if (!latest || this.identityOf(latest.record) !== this.identityOf(record)) return;
    context.entries.close(
      latest,
      context.records.change(record) === '-D' ? Closing.Retracted : Closing.Replaced,
    );
    this.latest.delete(key);
  }
}

interface Table {
  /** Right records, deletes too. All but the latest at or below the watermark are discarded when the timer fires. */
  versions: SortedList<Entry>;
  /** Left records that wait for the watermark. */
  waiting: SortedList<Entry>;
  /** The key's one timer; infinity with none. */
  timer: number;
  /** When all of it is forgotten, by the clock. */
  cleanup: number;
}

const copyTable: Codec<Table> = ({ versions, waiting, timer, cleanup }, { entry }) => ({
  versions: mapList(versions, entry),
  waiting: mapList(waiting, entry),
  timer,
  cleanup,
});

interface TemporalRules {
  /** What lets a record leave. */
  cause: FiredBy;
  /** Whether old versions stay for good. */
  keepsHistory?: boolean;
  /** How far past a record's time the watermark is when that counts as behind it. */
  slack?: number;
  ttl?: number;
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
    // The new row that follows is a version of its own, and the old one still holds for earlier times.
    if (input === 1 && context.records.change(record) === '-U') return context.reject(Fate.Absorbed);
    const time = input === 0 ? context.records.time(record) : context.records.ownTime(record);
    if (!this.tables.has(key))
      this.tables.set(key, {
        versions: emptyList(),
        waiting: emptyList(),
        timer: Infinity,
        cleanup: -Infinity,
      });
    const table = this.tables.get(key)!;
    if (input === 0)
      insert(table.waiting, context.entries.keep(record, key, input, time, { due: time, expires: time }));
    else this.addVersion(table, context.entries.keep(record, key, input, time, { expires: Infinity }));
    const limit = time + (this.rules.slack ?? 0);
    if (limit <= context.watermark) context.acceptLate(Fate.Late, { limit });
    if (time < table.timer) this.setTimer(key, table, time);
    this.keepAlive(key, table);
  }

  onTimer(domain: TimeDomain, _time: number, key: number): void {
    const { context } = this;
    const table = this.tables.get(key)!;
    // A savepoint's timer keeps its time under another time to live, and does nothing under none.
    if (domain === 'processing') return this.rules.ttl === undefined ? undefined : this.forget(key, table);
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
    if (sizeOf(waiting) + sizeOf(versions) > 0) return this.keepAlive(key, table);
    context.timers.delete('processing', table.cleanup, key);
    this.tables.delete(key);
  }

  /** To save timers, Flink sets one half as far again as it must, and moves it only when it has to. */
  private keepAlive(key: number, table: Table): void {
    const { ttl } = this.rules;
    const { now, timers } = this.context;
    if (ttl === undefined || now + ttl <= table.cleanup) return;
    timers.delete('processing', table.cleanup, key);
    timers.set('processing', (table.cleanup = now + Math.floor(1.5 * ttl)), key);
  }

  private forget(key: number, table: Table): void {
    this.context.noteExpiry();
    for (const held of [table.waiting, table.versions])
      for (const entry of takeBefore(held, held.items.length))
        this.context.entries.close(entry, Closing.Forgotten);
    this.setTimer(key, table, Infinity);
    this.tables.delete(key);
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
    const { records, entries } = this.context;
    const erases = records.isRetraction(version.record) && !records.isRetraction(same.record);
    entries.close(same, erases ? Closing.Retracted : Closing.Replaced);
    versions.items[indexAfter(versions, version.start) - 1] = version;
  }
}

/** Whether some of an edge's changes may have been left out since they started. */
function isFiltered({ from }: GraphEdge): boolean {
  const [input] = from.inputs;
  if (!input?.stream.changesFrom || isStateful(from)) return false;
  return from.type.passes === 'some' || isFiltered(input);
}

const FILTERED: Refusal = {
  message:
    "A filter on its right input can hide an update, and the old version would then hold for ever. Flink SQL refuses that too. Put the filter's test in this node's condition.",
  setting: ['where'],
};

function plan(node: EnrichNode, rules: TemporalRules): Plans['batch'] | Refusal {
  if (node.settings.time === 'event' && isFiltered(node.inputs[1]!)) return FILTERED;
  return node.settings.time === 'event'
    ? { create: (context) => new TemporalJoin(node, rules, context) }
    : // In a batch, a lookup sees the table as it stands for the whole batch.
      {
        create: (context) => new LatestJoin(node, context),
        defersLeft: true,
        carriesOver: node.inputs[1]!.stream.isStatic ? 'live' : undefined,
      };
}

export const enrichOperators: Operators<(typeof enrich)['settings']> = {
  flink: (node) => plan(node, { cause: FiredBy.Watermark, ttl: node.settings.ttl }),
  spark: (node) =>
    node.settings.time === 'event'
      ? {
          message:
            'Spark has no temporal join, which enrich by event time is. By processing time, each batch looks up the table as it then stands.',
          setting: ['time'],
        }
      : plan(node, { cause: FiredBy.Watermark }),
  // A stream-table join on a versioned store whose history is long enough for any record.
  'kafka-streams': (node) =>
    onlyStream(
      node.inputs[0]!,
      'the left side of a stream-table join',
      'Use a Regular join, which joins two tables, or Flink.',
    ) ??
    onlyWholeChanges(node) ?? {
      // With no grace, the record that moves stream time is level with it, and not behind.
      ...plan(node, { cause: FiredBy.Watermark, keepsHistory: true, slack: 1 }),
      joinsTable: true,
      tablesAt: tableOn(node.inputs[1]!) ? [1] : [],
      grace: delayAt(node.inputs[0]!.from),
      // A left join lets a null key through.
      skipsNullKeysAt: node.settings.unmatched === 'drop' ? [0, 1] : [1],
    },
  batch: (node) => plan(node, { cause: FiredBy.EndOfBatch }),
};
