import { ceilTo } from '../../base/duration';
import { count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';
import { lagOf } from '../../nodes/watermark/settings';
import type { WatermarkNode } from '../../nodes/watermark/type';
import { combine } from '../../operator/combine';
import { boundedClocksOf } from '../../query/lanes';
import { upstreamOf, type GraphNode } from '../../schema/graph';
import { markOf } from '../../trace/mark';
import type { Run } from '../../trace/reader/run';
import { layoutOf } from '../../trace/reader/watermarks';

/** What a watermark node would have made of its partitions had it told them apart, followed frame by frame. */
class Unmixed {
  private readonly lanes = new Map<number, { watermark: number; heard: number; idle: boolean }>();
  /** The node's own lanes that have rows. */
  readonly mixedInto = new Set<number>();
  private next = 0;
  private attempt = 0;
  private value = -Infinity;

  constructor(
    private readonly run: Run,
    private readonly node: WatermarkNode,
  ) {
    const layout = layoutOf(run, node);
    // A partition with no rows at all would stop the watermark for good, which saves no row: it is left out.
    for (const record of run.of(node).received.record.view()) {
      const lane = this.laneOf(record);
      if (this.lanes.has(lane)) continue;
      this.lanes.set(lane, { watermark: -Infinity, heard: 0, idle: false });
      this.mixedInto.add(layout.laneOf(record));
    }
    this.restart(run.arrivals[0]);
  }

  get partitions(): number {
    return this.lanes.size;
  }

  /** Frames must be asked for in order. */
  before(frame: number): number {
    const { frames, records, attempts } = this.run;
    const { received } = this.run.of(this.node);
    const { emitEvery, idleAfter = Infinity, maxAhead = Infinity } = this.node.settings;
    while (frame > attempts[this.attempt]!.crashed) {
      const { started } = attempts[++this.attempt]!;
      this.next = received.frame.countUpTo(started - 1);
      this.restart(frames.at.at(started));
    }
    const now = frames.at.at(frame);
    const tick = emitEvery > 0 ? ceilTo(now, emitEvery) - emitEvery : now;
    for (; this.next < received.length && received.frame.at(this.next) < frame; this.next++) {
      const [at, record] = [frames.at.at(received.frame.at(this.next)), received.record.at(this.next)];
      if (at > tick) break;
      if (idleAfter !== Infinity) this.tick(ceilTo(at, emitEvery) - emitEvery, idleAfter);
      const lane = this.lanes.get(this.laneOf(record))!;
      lane.heard = at;
      const time = records.time(record);
      if (time - at <= maxAhead) lane.watermark = Math.max(lane.watermark, time - lagOf(this.node.settings));
    }
    this.tick(tick, idleAfter);
    return this.value;
  }

  private tick(at: number, idleAfter: number): void {
    const lanes = [...this.lanes.values()];
    for (const lane of lanes) lane.idle = at - lane.heard > idleAfter + this.node.settings.emitEvery;
    this.value = Math.max(this.value, combine(lanes));
  }

  private restart(at: number): void {
    this.value = -Infinity;
    for (const lane of this.lanes.values()) [lane.watermark, lane.heard] = [-Infinity, at];
  }

  private laneOf(record: number): number {
    const row = this.run.records.origin(record);
    const from = this.run.records.sourceOf(row);
    return from ? from.node * 2 ** 16 + from.events.partitionOf[row - from.first]! : -1;
  }
}

function mixes(run: Run, clock: WatermarkNode): boolean {
  const partitions = upstreamOf(clock).map((node) => run.sources.get(node.index)?.partitions.length ?? 0);
  return (
    partitions.reduce((sum, each) => sum + each) >
    layoutOf(run, clock).lanes.filter(({ empty }) => !empty).length
  );
}

/** The watermark nodes that mix partitions on the way to a node. */
export function mixingClocksOf(run: Run, node: GraphNode): WatermarkNode[] {
  return run.graph.run.engine === 'flink' ? boundedClocksOf(node).filter((clock) => mixes(run, clock)) : [];
}

export const mixedPartitions: Detector = (run) =>
  run.graph.nodes.flatMap((node) => {
    const drops = run.of(node).dropped;
    const { received } = run.of(node);
    for (const clock of drops.length > 0 ? mixingClocksOf(run, node) : []) {
      const unmixed = new Unmixed(run, clock);
      const { size } = unmixed.mixedInto;
      if (unmixed.partitions <= size) continue;

      const saved = drops.filter(
        (drop) => unmixed.before(received.frame.at(drop)) < run.of(node).latenessOf(drop)!.limit,
      );
      if (saved.length === 0) continue;
      const mark = markOf(run.of(node).reception(saved[0]!));
      const why = run.sources.has(clock.inputs[0]!.from.index)
        ? run.pipeline.script === undefined
          ? '“Per partition” is off'
          : 'its connector does not tell them apart'
        : 'it is not wired straight to a source';
      const rows = `${count(saved.length, 'row')} at ${node.name}, ${saved.length > 1 ? 'from ' : ''}${namingOf(run).record(mark.record)}${saved.length > 1 ? ' on, are' : ', is'}`;
      return {
        code: 'mixed-partitions',
        severity: 'warning',
        node: node.id,
        message: `${rows} late only because ${clock.name} makes ${size > 1 ? `${size} watermarks, one to a subtask,` : 'one watermark'} for ${count(unmixed.partitions, 'partition')} (${why}), so the fastest${size > 1 ? ' in a subtask' : ''} sets the pace.`,
        frame: mark.frame,
        mark,
        amount: saved.length,
      };
    }
    return [];
  });
