import type { Phrase, Sentence } from '../../base/sentence';
import type { Spot } from '../../query/timeline/viewport';
import type { Mark } from '../../trace/mark';
import type { End } from '../../trace/reader/outcome';

/** A note pinned to the timeline, at an event time and a processing time. */
export interface Callout extends Spot {
  title: string;
  detail: string;
  /** `delay` hangs a line from a row down to the diagonal; `limit` stands on the watermark. */
  kind: 'row' | 'delay' | 'limit';
}

export interface Cause {
  sentence: Sentence;
  frame: number;
  callout?: Callout;
}

export interface Figure {
  name: string;
  value: Phrase;
  note?: string;
}

/** One node on the way that a record or its results went. */
export interface Stop {
  node: string;
  name: string;
  /** How many stops lie before it on its own branch. */
  depth: number;
  frame: number;
  sentence: Sentence;
  /** Absent if nothing reached the node. */
  end?: End;
  mark?: Mark;
}

/** Why something happened to a row, a window or a pane. */
export interface Explanation {
  mark: Mark & { node: string };
  tone: 'on-time' | 'late' | 'dropped' | 'waiting';
  title: string;
  verdict: Sentence;
  /** Its key, its partition and the like. */
  about: string;
  figures: Figure[];
  /** In order of time. */
  causes: Cause[];
  /** For a record: what became of it at this node. */
  end?: End;
  /** What became of it after this node. */
  onward: Stop[];
  /** The records that it is made of. */
  records: number[];
  /** The codes of the findings whose fixes would change it. */
  findings: string[];
  /** The record's fields, in words. */
  fields?: [path: string, text: string][];
}

export const RECORDS_LIT = 2000;
