import { sameType } from '../../expression/sql/types';
import type { Plans } from '../../operator/plan';
import { isInstant, upstreamOf, type GraphEdge, type GraphNode } from '../../schema/graph';
import type { Recorder } from '../../trace/recorder/recorder';
import type { SourceRecords } from '../../trace/records';
import type { Clock } from '../clock';
import { hashedTypeAt, keyGroupOf, subtaskOf } from '../key-groups';
import { SourceReader } from '../source-reader';
import { StretchReader } from '../stretch-reader';
import { Channel, Kind } from './channel';
import type { InFlight, Overtaking } from './overtaking';
import { Task, type TaskEnvironment } from './task';

export interface Listener {
  acknowledge(checkpoint: number, task: Task): void;
  /** A source has read its last row. */
  exhausted(): void;
  /** The drain's watermark has passed every task. */
  drained(): void;
}

/** The graph as running tasks, readers and channels. A crash throws it away, and the restart builds another. */
export class Deployment implements TaskEnvironment {
  /** In flow order. */
  readonly tasks: readonly Task[];
  readonly readers = new Map<Task, SourceReader>();
  overtaking: Overtaking | undefined = undefined;
  private readonly subtasks: readonly Task[][];
  private readonly parallelism: number;
  private readonly subtaskOfKey: number[][] = [];
  private sent = 0;
  /** What is before this in the order of sending came out of a checkpoint. */
  private firstLive = 0;
  private drainedTasks = 0;

  constructor(
    readonly recorder: Recorder,
    readonly clock: Clock,
    plans: readonly Plans['flink'][],
    private readonly listener: Listener,
  ) {
    const { nodes, edges } = recorder.graph;
    // Subtasks that take no time all move in step, so one task does the work of all.
    this.parallelism = isInstant(recorder.graph) ? 1 : recorder.attempts.at(-1)!.parallelism;
    this.subtasks = nodes.map((node) =>
      Array.from({ length: node.key ? this.parallelism : 1 }, (_, subtask) => new Task(this, node, subtask)),
    );
    this.tasks = this.subtasks.flat();
    for (const source of recorder.records.sources) this.addReader(source);
    for (const edge of edges) this.connect(edge);
    for (const task of this.tasks) task.operator = plans[task.node.index]!.create(task);
  }

  sequence(): number {
    return this.sent++;
  }

  subtasksOf(node: GraphNode): readonly Task[] {
    return this.subtasks[node.index]!;
  }

  subtaskFor(node: GraphNode, key: number): number {
    return ((this.subtaskOfKey[node.index] ??= [])[key] ??= subtaskOf(
      keyGroupOf(this.recorder.keys.valuesOf(key), hashedTypeAt(node)),
      this.parallelism,
    ));
  }

  readersOf(node: GraphNode): SourceReader[] {
    return upstreamOf(node).flatMap((each) => this.readers.get(this.subtasksOf(each)[0]!) ?? []);
  }

  earliestInFlightTo(node: GraphNode): number {
    const onTheWay = new Set([node, ...upstreamOf(node)]);
    let earliest = Infinity;
    for (const task of [...onTheWay].flatMap((each) => this.subtasksOf(each))) {
      const queues = [task.outbox.waiting, ...task.inputs.map((channel) => channel.queue)];
      for (const element of [task.inService, ...queues.flatMap((queue) => queue.all())]) {
        if (element?.kind !== Kind.Record || !onTheWay.has(element.channel.edge.to)) continue;
        earliest = Math.min(earliest, this.recorder.records.time(element.value));
      }
    }
    return earliest;
  }

  acknowledge(checkpoint: number, task: Task): void {
    this.listener.acknowledge(checkpoint, task);
  }

  drained(): void {
    if (++this.drainedTasks === this.tasks.length) this.listener.drained();
  }

  /** Puts the records of an unaligned checkpoint back, each before the subtask that now owns its key. */
  requeue(inFlight: readonly InFlight[]): void {
    const { edges } = this.recorder.graph;
    // From the sinks back, so that what a task makes of one cannot overtake those that were ahead of it.
    const elements = inFlight
      .toSorted((a, b) => edges[b.edge]!.to.index - edges[a.edge]!.to.index)
      .map(({ edge, record, key }) => {
        const receivers = this.subtasksOf(edges[edge]!.to);
        const { inputs } = receivers[receivers.length === 1 ? 0 : this.subtaskFor(edges[edge]!.to, key)]!;
        const channel = inputs.find((each) => each.edge.index === edge)!;
        return { channel, kind: Kind.Record, value: record, key, start: this.sequence() };
      });
    this.firstLive = this.sent;
    for (const element of elements) element.channel.put(element);
  }

  /** Whether some of those still wait. */
  get recovering(): boolean {
    const isRestored = ({ queue }: Channel): boolean => (queue.first?.start ?? Infinity) < this.firstLive;
    return this.firstLive > 0 && this.tasks.some(({ inputs }) => inputs.some(isRestored));
  }

  private addReader(source: SourceRecords): void {
    const task = this.subtasks[source.node]![0]!;
    const reader = new SourceReader(source, this.clock, new StretchReader(source, task), {
      isReady: () => !task.stalled,
      cost: source.events.isStatic ? 0 : task.node.cost,
      read: (record) => task.read(record),
      exhausted: () => this.listener.exhausted(),
    });
    task.onUnblocked = () => reader.resume();
    this.readers.set(task, reader);
  }

  /** Equal numbers of subtasks that share out keys alike are wired one to one; otherwise every sender reaches every receiver. */
  private connect(edge: GraphEdge): void {
    const [senders, receivers] = [this.subtasksOf(edge.from), this.subtasksOf(edge.to)];
    const input = edge.to.inputs.indexOf(edge);
    const all: Channel[] = [];
    for (const sender of senders) {
      const oneToOne =
        senders.length === receivers.length && sameType(hashedTypeAt(edge.from), hashedTypeAt(edge.to));
      const channels = (oneToOne ? [receivers[sender.subtask]!] : receivers).map((receiver) => {
        const channel = new Channel(
          this.recorder,
          edge,
          all,
          sender.outbox,
          receiver,
          input,
          receiver.laneFor(input),
        );
        receiver.inputs.push(channel);
        return channel;
      });
      all.push(...channels);
      sender.addOutput({
        late: edge.late,
        channels,
        chained: isInstant(this.recorder.graph) ? receivers[0] : undefined,
        input,
      });
    }
  }
}
