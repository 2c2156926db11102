import { isBounded, scriptedPoints, watermark } from '../../nodes/watermark/type';
import { isA, type GraphNode } from '../../schema/graph';
import type { RestartLoop } from '../../trace/job-events';
import type { Recorder } from '../../trace/recorder/recorder';
import { BUDGET } from '../budget';
import type { SourceReader } from '../source-reader';
import type { Saved } from './coordinator';

/** An attempt, as it stands when a failed checkpoint brings it down. */
export interface Failure {
  restored: Saved | undefined;
  latest: Saved | undefined;
  readers: readonly SourceReader[];
  faultsAhead: boolean;
}

/**
 * Tells when restarts for failed checkpoints have become a loop. It is certain of one when two attempts began alike
 * and nothing that differs between them can have mattered, since the run is deterministic.
 */
export class LoopWatch {
  /** In a row, with no progress since the first. */
  private restarts = 0;
  private readonly beginnings = new Set<string>();

  constructor(
    private readonly recorder: Recorder,
    /** From then on no row or scripted watermark is still to come. */
    private readonly inputEnds: number,
  ) {}

  reset(): void {
    this.restarts = 0;
    this.beginnings.clear();
  }

  /** Undefined if the job is to restart once more. */
  judge(failure: Failure): RestartLoop | undefined {
    if (gotFurther(failure)) this.reset();
    // The attempt after a fault may begin with timeouts already counted, so it is like no other.
    const beginning = this.restarts > 0 ? this.beginningOf(failure) : undefined;
    const endless = beginning !== undefined && this.beginnings.has(beginning);
    if (endless || this.restarts >= BUDGET.restarts) return { restarts: this.restarts, endless };
    if (beginning !== undefined) this.beginnings.add(beginning);
    this.restarts++;
    return undefined;
  }

  /** All that decided how the attempt went; undefined if the time of day or the rows still to come had a say. */
  private beginningOf({ restored, latest, readers, faultsAhead }: Failure): string | undefined {
    const { graph, frames, attempts } = this.recorder;
    const start = frames.at.at(attempts.at(-1)!.started);
    const onlyBacklog =
      start > this.inputEnds ||
      (!graph.nodes.some(awaitsMoreThanRows) && readers.every((reader) => reader.isBehind(start)));
    const timers = restored?.snapshots.flat().flatMap(({ keyed }) => keyed.timers.processing) ?? [];
    const byClock = graph.nodes.some(readsClock) || timers.some(([time]) => time > start);
    if (faultsAhead || latest !== restored || !onlyBacklog || byClock) return undefined;
    const ticks = graph.nodes.flatMap((node) => (isA(node, watermark) ? node.settings.emitEvery || [] : []));
    const phases = [graph.run.checkpointEvery!, ...ticks].map((every) => start % every);
    return [restored?.checkpoint, ...phases].join();
  }
}

/** A checkpoint that is taken before the first read after a restart completes, but saves nothing new. */
function gotFurther({ restored, latest }: Failure): boolean {
  if (!latest || !restored || latest === restored) return latest !== restored;
  return (
    latest.inFlight.length + restored.inFlight.length > 0 ||
    String(latest.offsets) !== String(restored.offsets)
  );
}

function readsClock(node: GraphNode): boolean {
  return (
    (node.time.windows !== undefined && node.time.domain === 'processing') ||
    (isBounded(node) && node.settings.maxAhead !== undefined)
  );
}

/** Scripted points come by the clock, and with partitions paused a source may wait though it has a backlog. */
function awaitsMoreThanRows(node: GraphNode): boolean {
  return (
    isA(node, watermark) && (scriptedPoints(node.settings).length > 0 || node.settings.maxDrift !== undefined)
  );
}
