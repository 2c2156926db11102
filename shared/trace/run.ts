import type { Events } from '../input/events';
import type { Graph, GraphNode } from '../schema/graph';
import type { Pipeline } from '../schema/pipeline';
import { columnsIn, ints, type Column } from './column';
import { Frames } from './frames';
import { Keys } from './keys';
import { NodeLog } from './node-log';
import { Records } from './records';

export const NO_CHECKPOINT = -1;

const MOST_RESERVED = 2 ** 25;

export interface Checkpoint {
  /** As the job counts them, from 1. Barriers in a long silence change nothing and are left out of the trace. */
  number: number;
  /** The frame in which its barrier left the sources. */
  started: number;
  outcome: 'pending' | 'complete' | 'timed-out' | 'crashed';
  /** The frame of its outcome. */
  ended: number;
  /** Whether it is the one that ends the drain. */
  final: boolean;
}

/** A Spark micro-batch, or one run of a batch job. One that had nothing to do is left out of the trace. */
export interface Batch {
  /** From 1. A batch that is run again after a crash keeps its number. */
  number: number;
  started: number;
  outcome: 'pending' | 'complete' | 'crashed';
  /** The frame of its outcome. */
  ended: number;
  /** It takes no row that arrived after this. */
  upTo: number;
  /** How many rows it read. */
  rows: number;
}

/** The job from its start or a restart, until a crash or its end. */
export interface Attempt {
  started: number;
  crashed: number;
  parallelism: number;
  /** The index of the checkpoint that it restored. */
  restored: number;
}

/** How many records wait on an edge: in its fullest channel, when it has one for each subtask. */
export interface QueueLog {
  frame: Column;
  size: Column;
}

/** A pipeline, and the trace that the engine recorded of it. All that Tidemark shows is a query on this. */
export class Run {
  readonly frames = new Frames();
  readonly keys = new Keys();
  readonly records: Records;
  /** By node index. */
  readonly logs: readonly NodeLog[];
  /** By edge index. */
  readonly queues: readonly QueueLog[];
  readonly checkpoints: Checkpoint[] = [];
  readonly batches: Batch[] = [];
  readonly attempts: Attempt[] = [];

  constructor(
    readonly pipeline: Pipeline,
    readonly graph: Graph,
    /** By node index, in the order of the file. */
    readonly sources: ReadonlyMap<number, Events>,
  ) {
    this.records = new Records(sources);
    this.logs = graph.nodes.map(
      (node) => new NodeLog([node, ...node.inputs].some(({ stream }) => stream.key)),
    );
    this.queues = graph.edges.map(() => ({ frame: ints(), size: ints() }));
  }

  private get columns(): Column[] {
    const logs = this.logs.map((log) => Object.values(log).filter((part) => part !== log.transactions));
    return [...columnsIn([this.frames, logs, this.queues])];
  }

  get bytes(): number {
    return this.columns.reduce((sum, { bytes }) => sum + bytes, this.records.bytes);
  }

  /** Makes room for the trace to grow by a factor, which saves copying it at each doubling. */
  expect(growth: number): void {
    for (const column of this.columns)
      column.reserve(Math.min(MOST_RESERVED, Math.ceil(column.length * growth)));
  }

  /** The first and the last arrival over all sources; 0 and 0 when they are empty. */
  get arrivals(): [first: number, last: number] {
    const ends = [...this.sources.values()].flatMap(({ order, arrivalTimes }) =>
      order.length === 0 ? [] : [arrivalTimes[order[0]!]!, arrivalTimes[order.at(-1)!]!],
    );
    return ends.length === 0 ? [0, 0] : [Math.min(...ends), Math.max(...ends)];
  }

  /** Undefined for a node that was added to the document after this run. */
  node(id: string): GraphNode | undefined {
    return this.graph.nodes.find((node) => node.id === id);
  }

  attemptAt(frame: number): Attempt {
    return this.attempts.findLast((attempt) => attempt.started <= frame)!;
  }
}
