import { memo } from '../../base/memo';
import { BadInput } from '../../base/problem';
import { formatNumber, list } from '../../base/words';
import { aggregateFields, isStateful, type GraphNode } from '../../schema/graph';
import type { Stream } from '../../schema/stream';
import { NO_KEY } from '../../trace/keys';
import { NO_ENTRY, NO_RECEPTION } from '../../trace/logs/entries';
import { NO_WRITE } from '../../trace/logs/writes';
import type { Run } from '../../trace/reader/run';
import type { Entry } from '../../trace/recorder/entry-recorder';
import type { Recorder } from '../../trace/recorder/recorder';
import { NO_RECORD } from '../../trace/records';
import { BUDGET } from '../budget';
import type { OperatorSnapshot } from '../operator-host';
import { translated } from '../state-backend';

/** Why the state of a node cannot go into the node with its id in another graph; undefined if it can. */
export function incompatibility(old: GraphNode, fresh: GraphNode | undefined): string | undefined {
  if (!fresh) return 'no node has its id any more';
  if (fresh.type !== old.type) return `its type is now ${fresh.type.title}`;
  const keys = ({ inputs }: GraphNode): string =>
    inputs.map(({ stream }) => list(stream.key ?? ['nothing'])).join(' and ');
  if (keys(old) !== keys(fresh)) return `it was keyed by ${keys(old)}, and now by ${keys(fresh)}`;
  const [before, after] = [old, fresh].map(({ type, settings }) => type.state!.dependsOn(settings));
  const changed = Object.keys(before!).find(
    (name) => JSON.stringify(before![name]) !== JSON.stringify(after![name]),
  );
  if (changed) return `its ${changed} changed`;
  const changes = ({ stream }: Pick<GraphNode, 'stream'>): boolean => stream.changesFrom !== undefined;
  for (const [side, was] of old.inputs.entries()) {
    const now = fresh.inputs[side]!;
    if (changes(was) !== changes(now))
      return `its input ${changes(now) ? 'now' : 'no longer'} takes rows back`;
    const other = keepsTable(old) && otherRows(was.stream, now.stream);
    if (other) return other;
  }
  return changes(old) === changes(fresh)
    ? undefined
    : `it ${changes(fresh) ? 'now' : 'no longer'} takes results back`;
}

/** Whether it keeps whole rows until they change, and so must know each again. */
const keepsTable = ({ type: { state, forgetsBy }, stream, inputs }: GraphNode): boolean =>
  state!.holds === 'record' &&
  !state!.looksUp &&
  forgetsBy !== undefined &&
  (inputs.length > 1 || stream.changesFrom !== undefined);

function otherRows(was: Stream, now: Stream): string | undefined {
  const differ = (part: 'fields' | 'uniqueKeys'): boolean =>
    JSON.stringify(was[part]) !== JSON.stringify(now[part]);
  if (was.fields?.length !== now.fields?.length) return 'the rows of its input have other fields';
  if (differ('fields'))
    return 'its input has other field names, which Flink may accept and Tidemark cannot follow';
  return differ('uniqueKeys') ? 'the rows of its input have another unique key' : undefined;
}

/** What each node's subtasks held when a job was stopped, by node index. A job resumes from it at `at`. */
export interface Savepoint {
  at: number;
  snapshots: OperatorSnapshot[][];
}

/** The state of a stopped run that fits another, which has not started. As in Flink, it goes by node id. The nodes in `afresh` take none. */
export function migrate(
  { snapshots }: Savepoint,
  from: Run,
  to: Recorder,
  afresh: ReadonlySet<GraphNode>,
): Savepoint['snapshots'] {
  const migration = new Migration(from, to);
  const migrated: Savepoint['snapshots'] = [];
  for (const old of from.graph.nodes.filter(isStateful)) {
    const fresh = to.graph.nodes.find(({ id }) => id === old.id);
    if (fresh && !incompatibility(old, fresh) && !afresh.has(fresh))
      migrated[fresh.index] = migration.node(snapshots[old.index]!, old, fresh);
  }
  return migrated;
}

