import { itemsOf, type SortedList } from '../../base/sorted-list';
import { list } from '../../base/words';
import { keptFor } from '../../nodes/window/settings';
import { window } from '../../nodes/window/type';
import type { Window } from '../../nodes/window/window-operator';
import { isA, type GraphNode } from '../../schema/graph';
import { Closing, NO_WRITE, type Kept } from '../../trace/entries';
import { NO_KEY } from '../../trace/keys';
import { NO_RECORD } from '../../trace/records';
import type { Run } from '../../trace/run';
import type { Snapshot } from '../keyed-operator';
import type { Savepoint } from './job';

/** The settings that decide what a node's state means. */
const STATE_SHAPE = ['window', 'aggregates', 'time', 'size'];

/** Why the state of a node cannot go into the node with its id in another graph; undefined if it can. */
export function misfitOf(old: GraphNode, fresh: GraphNode | undefined): string | undefined {
  if (!fresh) return 'no node has its id any more';
  if (fresh.type !== old.type) return `its type is now ${fresh.type.title}`;
  const keys = ({ inputs }: GraphNode): string =>
    inputs.map(({ stream }) => list(stream.key ?? ['nothing'])).join(' and ');
  if (keys(old) !== keys(fresh)) return `it was keyed by ${keys(old)}, and now by ${keys(fresh)}`;
  // An aggregate's name is not part of its state.
  const shape = (node: GraphNode, name: string): string =>
    JSON.stringify(node.settings[name], (field, value: unknown) => (field === 'as' ? undefined : value));
  const changed = STATE_SHAPE.find((name) => shape(old, name) !== shape(fresh, name));
  if (changed) return `its ${changed} changed`;
  const retracts = [old, fresh].some((node) => node.stream.retracts || node.inputs[0]!.stream.retracts);
  return retracts ? 'Tidemark does not carry retractions across a savepoint' : undefined;
}

/** State names keys, records and entries by their numbers in its own run. This gives it those of another. */
class Migration {
  private readonly records = new Map<number, number>();

  constructor(
    private readonly from: Run,
    private readonly to: Run,
  ) {}

  snapshot(saved: Snapshot<object>, old: GraphNode, fresh: GraphNode): Snapshot<object> {
    for (const state of saved.held) this.visit(state, old, fresh);
    // A timer outlives its state, and is then ignored.
    const held = new Set(saved.held);
    const [eventTimers, clockTimers] = [saved.eventTimers, saved.clockTimers].map((timers) =>
      timers.filter(([, state]) => held.has(state)),
    );
    if (isA(fresh, window) && fresh.settings.allowedLateness !== old.settings.allowedLateness) {
      for (const each of saved.held as Window[])
        eventTimers!.push([each.end - 1 + keptFor(fresh.settings), each]);
    }
    return { held: saved.held, eventTimers: eventTimers!, clockTimers: clockTimers! };
  }

  private visit(part: unknown, old: GraphNode, fresh: GraphNode): void {
    if (typeof part !== 'object' || part === null) return;
    if ('head' in part)
      return itemsOf(part as SortedList<Kept>).forEach((kept) => this.visit(kept, old, fresh));
    const state = part as Partial<Window & Kept>;
    for (const [name, inner] of Object.entries(part))
      if (name !== 'accumulator') this.visit(inner, old, fresh);
    if (state.key !== undefined) state.key = this.key(state.key);
    if (state.record !== undefined) state.record = this.record(state.record);
    if (state.entry === undefined) return;

    const [was, log] = [this.from.logs[old.index]!, this.to.logs[fresh.index]!];
    const { key, start, end, record, input } = was.entries;
    const at = state.entry;
    const entry = log.entries.open(
      0,
      this.key(key.at(at)),
      start.at(at),
      end.at(at),
      this.record(record.at(at)),
      input.at(at),
    );
    // The restore opens a copy of it, as after a crash.
    log.entries.close(0, entry, Closing.Crashed);
    state.entry = entry;
    if (state.write !== undefined)
      state.write = was.writes
        .members(state.write)
        .reduce((last, member) => log.writes.add(0, entry, this.record(member), last), NO_WRITE);
  }

  private key(key: number): number {
    const values = this.from.keys.valuesOf(key);
    return key === NO_KEY
      ? key
      : values.length === 1
        ? this.to.keys.ofValue(values[0]!)
        : this.to.keys.ofValues(values);
  }

  private record(record: number): number {
    if (record === NO_RECORD) return record;
    const { from, to } = this;
    const source = from.records.sourceOf(record);
    const twin =
      source &&
      to.records.sources.find(({ node }) => to.graph.nodes[node]!.id === from.graph.nodes[source.node]!.id);
    if (twin) return twin.first + record - source.first;
    if (!this.records.has(record))
      this.records.set(record, to.records.restore(from.records.row(record), from.records.time(record)));
    return this.records.get(record)!;
  }
}

/** The state of a stopped run that fits another, which has not started. As in Flink, it goes by node id. */
export function migrate({ snapshots }: Savepoint, from: Run, to: Run): Savepoint['snapshots'] {
  const migration = new Migration(from, to);
  const migrated: unknown[][] = [];
  for (const old of from.graph.nodes.filter(({ type }) => type.group === 'Stateful')) {
    const fresh = to.node(old.id);
    if (fresh && !misfitOf(old, fresh))
      migrated[fresh.index] = snapshots[old.index]!.map((saved) =>
        migration.snapshot(saved as Snapshot<object>, old, fresh),
      );
  }
  return migrated;
}
