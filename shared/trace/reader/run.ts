import type { Graph, GraphEdge, GraphNode } from '../../schema/graph';
import type { Pipeline } from '../../schema/pipeline';
import type { Frames } from '../frames';
import type { Attempt, Batch, Checkpoint, RestartLoop } from '../job-events';
import type { Keys } from '../keys';
import { NO_WRITE } from '../logs/writes';
import type { Recorder } from '../recorder/recorder';
import type { RecordReader } from '../records';
import type { RunInput } from '../run-input';
import { NodeReader, type Firing } from './node-reader';

/** A pipeline, and the trace that the engine recorded of it. All that Tidemark shows is a query on this. */
export class Run implements RunInput {
  readonly pipeline: Pipeline;
  readonly graph: Graph;
  readonly sources: RunInput['sources'];
  readonly arrivals: RunInput['arrivals'];
  readonly frames: Frames;
  readonly keys: Pick<Keys, 'count' | 'valuesOf' | 'text'>;
  readonly records: RecordReader;
  readonly checkpoints: readonly Readonly<Checkpoint>[];
  readonly batches: readonly Readonly<Batch>[];
  readonly attempts: readonly Readonly<Attempt>[];
  /** Set if the run ended in a restart loop, and not with its input. */
  readonly loop: Readonly<RestartLoop> | undefined;
  private readonly readers: readonly NodeReader[];
  private readonly queues: Recorder['queues'];

  constructor(recorder: Recorder) {
    ({
      pipeline: this.pipeline,
      graph: this.graph,
      sources: this.sources,
      arrivals: this.arrivals,
    } = recorder.input);
    ({ frames: this.frames, keys: this.keys, records: this.records, queues: this.queues } = recorder);
    ({ checkpoints: this.checkpoints, batches: this.batches, attempts: this.attempts } = recorder);
    recorder.records.finish();
    this.loop = recorder.loop;
    this.readers = this.graph.nodes.map((node) => new NodeReader(node, recorder));
  }

  /** What a node did. */
  of({ index }: Pick<GraphNode, 'index'>): NodeReader {
    return this.readers[index]!;
  }

  /** Undefined for a node that was added to the document after this run. */
  node(id: string): GraphNode | undefined {
    return this.graph.nodes.find((node) => node.id === id);
  }

  get sourceNodes(): GraphNode[] {
    return [...this.sources.keys()].map((index) => this.graph.nodes[index]!);
  }

  /** Rereads included. */
  get recordsRead(): number {
    const carried = this.batches.reduce((sum, batch) => sum + (batch.carried?.records ?? 0), 0);
    return this.sourceNodes.reduce((sum, source) => sum + this.of(source).received.length, carried);
  }

  /** The records dropped as late, at any node, that no crash rolled back. */
  get droppedLate(): number {
    return this.readers.reduce((sum, reader) => sum + reader.dropped.length, 0);
  }

  attemptAt(frame: number): Readonly<Attempt> {
    return this.attempts.findLast((attempt) => attempt.started <= frame)!;
  }

  /** The attempts that went down for a failed checkpoint, and not by a fault. */
  get failedAttempts(): Readonly<Attempt>[] {
    return this.attempts.filter(({ failedCheckpoint }) => failedCheckpoint !== undefined);
  }

  /** The records that were put on an edge: by its node's late output, or its main one. */
  sentOn({ from, late }: Pick<GraphEdge, 'from' | 'late'>): NodeReader['sent'] {
    return late ? this.of(from).sentLate : this.of(from).sent;
  }

  /** How many records wait on an edge: in its fullest channel, when it has one for each subtask. */
  queuedAt(edge: GraphEdge, frame: number): number {
    const queue = this.queues[edge.index]!;
    const change = queue.frame.countUpTo(frame) - 1;
    return change < 0 ? 0 : queue.size.at(change);
  }

  /** The node that gave a record its present fields. */
  nodeOf(record: number): GraphNode {
    return this.graph.nodes[this.records.nodeOf(record)]!;
  }

  /** The node that read or made a record, before any map extended it. */
  makerOf(record: number): GraphNode {
    return this.nodeOf(this.records.origin(record));
  }

  /** The firing of the pane that a record is, extends or retracts; undefined if it is no pane. */
  paneOf(record: number): Firing | undefined {
    const origin = this.records.origin(record);
    return this.records.pane(origin) && this.of(this.makerOf(origin)).firingOf(origin);
  }

  /** The records that one was made from: those folded into a pane or a group's result, or its parents. None for a source's row. */
  ingredientsOf(record: number): number[] {
    const origin = this.records.origin(record);
    const maker = this.of(this.makerOf(origin));
    const write = maker.firingOf(origin)?.write ?? NO_WRITE;
    return write === NO_WRITE ? this.records.parents(origin) : maker.writes.members(write);
  }
}
