import { memo } from '../base/memo';
import { holdsWindows, type GraphNode } from '../schema/graph';
import { holdsGroups } from '../trace/reader/folds';
import type { Run } from '../trace/reader/run';
import { keyNameOf, subjectOf } from './subjects';

/** Gives subjects of any runs the same small number where their `exactName` is equal, which is slow to spell out. */
export class SubjectIds {
  /** The numbers run from 0 to just below this. */
  count = 0;
  private readonly names = new Map<string, number>();
  /** By a window's start, its end and the number of a name. There are far fewer windows than panes. */
  private readonly windows = new Map<number, Map<number, Map<number, number>>>();
  private readonly panesIn = memo((run: Run) => this.numberPanes(run));

  /** For the records of a run. */
  in(run: Run): (record: number) => number {
    const [panes, { sourceRows }] = [this.panesIn(run), run.records];
    return (record) => {
      const known = record < sourceRows ? 0 : panes[record - sourceRows]!;
      if (known > 0) return known - 1;
      const { name, start, end } = subjectOf(run, record);
      const named = this.idIn(this.names, name);
      return start === -Infinity ? named : this.idIn(this.windowAt(start, end), named);
    };
  }

  /** By entry, for all the windows that a node of a run held. */
  ofWindows(run: Run, node: GraphNode): Int32Array {
    const { entries } = run.of(node);
    const [keys, starts, ends] = [entries.key.view(), entries.start.view(), entries.end.view()];
    const [ids, namedByKey] = [new Int32Array(keys.length), new Int32Array(run.keys.count + 1).fill(-1)];
    const hasOrdinals = entries.ordinal.length > 0;
    let window: Map<number, number> | undefined;
    for (let entry = 0; entry < ids.length; entry++) {
      const key = keys[entry]!;
      if (hasOrdinals || namedByKey[key + 1]! < 0) {
        const name = keyNameOf(run, node, key) + (hasOrdinals ? entries.ordinal.at(entry) : '');
        namedByKey[key + 1] = this.idIn(this.names, name);
      }
      if (starts[entry] === -Infinity) {
        ids[entry] = namedByKey[key + 1]!;
        continue;
      }
      if (!window || starts[entry] !== starts[entry - 1] || ends[entry] !== ends[entry - 1])
        window = this.windowAt(starts[entry]!, ends[entry]!);
      ids[entry] = this.idIn(window, namedByKey[key + 1]!);
    }
    return ids;
  }

  /** By made record, one more than the number of each pane. All at once is far quicker than one by one. */
  private numberPanes(run: Run): Int32Array {
    const { records } = run;
    const panes = new Int32Array(records.count - records.sourceRows);
    for (const node of run.graph.nodes.filter((each) => holdsWindows(each) && !holdsGroups(each))) {
      const { firings } = run.of(node);
      const [ids, fired, entries] = [this.ofWindows(run, node), firings.record.view(), firings.entry.view()];
      for (let firing = 0; firing < fired.length; firing++) {
        const record = fired[firing]!;
        if (
          records.pane(record) &&
          records.origin(record) === record &&
          records.nodeOf(record) === node.index
        )
          panes[record - records.sourceRows] = ids[entries[firing]!]! + 1;
      }
    }
    return panes;
  }

  private windowAt(start: number, end: number): Map<number, number> {
    return inner(inner(this.windows, start), end);
  }

  private idIn<Key>(ids: Map<Key, number>, key: Key): number {
    let id = ids.get(key);
    if (id === undefined) ids.set(key, (id = this.count++));
    return id;
  }
}

function inner<Value>(maps: Map<number, Map<number, Value>>, key: number): Map<number, Value> {
  let map = maps.get(key);
  if (!map) maps.set(key, (map = new Map<number, Value>()));
  return map;
}
