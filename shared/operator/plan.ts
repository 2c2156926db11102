import type { Method } from '../base/method';
import type { Problem } from '../base/problem';
import { holdsWindows, upstreamOf, type GraphNode } from '../schema/graph';
import { ENGINES, type Engine, type RunSettings } from '../schema/run-settings';
import type { Settings } from '../schema/settings';
import type { GeneratorContext, OperatorContext, SinkContext } from './context';
import type { Operator } from './operator';

/** How an engine runs a node. */
export interface Plan<Context> {
  create(context: Context): Operator;
}

export interface BatchedPlan extends Plan<OperatorContext> {
  /** Whether its left input waits until the batch has read all else, as a lookup's does for its table. */
  defersLeft?: boolean;
}

export interface Plans {
  flink: Plan<GeneratorContext & SinkContext>;
  spark: BatchedPlan & {
    /** How far its watermark stays behind those of its inputs. */
    lateness?: number;
    /** How far the watermark that it passes on stays behind its own. */
    holdsBack?: number;
  };
  'kafka-streams': Plan<SinkContext> & {
    /** How far behind stream time it still takes records, if not by the watermark's delay. */
    grace?: number;
    /** Whether its right input is a table, whose updates do not move stream time. */
    joinsTable?: boolean;
    /** The inputs at which the library passes over a record with a null key. */
    skipsNullKeysAt?: readonly number[];
    /** The inputs that it reads as tables. At any other, a node with state passes over a retraction. */
    tablesAt?: readonly number[];
    /** Whether the changes of its table come through a topic, which a restart reads again from the last commit. */
    repartitionsChanges?: boolean;
  };
  batch: BatchedPlan & {
    /** Whether it takes its records in order of event time, each firing the timers up to its own. */
    sortsByTime?: boolean;
    /**
     * How a node with state can take up, in a run over all history, where it was in the one before. `folded`: it sends
     * nothing until the end. `live`: it sends nothing at the end, and the same for a row whatever follows that.
     */
    carriesOver?: 'folded' | 'live';
  };
}

/** Why the real engine cannot run a node. */
export type Refusal = Pick<Problem, 'message' | 'setting' | 'remedy'>;

export interface Planning {
  run: RunSettings;
  /** How many records are sure to reach the node. */
  sureRecords: number;
}

/** A node type on every engine. */
export type Operators<S extends Settings = Settings> = {
  [E in Engine]: Method<[node: GraphNode<S>, job: Planning], Plans[E] | Refusal>;
};

/** For a node that is the same on every engine. */
export function onAllEngines<S extends Settings>(
  create: (context: OperatorContext, node: GraphNode<S>) => Operator,
): Operators<S> {
  const plan = (node: GraphNode<S>): Plan<OperatorContext> => ({
    create: (context) => create(context, node),
  });
  return { flink: plan, spark: plan, 'kafka-streams': plan, batch: plan };
}

export const emitting = (emit: RunSettings['emit']): Refusal['remedy'] => ({
  setting: ['run', 'emit'],
  values: [emit],
});

/** The refusal of a node by processing time, on an engine that hands it its records in batches or has no timers for it. */
export function onlyByEventTime({ time, type }: GraphNode, { run }: Planning): Refusal | undefined {
  if (time.domain === 'event') return undefined;
  return {
    message: `${ENGINES[run.engine]} has no ${type.title} by processing time. Use event time; to go by arrival, make that field the source's event time.`,
    setting: ['time'],
  };
}

/** Spark's refusal of a node that goes by the watermark, after a window in update mode. */
export function afterUpdates(node: GraphNode, { run }: Planning): Refusal | undefined {
  return run.emit === 'updates' && upstreamOf(node).some(holdsWindows)
    ? { message: `Spark cannot feed a window's updates to a ${node.type.name}.`, remedy: emitting('final') }
    : undefined;
}

/**
 * The lowest watermark that Spark counts as having reached a record. A pane's time there is a microsecond
 * short of its window's end, not a millisecond, so only a watermark at that end has reached it.
 */
export function sparkTimeOf(records: OperatorContext['records'], record: number): number {
  return records.time(record) + (records.pane(record) ? 1 : 0);
}
