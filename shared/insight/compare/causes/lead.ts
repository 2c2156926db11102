import { say, type Sentence } from '../../../base/sentence';
import { count } from '../../../base/words';
import { namingOf } from '../../../explanation/naming';
import { describeEnding } from '../../../query/narration/receptions';
import type { Hop } from '../../../query/way';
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
  /** Why it was not given a row. */
  unread?(row: number): string | undefined;
}

/** One of a side's runs. */
export interface Place {
  party: Party;
  run: Run;
}

/** A record of one side, and the node that it went into. */
export interface Held extends Place {
  record: number;
  into: GraphNode;
}

/** A record of one side reaching a node. */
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
  behind?: [a: Held, b: Held, fields?: string[]];
  /** Set if it is worth telling beside that root. */
  stays?: boolean;
}

/** So many of a result's records are followed, to tell why another side lacks it or them. */
export const MOST_FOLLOWED = 12;

/** Adds that one record of a result is not the only one that a side lacks. */
export function andMore(lead: Lead, { run, record }: Held, more: number): Lead {
  const noun = run.records.sourceOf(run.records.origin(record)) ? 'more row' : 'more record';
  if (more === 0) return lead;
  return { ...lead, says: say`${lead.says}; ${count(more, `${noun} is`, `${noun}s are`)} missing too` };
}

/** What a side did in place of a record of another: each time that it came to the node, and why else it did not. */
export interface Search {
  arrivals: Arrival[];
  lead?: Lead;
}

/** Where a side read or made its own of a record. */
export interface Start extends Place {
  from: Reception | Hop[];
  maker: GraphNode;
}

/** A pair or a pane is sought by seeking its records, so the search is handed to those who do that. */
export type Searcher = (held: Held, party: Party) => Search;

export function heldAt({ party, run, reception }: Arrival): Held {
  return { party, run, record: reception.record, into: reception.node };
}

/** A record as it was before nodes added fields to it. */
export const originOf = (held: Held): Held => ({ ...held, record: held.run.records.origin(held.record) });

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
