import { say, type Sentence } from '../../../base/sentence';
import { namingOf } from '../../../explanation/naming';
import { describeEnding } from '../../../query/narration/receptions';
import type { GraphNode } from '../../../schema/graph';
import { markOf, type Mark } from '../../../trace/mark';
import type { Firing, Reception } from '../../../trace/reader/node-reader';
import { outcomeAt } from '../../../trace/reader/outcome';
import type { Run } from '../../../trace/reader/run';

/** One side of a comparison. */
export interface Party {
  title: string;
  /** One, or those before and after a savepoint. */
  runs: readonly Run[];
  /** Why the state of a node of its first run did not go into the next; undefined if it did. */
  leftBehind?(node: GraphNode): string | undefined;
}

export interface Place {
  party: Party;
  run: Run;
}

/** A record of one side, and the node that it went into. */
export interface Held extends Place {
  record: number;
  into: GraphNode;
}

export interface Arrival extends Place {
  reception: Reception;
}

/** What happened on one side and not on the other. */
export interface Lead extends Place {
  /** The rest of a sentence that begins "On Flink, ". */
  says: Sentence;
  mark?: Mark;
  /** Set if it may only follow from something else, such as a row that is in another window. */
  weak?: boolean;
  /** Two records whose difference, if it has a cause, is the root of this. */
  behind?: [Held, Held];
}

export function heldAt({ party, run, reception }: Arrival): Held {
  return { party, run, record: reception.record, into: reception.node };
}

export const nameOf = ({ run, record }: Pick<Held, 'run' | 'record'>): string => namingOf(run).record(record);

/** A lead whose subject is a record at a node. */
export function about({ party, run, reception }: Arrival, predicate: Sentence): Lead {
  return {
    party,
    run,
    says: say`${namingOf(run).record(reception.record)} ${predicate}`,
    mark: markOf(reception),
  };
}

export function endingOf({ run, reception }: Arrival): Sentence {
  return describeEnding(run, reception, outcomeAt(run, reception));
}

export function paneMark({ node, record }: Firing): Mark {
  return { kind: 'pane', node: node.id, record };
}

/** Where Why tells of a record: a pane as it fired, anything else as it came to its node. */
export function markFor({ run, record, into }: Held): Mark {
  const pane = run.paneOf(record);
  return pane ? paneMark(pane) : { kind: 'record', node: into.id, record, frame: run.frames.last };
}