/** State names keys, records and writes by their numbers in its own run. This gives it those of another. */
class Migration {
  private readonly copies = new Map<number, number>();
  private readonly originals = new Map<number, number>();

  constructor(
    private readonly from: Run,
    private readonly to: Recorder,
  ) {
    to.records.saved = { run: from, originals: this.originals };
  }

  node(snapshots: readonly OperatorSnapshot[], old: GraphNode, fresh: GraphNode): OperatorSnapshot[] {
    const [was, log] = [this.from.of(old), this.to.nodes[fresh.index]!];
    if (was.writes.length > BUDGET.savedWrites) {
      const message = `Its rows were placed in windows ${formatNumber(was.writes.length)} times before the stop, and a savepoint can follow ${formatNumber(BUDGET.savedWrites)}. Stop sooner, or let fewer windows overlap.`;
      throw new BadInput({ node: old.id, message });
    }
    log.receivedBefore = was.received.length;
    const entry = memo((saved: Entry): Entry => {
      const window = { ...saved, id: NO_ENTRY, lastWrite: NO_WRITE };
      for (const member of was.writes.members(saved.lastWrite))
        window.lastWrite = log.writes.add(0, window, this.record(member));
      return {
        ...window,
        key: this.key(saved.key),
        record: this.record(saved.record),
        reception: NO_RECEPTION,
      };
    });
    return snapshots.map(({ keyed }) => ({
      keyed: translated(keyed, { entry, record: this.record }, this.key),
    }));
  }

  private readonly key = (key: number): number => {
    if (key === NO_KEY) return key;
    const values = this.from.keys.valuesOf(key);
    return values.length === 1 ? this.to.keys.ofValue(values[0]!) : this.to.keys.ofValues(values);
  };

  private readonly record = (record: number): number => {
    if (record === NO_RECORD) return record;
    if (!this.copies.has(record)) this.copies.set(record, this.sameRow(record) ?? this.remake(record));
    return this.copies.get(record)!;
  };

  /** A source's row has the same place in both runs, unless other columns make other changes of a changelog. */
  private sameRow(record: number): number | undefined {
    const source = this.from.records.sourceOf(record);
    const twin = source && this.twinOf(record);
    if (!twin) return undefined;
    const [{ first, events }, row] = [this.to.records.sourceAt(twin), record - source.first];
    const isSame = (['messageOf', 'changes'] as const).every(
      (part) => events[part]?.[row] === source.events[part]?.[row],
    );
    return isSame ? first + row : undefined;
  }

  /** The node that takes the place of the one that read or made a record. */
  private twinOf(record: number): GraphNode | undefined {
    const { id, type } = this.from.nodeOf(record);
    return this.to.graph.nodes.find((node) => node.id === id && node.type === type);
  }

  /** A record stays its origin, whatever nodes made of its fields. Of an origin only the fields are carried over. */
  private remake(record: number): number {
    const [{ records }, made, twin] = [this.from, this.to.records, this.twinOf(record)];
    if (records.origin(record) !== record) {
      const parent = this.record(records.parent(record));
      return made.adopt(records, record, parent, twin?.index ?? made.nodeOf(parent));
    }
    const [row, maker] = [records.row(record), this.from.makerOf(record)];
    // Aggregates may have been renamed, and a result is taken back under the new names.
    const isRenamed = aggregateFields(maker).length > 0 && !incompatibility(maker, twin);
    const fields = (isRenamed && twin!.stream.fields) || Object.keys(row);
    const values = isRenamed ? maker.stream.fields!.map((field) => row[field]!) : Object.values(row);
    const shape = made.shape({ node: made.sources[0]!.node, layout: 'own', fields });
    const copy = made.make(shape, records.time(record), [], values, records.change(record));
    this.originals.set(copy, record);
    return copy;
  }
}
