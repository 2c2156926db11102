import { NO_KEY } from './keys';

/** In a stretch: the key of a row that is the first to have it, which only `onRecord` may number. */
export const UNSEEN_KEY = -2;

/** The most rows in a stretch. With 0 there are none, which tests compare with. */
export const STRETCH = { rows: 256 };

/**
 * Rows that a source reads one after another, with nothing else due in between. Most rows only join a window
 * that is waiting. A chain of nodes takes those node by node, in tight loops, and leaves the same trace as row by row.
 */
export class Stretch {
  readonly records = new Int32Array(STRETCH.rows);
  /** The processing time of each. */
  readonly times = new Float64Array(STRETCH.rows);
  readonly keys = new Int32Array(STRETCH.rows).fill(NO_KEY);
  /** How many places hold rows, and whether their keys have been filled in. */
  length = 0;
  isKeyed = false;
  /** The places on offer, without `to`. */
  from = 0;
  to = 0;
  /** The row in place `p` gets the frame `frame + p`. */
  frame = 0;
}
