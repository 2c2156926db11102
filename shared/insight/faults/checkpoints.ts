import { formatDuration } from '../../base/duration';
import { firstIndex } from '../../base/search';
import { say, toned, type Sentence } from '../../base/sentence';
import { list } from '../../base/words';
import { failureNoun, loopVerdict, toleranceOf } from '../../explanation/failure-words';
import { namingOf } from '../../explanation/naming';
import { snapshotFrames, whereStuck } from '../../query/barriers';
import { heldIn, offsetsAt } from '../../query/replay/state';
import { isStateful, type GraphNode } from '../../schema/graph';
import type { Checkpoint } from '../../trace/job-events';
import type { Run } from '../../trace/reader/run';
import { checkpointSizesOf, durationOf } from '../health/checkpoint-sizes';
import { bytesPerEntry } from '../health/state-size';

export interface CheckpointRow extends Pick<Checkpoint, 'number' | 'started' | 'outcome' | 'overtaken'> {
  /** Its index, as a mark has it. */
  checkpoint: number;
  at: number;
  duration: number;
  /** Estimates; 0 unless it completed. */
  bytes: number;
  incrementalBytes: number;
  /** Whether a restart restored it. */
  restored: boolean;
}

/** One node's part in a checkpoint. */
export interface Snapshot {
  node: string;
  name: string;
  stateful: boolean;
  /** Absent if the barrier did not get through all its subtasks. */
  saved?: {
    /** By subtask; one frame stands for all where they move in step. */
    frames: number[];
    /** From the checkpoint's start until the last of them. */
    after: number;
    bytes: number;
  };
  /** The longest that a subtask held one input back for another's barrier. */
  alignment: number;
}

export interface CheckpointDetail extends CheckpointRow {
  verdict: Sentence;
  /** How many checkpoints the trace has. */
  total: number;
  /** For each source, the rows read from each partition. */
  offsets: { source: string; offsets: number[] }[];
  snapshots: Snapshot[];
}

function rowOf(run: Run, checkpoint: number): CheckpointRow {
  const { number, started, outcome, overtaken } = run.checkpoints[checkpoint]!;
  const { whole, incremental } = checkpointSizesOf(run);
  return {
    checkpoint,
    number,
    started,
    outcome,
    overtaken,
    at: run.frames.at.at(started),
    duration: durationOf(run, checkpoint),
    bytes: whole[checkpoint]!,
    incrementalBytes: incremental[checkpoint]!,
    restored: run.attempts.some(({ restored }) => restored === checkpoint),
  };
}

export function checkpointPageOf(
  run: Run,
  { frame, offset, limit }: { frame: number; offset: number; limit: number },
): { rows: CheckpointRow[]; offset: number; total: number; latest: number } {
  const total = run.checkpoints.length;
  const length = Math.max(0, Math.min(limit, total - offset));
  return {
    rows: Array.from({ length }, (_, index) => rowOf(run, offset + index)),
    offset,
    total,
    latest: checkpointBefore(run, frame),
  };
}

function snapshotOf(run: Run, node: GraphNode, checkpoint: number): Snapshot {
  const { alignments } = run.of(node);
  const alignment = [...alignments.checkpoint.view()].reduce(
    (most, of, index) => (of === checkpoint ? Math.max(most, alignments.duration.at(index)) : most),
    0,
  );
  const snapshot = { node: node.id, name: node.name, stateful: isStateful(node), alignment };
  const frames = snapshotFrames(run, node, checkpoint);
  if (!frames) return snapshot;
  const after =
    run.frames.at.at(Math.max(...frames)) - run.frames.at.at(run.checkpoints[checkpoint]!.started);
  const bytes = heldIn(run, node, frames).length * bytesPerEntry(run, node);
  return { ...snapshot, saved: { frames, after, bytes } };
}

function verdictOf(run: Run, row: CheckpointRow): Sentence {
  const naming = namingOf(run);
  const took = formatDuration(row.duration);
  const left = `Its barrier left the sources at ${naming.time(row.at)}`;
  if (row.outcome === 'complete') {
    const restarts = run.attempts.filter(({ restored }) => restored === row.checkpoint);
    const times = list(
      restarts.map(({ started }) => naming.at(started)),
      'and',
      3,
    );
    const use = row.restored ? ` The job went back to it at ${times}.` : '';
    if (run.graph.run.engine !== 'flink')
      return say`Kafka Streams ${toned('on-time', 'committed')} its offsets at ${naming.time(row.at)}; its state is in changelog topics.${use}`;
    return say`${left}, and it ${toned('on-time', 'completed')} ${row.duration === 0 ? 'at once' : `${took} later`}.${use}`;
  }
  const { ended } = run.checkpoints[row.checkpoint]!;
  const end = {
    'timed-out': 'it timed out',
    crashed: failureNoun(run, ended) === 'crash' ? 'the job crashed' : 'an earlier one restarted the job',
    pending: 'the run ended',
  }[row.outcome];
  return say`${left}, but it still waited ${whereStuck(run, row.checkpoint)} when ${toned('dropped', end)} ${took} later. Nothing can be restored from it.${sequelOf(run, row.checkpoint)}`;
}

/** What a timeout did to the job. */
function sequelOf(run: Run, checkpoint: number): string {
  const { outcome, ended } = run.checkpoints[checkpoint]!;
  if (outcome !== 'timed-out') return '';
  if (run.loop && ended === run.frames.last)
    return ` The run ends here, in a restart loop: ${loopVerdict(run.loop)}.`;
  return run.attemptAt(ended).failedCheckpoint === checkpoint
    ? ` That restarted the job, since ${toleranceOf(run)}.`
    : ' The job tolerated that, and went on.';
}

/** What a checkpoint saved, and how its barrier fared. Undefined if this run has no such checkpoint. */
export function checkpointOf(run: Run, checkpoint: number): CheckpointDetail | undefined {
  if (!run.checkpoints[checkpoint]) return undefined;
  const row = rowOf(run, checkpoint);
  const snapshots = run.graph.nodes.map((node) => snapshotOf(run, node, checkpoint));
  const offsets = [...run.sources.keys()].map((index) => {
    const source = run.graph.nodes[index]!;
    return { source: source.name, offsets: offsetsAt(run, source, row.started) };
  });
  return {
    ...row,
    verdict: verdictOf(run, row),
    total: run.checkpoints.length,
    offsets,
    snapshots,
  };
}

/** The index of the last checkpoint that had started by a frame; -1 if none had. */
function checkpointBefore({ checkpoints }: Run, frame: number): number {
  return firstIndex(0, checkpoints.length, (index) => checkpoints[index]!.started > frame) - 1;
}
