import { groupBy } from '../../base/group-by';
import { count } from '../../base/words';
import type { Detector } from '../../explanation/finding';
import { namingOf } from '../../explanation/naming';

/** Whether Flink computes a value that no result needs depends on where its planner puts the expression. */
export const uncomputedValues: Detector = (run) =>
  [...groupBy(run.records.withFailures(), (record) => run.records.nodeOf(record))].map(([index, records]) => {
    const [node, first] = [run.graph.nodes[index]!, records[0]!];
    const [field] = run.records.failuresOf(first)!.keys();
    return {
      code: 'uncomputed-values',
      severity: 'warning',
      node: node.id,
      message: `${run.records.ownFields(first)[field!]} cannot be computed for ${count(records.length, 'row')} at ${node.name}, such as ${namingOf(run).record(first)}; no result needs those values, so this run went on, but Tidemark cannot tell whether Flink computes them and fails.`,
      amount: records.length,
    };
  });
