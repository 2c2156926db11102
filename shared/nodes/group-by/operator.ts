import { identity, type Value } from '../../base/values';
import { noDistinctOnSpark } from '../../operator/aggregator';
import type { OperatorContext } from '../../operator/context';
import type { Operator } from '../../operator/operator';
import { emitting, type Operators, type Planning, type Refusal } from '../../operator/plan';
import { TimeToLive } from '../../operator/time-to-live';
import { holdsWindows, upstreamOf } from '../../schema/graph';
import type { TimeDomain } from '../../schema/node-type';
import { Closing, Fate, FiredBy } from '../../trace/decisions';
import type { Entry } from '../../trace/recorder/entry-recorder';
import { NO_RECORD } from '../../trace/records';
import { Groups, type Group } from './groups';
import { streamsAggregate } from './kafka-streams';
import type { GroupByNode } from './type';

/** Flink SQL's group aggregate. */
class GroupAggregate extends Groups implements Operator {
  private readonly life: TimeToLive;

  /** With `atEnd`, a result leaves only at the end of each batch, for that cause. */
  constructor(
    node: GroupByNode,
    context: OperatorContext,
    private readonly atEnd?: FiredBy,
  ) {
    super(node, context);
    this.life = new TimeToLive(atEnd === undefined ? node.settings.ttl : undefined, context);
  }

  start(): void {
    for (const { entry } of this.groups.values()) this.life.resume(entry);
  }

  onRecord(record: number, key: number): void {
    const { context, aggregator } = this;
    const group =
      this.groups.get(key) ?? (context.records.isRetraction(record) ? undefined : this.open(record, key));
    if (!group) return context.reject(Fate.Absorbed);
    this.fold(group, record);
    if (aggregator.isEmptied(group.accumulator)) return this.delete(group, record);
    if (this.atEnd !== undefined) return context.timers.set('event', -Infinity, group.entry);
    this.life.renew(group.entry);
    const results = aggregator.results(group.accumulator);
    // With a time to live, Flink repeats a result that has not changed, so that the state after it stays alive.
    if (this.node.settings.ttl === undefined && group.shown !== NO_RECORD && areEqual(results, group.results))
      return context.reject(Fate.Absorbed);
    context.update(this.replace(group, record, results), group.entry);
  }

  /** The timer in event time is always overdue, so it fires when the batch ends. */
  onTimer(domain: TimeDomain, _time: number, entry: Entry): void {
    if (domain === 'event')
      return this.context.fire(this.replace(this.groups.get(entry.key)!, NO_RECORD), entry, this.atEnd!);
    this.groups.delete(entry.key);
    this.life.forget(entry);
  }

  private delete({ entry, shown }: Group, cause: number): void {
    const { context } = this;
    if (shown === NO_RECORD) context.reject(Fate.Absorbed);
    else context.update(this.retraction(shown, cause, '-D'), entry);
    context.timers.delete('event', -Infinity, entry);
    this.groups.delete(entry.key);
    this.life.close(entry, Closing.Retracted);
  }
}

function areEqual(a: readonly Value[], b: readonly Value[]): boolean {
  for (let index = 0; index < a.length; index++) {
    const value = a[index]!;
    if (value !== b[index] && (typeof value !== 'object' || identity(value) !== identity(b[index]!)))
      return false;
  }
  return true;
}

function sparkRefusal(node: GroupByNode, job: Planning): Refusal | undefined {
  const { changesFrom } = node.inputs[0]!.stream;
  if (changesFrom)
    return {
      message: `Spark cannot aggregate a result that changes, as that of ${changesFrom} does. Use Flink or a batch.`,
    };
  const upstream = upstreamOf(node);
  const appending = upstream.find(
    (each) => holdsWindows(each) || (each.inputs.length > 1 && each.type.state?.looksUp === false),
  );
  if (appending)
    return {
      message: `An aggregate with no window needs Spark's update mode, which cannot take the results of ${appending.name}. Use Flink or a batch.`,
    };
  const dedupe = upstream.find(
    ({ type, settings, stream }) =>
      type.state?.holds === 'key' && settings.ttl === undefined && stream.watermarked,
  );
  if (dedupe)
    return {
      message: `Spark drops late rows at ${dedupe.name} only if the query still uses their event time afterwards, which Tidemark does not simulate. Give ${dedupe.name} a time to live, or remove the watermark.`,
    };
  if (job.run.emit === 'final')
    return {
      message: 'An aggregate with no window is never final, so Spark refuses it in append mode.',
      remedy: emitting('updates'),
    };
  return noDistinctOnSpark(node.settings.aggregates);
}

export const groupByOperators: Operators<GroupByNode['type']['settings']> = {
  flink: (node) => ({ create: (context) => new GroupAggregate(node, context) }),
  spark: (node, job) =>
    sparkRefusal(node, job) ?? {
      create: (context) => new GroupAggregate(node, context, FiredBy.ChangedInBatch),
    },
  'kafka-streams': streamsAggregate,
  batch: (node) => ({
    create: (context) => new GroupAggregate(node, context, FiredBy.EndOfBatch),
    carriesOver: 'folded',
  }),
};
