// What happens to the job as a whole. Frames are given by number, and are `NEVER` until they come.

export const NO_CHECKPOINT = -1;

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
  /** For a complete one that was unaligned, how many queued records it saved. */
  overtaken?: number;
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
  /** Set if the trace leaves out its reading of those that the run before had read: how many rows, and records. */
  carried?: { rows: number; records: number };
}

/** The job from its start or a restart, until it goes down or ends. An attempt that goes down has a successor. */
export interface Attempt {
  started: number;
  /** The frame in which it went down, by a fault or for a failed checkpoint. */
  crashed: number;
  /** The index of the checkpoint whose timeout brought it down. Absent if a fault did, or nothing. */
  failedCheckpoint?: number;
  /** Whether all that it did outlived its crash, though its rows are read again. */
  keptState?: boolean;
  /** A source that cannot rewind goes on with the rows that arrive from this time on. */
  liveFrom: number;
  parallelism: number;
  /** The index of the checkpoint that it restored. */
  restored: number;
  /** The records that it took out of an unaligned checkpoint, and the index of the edge that each went back on. */
  requeued: readonly { edge: number; record: number }[];
}

/** Failed checkpoints kept restarting the job, so the run was cut off. Its last frame is the last timeout. */
export interface RestartLoop {
  /** How many restarts in a row got it no further. */
  restarts: number;
  /** Whether it is certain that they would never end. If not, they only used up their budget. */
  endless: boolean;
}

/** A sink's writes between two barriers. */
export interface Transaction {
  /** Indexes into the sink's receptions. */
  writes: number[];
  /** The time of its first write, from which it ages. */
  openedAt: number;
  /** The checkpoint whose barrier closed it. */
  checkpoint?: number;
  outcome: 'pending' | 'committed' | 'aborted' | 'expired';
  /** The frame of its outcome. */
  settled: number;
}
