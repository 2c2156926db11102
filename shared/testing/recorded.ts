import { sinkRows, sinksOf } from '../insight/result';
import { Column } from '../trace/column';
import { WriteLog } from '../trace/logs/writes';

/** All that a run has recorded, however deep, without the room that its columns have left. */
export function recorded(run) {
  const { input: _input, graph: _graph, ...logs } = run.of({ index: 0 }).job;
  const text = JSON.stringify(logs, (name, value) => {
    if (name === 'sources' || name === 'readers') return undefined;
    // A snapshot breaks cohorts up, which changes how many writes share a line, and nothing else.
    if (value instanceof WriteLog && value.surplus > 0) return value.length;
    if (value instanceof Column) return [value.length, ...(value.bytes > 0 ? value.view() : [])].join();
    return value instanceof Map ? [...value] : typeof value === 'number' ? String(value) : value;
  });
  const notes = run.graph.nodes.map((node) => run.of(node).entries.notes);
  return { logs: JSON.parse(text), notes, rows: sinksOf(run).map((sink) => [...sinkRows(run, sink)]) };
}
