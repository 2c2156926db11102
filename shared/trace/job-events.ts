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
