/** The most that a measure reached, and the frame after which it stood there. */
export interface Peak {
  value: number;
  frame: number;
}

export const NO_PEAK: Peak = { value: 0, frame: 0 };

/** One measure of a job's health, through a run. */
export interface Gauge {
  peak: Peak;
  /** Its value after a frame, at a processing time from that frame's up to the next one's. NaN if it has none. */
  valueAt(frame: number, time: number): number;
}
