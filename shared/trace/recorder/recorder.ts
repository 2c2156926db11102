import type { Graph } from '../../schema/graph';
import { columnsIn, COUNTED, ints, KEPT, type Column } from '../column';
import { FrameKind, FrameLog, NEVER, NO_NODE } from '../frames';
import { NO_CHECKPOINT, type Attempt, type Batch, type Checkpoint, type RestartLoop } from '../job-events';
import { Keys } from '../keys';
import { Records } from '../records';
import type { RunInput } from '../run-input';
import { NodeRecorder } from './node-recorder';

const MOST_RESERVED = 2 ** 25;

/**
 * How much a run records. `flow` leaves out which records went into each window. `results` keeps only what sinks got,
 * what stateful nodes held and sent, each node's watermark and the counts of drops. Asked for more, either throws `NotRecorded`.
 */
export type Detail = 'all' | 'flow' | 'results';

/** The trace as an engine writes it. Everyone else reads it through a `Run`. */
export class Recorder {
  readonly frames: FrameLog;
  readonly keys = new Keys();
  readonly records: Records;
  /** By node index. */
  readonly nodes: readonly NodeRecorder[];
  /** By edge index: how many records wait in its fullest channel. */
  readonly queues: readonly { frame: Column; size: Column }[];
  readonly checkpoints: Checkpoint[] = [];
  readonly batches: Batch[] = [];
  readonly attempts: Attempt[] = [];
  loop?: RestartLoop;
  readonly graph: Graph;

  constructor(
    readonly input: RunInput,
    readonly detail: Detail = 'all',
  ) {
    const perRecord = detail === 'results' ? COUNTED : KEPT;
    this.graph = input.graph;
    this.frames = new FrameLog(perRecord);
    this.records = new Records(input.sources);
    this.nodes = input.graph.nodes.map((node) => new NodeRecorder(node, perRecord, detail === 'all'));
    this.queues = input.graph.edges.map(() => ({ frame: ints(), size: ints() }));
  }

  private get columns(): Column[] {
    const logs = this.nodes.map((log) => Object.values(log).filter((part) => part !== log.transactions));
    return [...columnsIn([this.frames, logs, this.queues])];
  }

  get bytes(): number {
    return this.columns.reduce((sum, { bytes }) => sum + bytes, this.records.bytes);
  }

  /** A copy of a Flink run so far, to go on in its own way. `input` may differ only in faults that are yet to come. */
  fork(input: RunInput): Recorder {
    const fork = new Recorder(input, this.detail);
    fork.frames.last = this.frames.last;
    fork.keys.continueFrom(this.keys);
    fork.records.continueFrom(this.records);
    for (const [index, log] of this.nodes.entries()) fork.nodes[index]!.continueFrom(log);
    for (const each of this.checkpoints) fork.checkpoints.push({ ...each });
    for (const each of this.attempts) fork.attempts.push({ ...each });
    const originals = [...this.columns, ...this.records.columns];
    for (const [index, column] of [...fork.columns, ...fork.records.columns].entries())
      column.copy(originals[index]!);
    return fork;
  }

  /** Makes room for the trace to grow by a factor, which saves copying it at each doubling. */
  expect(growth: number): void {
    for (const column of [...this.columns, ...this.records.columns])
      column.reserve(Math.min(MOST_RESERVED, Math.ceil(column.length * growth)));
  }

  /** Records the job's start, or its restart from the checkpoint with the index `restored`. */
  start(at: number, parallelism: number, restored = NO_CHECKPOINT, requeued: Attempt['requeued'] = []): void {
    const { frames, attempts } = this;
    if (attempts.length === 0) frames.begin(at, FrameKind.Start);
    else frames.begin(at, FrameKind.Restart, NO_NODE, attempts.length);
    // A fault comes before the rows of its instant, and a timeout after them.
    const liveFrom = attempts.at(-1)?.failedCheckpoint === undefined ? at : at + 1;
    attempts.push({ started: frames.last, crashed: NEVER, liveFrom, parallelism, restored, requeued });
  }

  /** Records a crash, which loses all since the checkpoint or commit `kept`, and empties the queues. */
  crash(at: number, kept: number, failedCheckpoint?: number): void {
    const { frames, attempts } = this;
    frames.begin(at, FrameKind.Crash, NO_NODE, attempts.length - 1);
    Object.assign(attempts.at(-1)!, { crashed: frames.last, failedCheckpoint });
    const { started } = attempts.at(-1)!;
    for (const checkpoint of this.checkpoints.slice(
      this.checkpoints.findLastIndex((each) => each.started < started) + 1,
    ))
      if (checkpoint.outcome === 'pending')
        Object.assign(checkpoint, { outcome: 'crashed', ended: frames.last });
    for (const log of this.nodes) log.crash(frames.last, kept);
    for (const [edge, { frame }] of this.queues.entries()) if (frame.length > 0) this.queue(edge, 0);
  }

  queue(edge: number, records: number): void {
    const { frame, size } = this.queues[edge]!;
    const last = frame.length - 1;
    if (last >= 0 && frame.at(last) === this.frames.last) return size.set(last, records);
    frame.push(this.frames.last);
    size.push(records);
  }
}
