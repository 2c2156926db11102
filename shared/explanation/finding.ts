import type { Mark } from '../trace/mark';
import type { Run } from '../trace/reader/run';

export type Severity = 'notice' | 'warning' | 'error';

export interface Finding {
  code: string;
  severity: Severity;
  /** The id of the node that it is about. */
  node?: string;
  /** One sentence, with the run's own numbers: what happened, and which row, partition or setting caused it. */
  message: string;
  /** The message for the command line, where it names settings as the file does. */
  inFile?: string;
  /** The declared column of that node that it is about. */
  column?: string;
  /** The line of the script that it is about. */
  line?: number;
  /** The frame that shows it. */
  frame?: number;
  /** The record or window that shows it. */
  mark?: Mark;
  /** How many rows or windows it is about, which tells whether a fix helped in part. */
  amount?: number;
}

/** Looks for one kind of finding. It reads the trace and reruns nothing. */
export type Detector = (run: Run) => Finding[];

/** The findings that stand at a node before the one whose records they harm. */
export const FROM_UPSTREAM = ['future-timestamp', 'idle-subtask', 'no-replay'];
