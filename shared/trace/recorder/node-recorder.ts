import { isStateful, makesWatermarks, type GraphNode } from '../../schema/graph';
import { codes, COUNTED, ints, KEPT, times, type Columns } from '../column';
import { Closing } from '../decisions';
import type { Transaction } from '../job-events';
import { EntryLog, FiringLog } from '../logs/entries';
import { DropLog, LatenessLog, ReceivedLog, SentLog } from '../logs/receptions';
import { WatermarkLog } from '../logs/watermarks';
import { WriteLog } from '../logs/writes';
import { PACKED } from '../packed';

const fansOut = ({ time }: GraphNode): boolean =>
  time.windows?.kind === 'hopping' || time.windows?.kind === 'cumulating';

/** All that one node did, over its subtasks and across crashes. */
export class NodeRecorder {
  readonly received: ReceivedLog;
  readonly sent: SentLog;
  readonly sentLate: SentLog;
  readonly lateness: LatenessLog;
  readonly drops = new DropLog();
  /** The lowest of its subtasks' watermarks. */
  readonly watermark: WatermarkLog;
  /** For a watermark node, one for each partition that it tells apart. On Kafka Streams, one for each task. */
  readonly partitions: WatermarkLog[] = [];
  readonly entries = new EntryLog();
  readonly writes: WriteLog;
  readonly firings = new FiringLog();
  /** When each subtask took its snapshot. */
  readonly barriers = { frame: ints(), checkpoint: ints(), subtask: codes() };
  /** How long a subtask held inputs back for a barrier, when that took any time. */
  readonly alignments = { checkpoint: ints(), duration: times() };
  /** Spans of processing time in which a subtask waited for room downstream, in order of their end. */
  readonly stalls = { from: times(), to: times(), subtask: codes() };
  readonly transactions: Transaction[] = [];
  /** How many records it had received in the run whose savepoint this one resumes. */
  receivedBefore = 0;
  private readonly perPartition: Columns;

  /** `perRecord` makes the columns that grow with each record. */
  constructor(node: GraphNode, perRecord: Columns, keepsWrites: boolean) {
    const keyed = [node, ...node.inputs].some(({ stream }) => stream.key);
    // What a sink receives is the results.
    this.received = new ReceivedLog(node.type.outputs === 'none' ? KEPT : perRecord, keyed);
    this.sent = new SentLog(isStateful(node) ? KEPT : perRecord);
    this.sentLate = new SentLog(perRecord);
    this.lateness = new LatenessLog(perRecord);
    this.watermark = new WatermarkLog(KEPT);
    this.perPartition = makesWatermarks(node) ? perRecord : KEPT;
    this.writes = new WriteLog(!keepsWrites ? COUNTED : fansOut(node) ? PACKED : KEPT);
  }

  /** The place of the record in hand in the order of arrival. It never goes back. */
  get order(): number {
    return this.receivedBefore + this.received.length;
  }

  partition(index: number): WatermarkLog {
    return (this.partitions[index] ??= new WatermarkLog(this.perPartition));
  }

  stall(from: number, to: number, subtask: number): void {
    if (from === to) return;
    this.stalls.from.push(from);
    this.stalls.to.push(to);
    this.stalls.subtask.push(subtask);
  }

  /** Takes over what the same node of another run keeps outside its columns. */
  continueFrom({ watermark, partitions, entries, writes, transactions }: NodeRecorder): void {
    this.watermark.continueFrom(watermark);
    partitions.forEach((log, index) => this.partition(index).continueFrom(log));
    for (const note of entries.notes) this.entries.notes.push(note);
    entries.catchUp();
    this.writes.continueFrom(writes);
    for (const each of transactions) this.transactions.push({ ...each, writes: [...each.writes] });
  }

  /** Records what a crash loses: all since the barrier of checkpoint `kept`, or with -1, everything. */
  crash(frame: number, kept: number): void {
    this.drops.undoSince(kept, frame);
    for (const log of [this.watermark, ...this.partitions]) log.change(frame, -Infinity, false);
    this.entries.closeAll(frame, Closing.Crashed);
    for (const transaction of this.transactions) {
      if (transaction.outcome !== 'pending' || (transaction.checkpoint ?? Infinity) <= kept) continue;
      transaction.outcome = 'aborted';
      transaction.settled = frame;
    }
  }
}
