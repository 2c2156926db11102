import { firstIndex } from '../../base/search';
import type { GraphNode } from '../../schema/graph';
import { ints, type Column, type ReadonlyColumn } from '../../trace/column';
import { Fate, isLate } from '../../trace/decisions';
import type { NodeReader } from '../../trace/reader/node-reader';
import type { Run } from '../../trace/reader/run';
import { Extremes } from './extremes';
import { filterAt, keyOfReceived, keyTest, perKey } from './keys';
import { samplerOf, type Sampler } from './sampler';

/** Some of a node's receptions, in order. A place is an index among these. */
export class Rows {
  readonly frame: ReadonlyColumn;
  readonly sample: Record<'time' | 'at', Sampler>;
  readonly #received: NodeReader['received'];
  #delays: Extremes | undefined;
  #times: Extremes | undefined;

  /** Without `indexes`, all of them. */
  constructor(
    private readonly run: Run,
    node: GraphNode,
    private readonly indexes?: Column,
  ) {
    this.#received = run.of(node).received;
    const frames = ints();
    for (const index of indexes?.view() ?? []) frames.push(this.#received.frame.at(index));
    this.frame = indexes ? frames : this.#received.frame;
    this.sample = {
      time: samplerOf(this.length, (place) => this.time(place)),
      at: samplerOf(this.length, (place) => this.at(place)),
    };
  }

  get length(): number {
    return this.frame.length;
  }

  get delays(): Extremes {
    return (this.#delays ??= new Extremes(this.length, (place) => this.delay(place)));
  }

  get times(): Extremes {
    return (this.#times ??= new Extremes(this.length, (place) => this.time(place)));
  }

  /** Its index among all the node's receptions. */
  index(place: number): number {
    return this.indexes ? this.indexes.at(place) : place;
  }

  record(place: number): number {
    return this.#received.record.at(this.index(place));
  }

  time(place: number): number {
    return this.run.records.time(this.record(place));
  }

  at(place: number): number {
    return this.run.frames.at.at(this.frame.at(place));
  }

  delay(place: number): number {
    return this.at(place) - this.time(place);
  }
}

export interface RowsByFate {
  all: Rows;
  /** Late, but taken. */
  late: Rows;
  /** The drops that stand, and those that a crash rolled back. */
  lost: Rows;
  undone: Rows;
}

/** Whether a reception is a drop that stands. */
export function isLost({ dropped }: NodeReader, index: number): boolean {
  return dropped[firstIndex(0, dropped.length, (drop) => dropped[drop]! >= index)] === index;
}

/** A node's receptions, or those of one key. */
export const rowsOf = perKey((run, node, key): RowsByFate => {
  const log = run.of(node);
  const [own, wanted] = [key === undefined ? undefined : ints(), keyTest(run, key)];
  const [late, lost, undone] = [ints(), ints(), ints()];
  const fates = log.received.fate.view();
  for (let index = 0; index < fates.length; index++) {
    if (own && !wanted(keyOfReceived(run, log, index))) continue;
    own?.push(index);
    if (!isLate(fates[index]!)) continue;
    (fates[index] !== Fate.Dropped ? late : isLost(log, index) ? lost : undone).push(index);
  }
  const rows = (indexes?: Column): Rows => new Rows(run, node, indexes);
  return { all: rows(own), late: rows(late), lost: rows(lost), undone: rows(undone) };
});

/** Why a filter by key does not show that key's rows at a node, if it does not. */
export function filterFault(
  run: Run,
  { node: id, key }: { node: string; key: string },
): 'unkeyed' | 'absent' | undefined {
  const node = run.node(id);
  if (!node || run.of(node).received.length === 0) return undefined;
  if (filterAt(run, node, key) === undefined) return 'unkeyed';
  return rowsOf(run, node, key).all.length === 0 ? 'absent' : undefined;
}
